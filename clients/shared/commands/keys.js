// The keyboard in battle: digits choose a skill, arrows aim, and Enter confirms.

import { inspect } from "../battle/inspection.js";
import { playback } from "../battle/playback.js";
import { byId, isTyping } from "../dom.js";
import { takesShortcuts } from "../steady.js";
import {
  NUMBER_KEYS,
  aimsAtGround,
  catchUpFor,
  cheapestOf,
  chooseSkill,
  currentOrder,
  give,
  hasPick,
  mark,
  pick,
} from "./orders.js";
import { confirmPicks, currentQuestion, toggle } from "./picking.js";

/** @import { Position } from "../sdk/types/protocol.js" */
/** @import { Commander, Order } from "./orders.js" */

const AIM_STEP_PX = 24;

/** @type {Record<string, Position | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A button that kept the focus would take the Enter that is meant to confirm a command. */
export function focusBattle() {
  byId("battle").focus({ preventScroll: true });
}

/**
 * Inspects the marked target, or stops inspecting.
 * @param {Commander} view
 * @param {Order | undefined} order
 */
export function toggleInspection(view, order) {
  const foe = view.state.units.find(({ alive, side }) => alive && side !== view.side);
  inspect(view, view.inspected === undefined ? (order?.target ?? foe?.id) : undefined);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Item | undefined} from
 * @param {Position} arrow
 */
function neighbour(items, from, arrow) {
  return items.at((items.findIndex((item) => item === from) + arrow.x + arrow.y) % items.length);
}

/**
 * The next of these squares that lies the way of the arrow on the screen, or else the marked one.
 * @param {Order} order
 * @param {Position[]} squares
 * @param {Position} arrow
 */
function squareToward({ view, point }, squares, arrow) {
  const across = arrow.x * Math.sign(view.camera.matrix.a);
  const ahead = (/** @type {Position} */ { x, y }) =>
    (x - point.x) * across + (y - point.y) * arrow.y;
  const aside = (/** @type {Position} */ { x, y }) => Math.abs(across ? y - point.y : x - point.x);
  const onward = squares.filter((square) => ahead(square) > 0);
  return cheapestOf(onward, (square) => ahead(square) + 2 * aside(square)) ?? point;
}

/**
 * @param {Order} order
 * @param {Position} arrow
 */
function moveAim(order, arrow) {
  const { view, skill, target, option, point } = order;
  catchUpFor(order);
  if (skill?.position?.squares !== undefined) {
    mark({ point: squareToward(order, skill.position.squares, arrow) });
  } else if (aimsAtGround(order)) {
    const { x, y } = view.camera.toScreen(point);
    const moved = { x: x + arrow.x * AIM_STEP_PX, y: y + arrow.y * AIM_STEP_PX };
    mark({ point: view.camera.toGround(moved) });
  } else if (skill?.aim === "unit") {
    mark({ target: neighbour(skill.targets, target, arrow) });
  } else {
    mark({ option: neighbour(skill?.options ?? [], option, arrow) });
  }
}

/**
 * Takes back one thing: the inspection, the choice of skill, or else the wait for the animations.
 * @param {Commander} view
 */
function escape(view) {
  if (view.inspected !== undefined) {
    inspect(view, undefined);
  } else if (hasPick()) {
    pick({});
  } else {
    playback.skip();
  }
}

/**
 * @param {Commander} view
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function meaningOf(view, key) {
  const order = currentOrder(view);
  const numbered = order?.skills[NUMBER_KEYS.indexOf(key)];
  const arrow = ARROWS[key];

  if (key === "Escape") {
    return () => escape(view);
  }
  if (key.toLowerCase() === "i") {
    return () => toggleInspection(view, order);
  }
  const question = order ? undefined : currentQuestion(view);
  if (question?.pick.from[NUMBER_KEYS.indexOf(key)]) {
    return () => toggle(question, NUMBER_KEYS.indexOf(key));
  }
  if (question && key === "Enter" && !document.activeElement?.matches("button")) {
    return () => takesShortcuts() && confirmPicks(question);
  }
  if (order && numbered) {
    return () => takesShortcuts() && chooseSkill(order, numbered);
  }
  if (view.inspected !== undefined) {
    const units = view.state.units.map(({ id }) => id);
    return arrow && (() => inspect(view, neighbour(units, Number(view.inspected), arrow)));
  }
  if (order && arrow) {
    return () => moveAim(order, arrow);
  }
  const isOnControl = document.activeElement?.matches("button:not(.skill[aria-pressed=true])");
  const confirms = order && key === "Enter" && !isOnControl;
  return confirms ? () => takesShortcuts() && give(order) : undefined;
}

/**
 * @param {Commander} view
 * @param {KeyboardEvent} event
 */
export function handleKey(view, event) {
  const { key, ctrlKey, metaKey, altKey, repeat } = event;
  const isOurs = !(isTyping() || ctrlKey || metaKey || altKey);
  const meaning = isOurs && (!repeat || key in ARROWS) && meaningOf(view, key);
  if (meaning) {
    event.preventDefault();
    focusBattle();
    meaning();
  }
}
