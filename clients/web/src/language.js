// The language of the game's names and descriptions: the browser's, unless the player picks one.

import { html } from "../shared/dom.js";
import { store, storedText } from "../shared/storage.js";

const KEY = "turnstone.language";

/** Empty for the one that the tables are written in. */
let chosen = storedText("localStorage", KEY) ?? navigator.language.toLowerCase();

/** @type {string[]} */
let offered = [];

/** What to ask the catalog in. Some browsers add to the tag, as in `en-us@posix`. */
export function language() {
  return /^[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}/.exec(chosen)?.[0];
}

/** @param {string[]} languages Those that the tables are translated to. */
export function offerLanguages(languages) {
  offered = languages;
}

/**
 * A language's name in itself, or its tag if the browser knows none.
 * @param {string} tag
 */
function nativeName(tag) {
  try {
    return new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}

/**
 * Nothing if the tables have one language only.
 * @param {() => void} changed
 */
export function languagePicker(changed) {
  const shown = offered.filter((tag) => `${chosen}-`.startsWith(`${tag}-`)).at(-1) ?? "";

  /** @param {Event} event */
  function onchange(event) {
    chosen = /** @type {HTMLSelectElement} */ (event.target).value;
    store("localStorage", KEY, chosen);
    changed();
  }

  return (
    offered.length > 0 &&
    html(
      "select",
      { "aria-label": "Language of names", onchange },
      ["", ...offered].map((tag) =>
        html("option", { value: tag, selected: tag === shown }, tag ? nativeName(tag) : "Default"),
      ),
    )
  );
}
