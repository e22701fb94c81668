// Asks before something that cannot be undone.

import { button, html } from "./dom.js";
import { steadily } from "./steady.js";

/** Answers the open question, if there is one, with no. */
export let cancelQuestion = () => {};

/**
 * @param {string} question
 * @param {string} verb The label of the button that agrees.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  cancelQuestion();
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ agrees) => () => {
      cancelQuestion = () => {};
      steadily(() => {
        dialog.close();
        dialog.remove();
      });
      resolve(agrees);
    };
    const dialog = /** @type {HTMLDialogElement} */ (
      html(
        "dialog.panel",
        {
          "aria-labelledby": "question",
          "data-local": true,
          oncancel: answer(false),
          // The page's shortcuts are not for here.
          onkeydown: (/** @type {Event} */ event) => event.stopPropagation(),
        },
        html("p", { id: "question" }, question),
        html(
          "div.actions",
          {},
          button("Cancel", answer(false), { autofocus: true }),
          button(verb, answer(true), { class: "danger" }),
        ),
      )
    );

    cancelQuestion = answer(false);
    steadily(() => document.body.appendChild(dialog).showModal());
  });
}
