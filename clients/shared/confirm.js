// Questions that the player answers before going on, one at a time.

import { button, html } from "./dom.js";
import { steadily } from "./steady.js";

/** @import { Child } from "./dom.js" */

/** @typedef {{label: string, class?: string, autofocus?: boolean}} Choice */

/** Answers the open question, if there is one, with Cancel. */
export let cancelQuestion = () => {};

/**
 * Cancel has the focus, unless a choice asks for it.
 * @template {Choice} Chosen
 * @param {Child} question
 * @param {Chosen[]} choices
 * @returns {Promise<Chosen | undefined>} Nothing after Cancel.
 */
export function choose(question, choices) {
  cancelQuestion();
  return new Promise((resolve) => {
    const answer = (/** @type {Chosen | undefined} */ choice) => () => {
      cancelQuestion = () => {};
      steadily(() => {
        dialog.close();
        dialog.remove();
      });
      resolve(choice);
    };
    const dialog = /** @type {HTMLDialogElement} */ (
      html(
        "dialog.panel",
        {
          "aria-labelledby": "question",
          "data-local": true,
          oncancel: answer(undefined),
          // The page's shortcuts are not for here.
          onkeydown: (/** @type {Event} */ event) => event.stopPropagation(),
        },
        html("div", { id: "question" }, question),
        html(
          "div.actions",
          {},
          choices.map((choice, key) =>
            button(choice.label, answer(choice), {
              key,
              class: choice.class,
              autofocus: choice.autofocus,
            }),
          ),
          button("Cancel", answer(undefined), { autofocus: true }),
        ),
      )
    );

    cancelQuestion = answer(undefined);
    steadily(() => document.body.appendChild(dialog).showModal());
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {Child} question
 * @param {string} verb The label of the button that agrees.
 */
export async function confirmed(question, verb) {
  return (await choose(question, [{ label: verb, class: "danger" }])) !== undefined;
}
