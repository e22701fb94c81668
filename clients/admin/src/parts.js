// What the operator's views have in common.

import { byId, html, render } from "../shared/dom.js";
import { steadily } from "../shared/steady.js";

/** @import { Child } from "../shared/dom.js" */

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "quiet"} tone
 */
export function badge(text, tone) {
  return html(`span.badge.${tone}`, {}, text);
}

/**
 * Brings a part of the page up to date.
 * @param {string} id
 * @param {Child} content
 */
export function show(id, content) {
  steadily(() => render(byId(id), content));
}
