// Builds elements, and brings a part of the page up to date. Strings only ever become text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

/**
 * Attributes by name, but for: `key`, which identifies an element among its siblings from one
 * render to the next; `vars`, CSS variables; and the handlers named in HANDLERS.
 * @typedef {Record<string, any>} Properties
 */

const HANDLERS = /** @type {const} */ (["onclick", "onchange", "onsubmit", "onpointermove"]);
export const FEED_LINES_MAX = 200;
const FEED_END_SLACK_PX = 40;

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Child[]} children
 * @returns {Node[]}
 */
function nodesOf(children) {
  return children
    .flat(2)
    .filter((child) => child !== false && child !== null && child !== undefined && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {string[]} classes
 * @param {Properties} properties
 * @param {Child[]} children
 */
function fill(element, classes, { key, vars = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries({ ...attributes, "data-key": key })) {
    if (typeof value === "function") {
      Object.assign(element, { [name]: value });
    } else if (value !== undefined && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, String(value));
    }
  }
  for (const [name, value] of Object.entries(vars)) {
    element.style.setProperty(`--${name}`, String(value));
  }

  element.classList.add(...classes);
  element.append(...nodesOf(children));
  return element;
}

/**
 * @param {string} selector A tag and its classes: `button.primary`.
 * @param {Properties} properties
 * @param {Child[]} children
 */
export function html(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, properties, children);
}

/**
 * @param {string} selector
 * @param {Properties} properties
 * @param {Child[]} children
 */
export function svg(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, classes, properties, children);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Properties} properties
 */
export function button(label, onclick, properties = {}) {
  return html("button.button", { type: "button", key: label, onclick, ...properties }, label);
}

/**
 * The names of the flags that are set, for a `class` attribute.
 * @param {Record<string, unknown>} flags
 */
export function classNames(flags) {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

/**
 * @param {Node} node
 * @param {number} index
 */
function identity(node, index) {
  const key = node instanceof Element ? node.getAttribute("data-key") : null;
  return `${node.nodeName} ${key ?? `#${index}`}`;
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function patch(shown, wanted) {
  if (shown instanceof Text) {
    if (shown.data !== wanted.nodeValue) {
      shown.data = wanted.nodeValue ?? "";
    }
    return;
  }

  // Pictures are most of a page's elements. They seldom change, and have no handlers to renew.
  if (shown instanceof SVGElement && shown.isEqualNode(wanted)) {
    return;
  }

  const [to, from] = /** @type {HTMLElement[]} */ ([shown, wanted]);
  for (const name of new Set([...to.getAttributeNames(), ...from.getAttributeNames()])) {
    const value = from.getAttribute(name);
    if (value === null) {
      to.removeAttribute(name);
    } else if (name === "style") {
      // The Content-Security-Policy forbids setting this attribute as text.
      to.style.cssText = from.style.cssText;
    } else if (value !== to.getAttribute(name)) {
      to.setAttribute(name, value);
    }
  }

  HANDLERS.forEach((name) => Object.assign(to, { [name]: from[name] }));
  render(to, [...from.childNodes]);
}

/**
 * Makes the element's children look like these. It keeps the elements that are already there, and
 * with them the focus, typed text and running animations.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const shown = new Map([...parent.childNodes].map((node, at) => [identity(node, at), node]));
  const nodes = nodesOf(children).map((wanted, at) => {
    const match = shown.get(identity(wanted, at));
    shown.delete(identity(wanted, at));
    if (match !== undefined) {
      patch(match, wanted);
    }
    return match ?? wanted;
  });

  [...parent.childNodes].filter((node) => !nodes.includes(node)).forEach((node) => node.remove());
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) {
      parent.insertBefore(node, parent.childNodes[at] ?? null);
    }
  });
}

/**
 * Adds lines to a chat or a log, and follows them unless the reader has scrolled back.
 * @param {HTMLElement} feed
 * @param {HTMLElement[]} lines
 */
export function appendLines(feed, ...lines) {
  // Measuring the feed makes the browser lay the page out.
  if (lines.length === 0) {
    return;
  }

  const atEnd = feed.scrollHeight - feed.scrollTop - feed.clientHeight < FEED_END_SLACK_PX;
  feed.append(...lines);
  while (feed.children.length > FEED_LINES_MAX) {
    feed.firstElementChild?.remove();
  }
  if (atEnd) {
    feed.scrollTop = feed.scrollHeight;
  }
}

/** Whether the keyboard is in a field, where keys are not shortcuts. */
export function isTyping() {
  return document.activeElement?.matches("input, select") ?? false;
}
