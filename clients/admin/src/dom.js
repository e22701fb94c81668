// Building elements. Strings only ever become text nodes, so players' words stay words.
import { steadily } from "./steady.js";

/** @typedef {Node | string | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`The page has no ${kind.name} #${id}.`);
  }
  return element;
}

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "quiet"} tone
 * @returns {HTMLElement}
 */
export function badge(text, tone) {
  return make("span", { className: `badge ${tone}` }, text);
}

/**
 * A copy of a node without its children, or the mark that steady.js may have put on it.
 * @param {Node} node
 */
function shell(node) {
  const copy = node.cloneNode();
  return copy instanceof Element ? Object.assign(copy, { ariaDisabled: null }) : copy;
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (present === undefined) {
      parent.appendChild(node);
    } else if (shell(present).isEqualNode(shell(node))) {
      patchChildren(present, [...node.childNodes]);
    } else {
      present.replaceWith(node);
    }
  });

  while (parent.childNodes.length > wanted.length) {
    parent.lastChild?.remove();
  }
}

/**
 * Changes `parent`'s children to match `wanted`, keeping the nodes that already do. So a refresh
 * disturbs neither the focus, a selection nor a scroll position. An element with a click handler
 * must have an id that says what the handler does.
 * @param {Node} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  steadily(() => patchChildren(parent, wanted));
}
