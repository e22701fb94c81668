// Answering a prompt that asks for some of a group: cards to discard, a unit to ban, a square.

import { portrait } from "../art/figures.js";
import { icon, skillIcon } from "../art/icons.js";
import { skillText } from "../battle/inspection.js";
import { questionOf, rowOf } from "../catalog.js";
import { button, byId, classNames, html, svg } from "../dom.js";
import { redraw } from "../frames.js";
import { restShortcuts } from "../steady.js";
import { NUMBER_KEYS, isAnswered, sendCommand } from "./orders.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Aiming } from "../battle/field.js" */
/** @import { Commander } from "./orders.js" */

/**
 * @typedef {object} Question
 * @property {Commander} view
 * @property {number} unit The one whose command answers it.
 * @property {Protocol.PromptPick} pick
 * @property {number[]} picks What is marked so far, in order.
 */

const SPOT_M = 0.3;
const SPOT_REACH_M = 0.7;

/** @type {{question?: string, picks: number[]}} */
let marked = { picks: [] };

/**
 * @param {Commander} view
 * @returns {Question | undefined}
 */
export function currentQuestion(view) {
  const asked = view.prompt?.units.find((each) => each.pick && !isAnswered(each));
  if (asked?.pick === undefined) {
    return undefined;
  }

  const question = `${view.prompt?.battle} ${view.prompt?.prompt} ${asked.unit}`;
  marked = marked.question === question ? marked : { question, picks: [] };
  return { view, unit: asked.unit, pick: asked.pick, picks: marked.picks };
}

/**
 * Marks a candidate, or unmarks it. One too many takes the place of the earliest.
 * @param {Question} question
 * @param {number} place
 */
export function toggle({ pick }, place) {
  const others = marked.picks.filter((each) => each !== place);
  marked.picks = marked.picks.includes(place) ? others : [...others, place].slice(-pick.count);
  redraw();
}

/** @param {Question} question */
export function confirmPicks({ view, unit, pick }) {
  const { picks } = marked;
  if (view.prompt !== null && picks.length >= pick.at_least) {
    restShortcuts();
    sendCommand(view, view.prompt, { unit, picks });
    redraw();
  }
}

/** @param {Protocol.Candidate} candidate */
function isUnit({ unit, skill, status }) {
  return unit !== undefined && skill === undefined && status === undefined;
}

/**
 * @param {Commander} view
 * @param {Protocol.Candidate} candidate
 */
function looksOf(view, candidate) {
  const { name, skill, level = 1, status, slot, side, seat, position } = candidate;
  const unit = view.latest.units.find(({ id }) => id === candidate.unit);
  if (skill !== undefined) {
    const title = unit ? skillText(unit, skill) : rowOf("skills", skill)?.description;
    return { picture: skillIcon(skill), name, note: level > 1 && `level ${level}`, title };
  }
  if (status !== undefined) {
    const title = rowOf("statuses", status)?.description;
    return { picture: icon(status), name, note: unit && `on ${view.names.of(unit.id)}`, title };
  }
  if (unit !== undefined) {
    const note = `${Math.ceil(unit.hp)} of ${unit.max_hp} HP`;
    return { picture: portrait(unit.unit), name: view.names.of(unit.id), note };
  }
  if (position !== undefined) {
    return { name: `${position.x}, ${position.y}` };
  }
  if (seat !== undefined) {
    const { player } = view.latest.seats[seat] ?? {};
    return { name: view.latest.players.find(({ id }) => id === player)?.name };
  }
  const whose = side === view.side ? "The near side" : "The far side";
  return slot === undefined ? { name: whose } : { name: `Slot ${slot}`, note: whose };
}

/**
 * @param {Question} question
 * @param {Protocol.Candidate} candidate
 * @param {number} place
 */
function candidateButton(question, candidate, place) {
  const { picture, name, note, title } = looksOf(question.view, candidate);
  const isCard = candidate.skill !== undefined && title !== undefined;
  return html(
    "button.skill.candidate",
    {
      key: `${marked.question} ${place}`,
      class: classNames({ "in-hand": isCard }),
      title,
      "aria-pressed": question.picks.includes(place),
      "aria-keyshortcuts": NUMBER_KEYS[place],
      "data-local": true,
      onclick: () => toggle(question, place),
    },
    picture,
    html("span", {}, html("b", {}, name), html("small", {}, note)),
    isCard && html("small.rules", {}, title),
    place < NUMBER_KEYS.length && html("kbd", { "aria-hidden": true }, NUMBER_KEYS[place]),
  );
}

/** @param {Protocol.PromptPick} pick */
function howMany({ at_least: least, count }) {
  if (least === count) {
    return `Pick ${count}.`;
  }
  return least === 0 ? `Pick up to ${count}.` : `Pick ${least} to ${count}.`;
}

/** @param {Question} question */
export function pickPanel(question) {
  const { pick, picks } = question;
  return [
    html("div.choosers", { key: "units" }, html("h3", {}, questionOf(pick.text ?? "Decide now!"))),
    html(
      "div.step",
      { key: "step" },
      html("p.hint", { key: "hint" }, html("b", { role: "status" }, howMany(pick))),
      button("Confirm", () => confirmPicks(question), {
        class: "small primary",
        "data-unavailable": picks.length < pick.at_least,
      }),
    ),
    html(
      "div.skills",
      { key: "skills" },
      pick.from.map((candidate, place) => candidateButton(question, candidate, place)),
    ),
  ];
}

/**
 * Lets units and squares be picked on the field too.
 * @param {Question} question
 * @returns {Aiming}
 */
export function pickingOnField(question) {
  const { view, pick, picks } = question;
  const placeOf = (/** @type {Protocol.Unit} */ { id }) =>
    pick.from.findIndex((candidate) => isUnit(candidate) && candidate.unit === id);
  const spots = pick.from.flatMap(({ position }, place) =>
    position ? { ...position, place } : [],
  );

  const onclick = (/** @type {MouseEvent} */ event) => {
    const { left, top } = byId("field").getBoundingClientRect();
    const at = view.camera.toGround({ x: event.clientX - left, y: event.clientY - top });
    const away = (/** @type {Protocol.Position} */ { x, y }) => Math.hypot(x - at.x, y - at.y);
    const nearest = spots.reduce((one, other) => (away(other) < away(one) ? other : one));
    if (away(nearest) <= SPOT_REACH_M) {
      toggle(question, nearest.place);
    }
  };
  const circles = spots.map(({ x, y, place }) =>
    svg("circle", {
      class: classNames({ range: true, reticle: picks.includes(place) }),
      cx: x,
      cy: y,
      r: SPOT_M,
    }),
  );
  const latest = pick.from[picks.at(-1) ?? -1];

  return {
    actor: question.unit,
    target: latest && isUnit(latest) ? latest.unit : undefined,
    marks: svg("g.aim", { key: "aim" }, circles),
    ground: spots.length > 0 ? { onclick } : undefined,
    isTargetable: (unit) => placeOf(unit) >= 0,
    handlersOf: (unit) =>
      placeOf(unit) >= 0
        ? { onclick: () => toggle(question, placeOf(unit)), "data-local": true }
        : undefined,
  };
}
