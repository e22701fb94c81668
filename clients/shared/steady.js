// Lets a button take only the presses that were meant for it.
//
// A button ignores presses, and says so with `aria-disabled`:
// - while the link is down or a request of the user's is out, unless it is within `data-local`;
// - for a moment after it was pressed, unless it has `data-repeats`;
// - for a moment after a change of the page has brought it under the pointer or the focus;
// - while it has `data-unavailable`.
// Unlike `disabled`, none of these takes the keyboard's focus away. For the style sheet, the root
// has `data-waiting` in the first case.
//
// Shortcuts are the presses that reach no button: keys, and clicks on bare ground. They are ignored
// while a request is out and for a moment after `restShortcuts`. The root then has `data-resting`.

/** Longer than a double click, and shorter than reading a label. */
const REST_MS = 400;

const root = document.documentElement;

/** @type {Map<Element, number>} Each with the timer that ends its rest. */
const resting = new Map();
/** @type {{x: number, y: number} | undefined} Absent while the keyboard is in use. */
let pointer;
/** @type {Element | null} */
let lastPressed = null;
let requestsOut = 0;
let isLinkUp = true;

function markButtons() {
  const mustWait = !isLinkUp || requestsOut > 0;
  root.toggleAttribute("data-waiting", mustWait);
  root.toggleAttribute("data-resting", !takesShortcuts());
  for (const button of document.querySelectorAll("button")) {
    const isHeld =
      resting.has(button) ||
      button.hasAttribute("data-unavailable") ||
      (mustWait && !button.closest("[data-local]"));
    button.ariaDisabled = isHeld ? "true" : null;
  }
}

/** @param {Element} button */
function rest(button) {
  const wake = () => {
    resting.delete(button);
    markButtons();
  };
  clearTimeout(resting.get(button));
  resting.set(button, setTimeout(wake, REST_MS));
}

/** The button that another click, tap or Enter would press. */
function buttonAimedAt() {
  const aim = pointer ? document.elementFromPoint(pointer.x, pointer.y) : document.activeElement;
  return aim?.closest("button") ?? null;
}

/** @param {Element} element */
function isShown(element) {
  return element.getClientRects().length > 0;
}

/** @param {Element} container */
function buttonsIn(container) {
  return [...container.querySelectorAll("button")].filter(
    (each) => !each.disabled && isShown(each),
  );
}

/**
 * Notes where the keyboard's focus is. The function that it returns mends a lost focus: to the
 * same control, or else to the button now in its place. A container with a `tabindex` takes the
 * focus itself, so that it never lands on a button of some other part of the page.
 */
function rememberFocus() {
  const focused = document.querySelector(":focus-visible");
  if (!(focused instanceof HTMLElement)) {
    return () => {};
  }

  /** @type {{container: HTMLElement, place: number}[]} Innermost first. */
  const around = [];
  for (let at = focused.parentElement; at && at !== document.body; at = at.parentElement) {
    const place = [...at.querySelectorAll("button")].findIndex((each) => each === focused);
    around.push({ container: at, place });
  }

  const canFocus = (/** @type {Element | null | undefined} */ element) =>
    !!element && isShown(element) && !element.matches(":disabled");
  return () => {
    if (document.activeElement !== document.body && canFocus(document.activeElement)) {
      return;
    }
    const neighbours = around.map(({ container, place }) => {
      const buttons = buttonsIn(container);
      return container.hasAttribute("tabindex") ? container : (buttons[place] ?? buttons.at(-1));
    });
    const twin = document.getElementById(focused.id);
    [focused, twin, ...neighbours, document.querySelector("main")]
      .find(canFocus)
      ?.focus({ preventScroll: true });
  };
}

/**
 * Makes a change to the page. Every change that adds, moves or removes buttons goes through here.
 * @param {() => void} change
 */
export function steadily(change) {
  const aimedBefore = buttonAimedAt();
  const mendFocus = rememberFocus();
  change();
  markButtons();
  mendFocus();

  const aimed = buttonAimedAt();
  if (aimed !== null && aimed !== aimedBefore) {
    rest(aimed);
    markButtons();
  }
}

/**
 * Holds the buttons until a request that the user has made is answered.
 * @template Answer
 * @param {Promise<Answer>} request
 */
export async function whileOut(request) {
  const pressed = lastPressed;
  lastPressed = null;
  requestsOut++;
  markButtons();
  try {
    return await request;
  } finally {
    requestsOut--;
    if (pressed !== null) {
      rest(pressed);
    }
    markButtons();
  }
}

/** For after an action that a second press would repeat on something else. */
export function restShortcuts() {
  rest(root);
  markButtons();
}

export function takesShortcuts() {
  return requestsOut === 0 && !resting.has(root);
}

/** @param {boolean} isUp */
export function setLinkUp(isUp) {
  isLinkUp = isUp;
  markButtons();
}

/** @param {MouseEvent} event */
function guardClick(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  lastPressed = null;
  if (button?.ariaDisabled === "true") {
    event.preventDefault();
    event.stopPropagation();
  } else if (button !== null && !button.hasAttribute("data-repeats")) {
    lastPressed = button;
    rest(button);
    markButtons();
  }
}

/** @param {KeyboardEvent} event */
function guardKey(event) {
  pointer = undefined;
  lastPressed = null;

  // An Enter that is held down, or that picks an input method's candidate, confirms nothing.
  if (event.key === "Enter" && (event.repeat || event.isComposing)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @param {PointerEvent} event */
function notePointer({ clientX, clientY }) {
  pointer = { x: clientX, y: clientY };
}

addEventListener("click", guardClick, { capture: true });
addEventListener("keydown", guardKey, { capture: true });
addEventListener("pointerdown", notePointer, { capture: true });
addEventListener("pointermove", notePointer, { capture: true });
