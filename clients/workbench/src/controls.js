// The controls of forms. Each draws the page again once it has been used.

import { button, html } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";

/** @import { Child, Properties } from "../shared/dom.js" */

/**
 * @param {string} label
 * @param {string | number} value
 * @param {(text: string) => unknown} change
 */
function bound(label, value, change) {
  const onchange = (/** @type {Event} */ { target }) => {
    change(/** @type {HTMLInputElement} */ (target).value);
    redraw();
  };
  return { "aria-label": label, "data-value": value, onchange };
}

/** Call it after drawing: an attribute cannot set what a control shows once it has been used. */
export function showValues() {
  for (const control of document.querySelectorAll("[data-value]")) {
    if (control !== document.activeElement || control instanceof HTMLSelectElement) {
      Object.assign(control, { value: control.getAttribute("data-value") });
    }
  }
}

/** @typedef {{id: string, name: string}} Option */

/** @param {Option} option */
function optionOf({ id, name }) {
  return html("option", { key: id, value: id }, name);
}

/**
 * @param {string} label
 * @param {(Option | {title: string, rows: Option[]})[]} options Or groups of them.
 * @param {string} value
 * @param {(id: string) => unknown} change
 */
export function select(label, options, value, change) {
  const all = options.flatMap((each) => ("rows" in each ? each.rows : each));
  const missing = all.some(({ id }) => id === value) ? [] : [{ id: value, name: value }];
  const entries = [...missing, ...options].map((each) =>
    "rows" in each
      ? each.rows.length > 0 && html("optgroup", { label: each.title }, each.rows.map(optionOf))
      : optionOf(each),
  );
  return html("select", bound(label, value, change), entries);
}

/**
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} change Is given a whole number within the bounds.
 */
export function number(label, value, change, { min = 1, max = 10000 } = {}) {
  const within = (/** @type {string} */ typed) =>
    change(Math.max(min, Math.min(max, Math.round(Number(typed)))));
  return html("input", { type: "number", min, max, ...bound(label, value, within) });
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} change
 * @param {Properties} properties With `rows`, it has several lines.
 */
export function text(label, value, change, properties = {}) {
  const tag = properties.rows ? "textarea" : "input";
  return html(tag, { spellcheck: "false", ...properties, ...bound(label, value, change) });
}

/**
 * @param {string} caption
 * @param {Child} control
 */
export function field(caption, control) {
  return html("label.field", { key: caption }, html("small", {}, caption), control);
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {Properties} properties
 */
export function action(label, act, properties = {}) {
  return button(label, () => (act(), redraw()), { class: "small", ...properties });
}

/**
 * A button that shows more, or less, and can be pressed again at once.
 * @param {string} selector
 * @param {() => unknown} act
 * @param {Properties} properties
 * @param {Child[]} children
 */
export function pressable(selector, act, properties, ...children) {
  const onclick = () => (act(), redraw());
  return html(`button${selector}`, { onclick, "data-repeats": true, ...properties }, ...children);
}

/**
 * @template {string | number} Id
 * @param {[Id, string][]} options
 * @param {Id} value
 * @param {(id: Id) => unknown} change
 */
export function segments(options, value, change) {
  return html(
    "div.segments",
    {},
    options.map(([id, name]) =>
      pressable("", () => change(id), { key: id, "aria-pressed": id === value }, name),
    ),
  );
}

/** @param {string | undefined | false} message */
export function complaint(message) {
  return message && html("p.complaint", { key: "complaint", role: "alert" }, message);
}
