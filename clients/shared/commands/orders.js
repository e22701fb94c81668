// Choosing a command: which unit, which skill, and at what.

import { playback } from "../battle/playback.js";
import { rowOf } from "../catalog.js";
import { confirmed } from "../confirm.js";
import { redraw } from "../frames.js";
import { restShortcuts } from "../steady.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { View } from "../battle/view.js" */

/**
 * @typedef {object} Commanding What a page adds to a view, so that it can take commands.
 * @property {Protocol.Battle} latest The battle that the prompt speaks of, which the view may trail.
 * @property {Protocol.BattlePrompt | null} prompt
 * @property {string | undefined} waitingHint What to say while there is nothing to choose.
 * @property {(() => unknown) | undefined} takeBack Ends the AI's standing in, if it does.
 * @property {(prompt: Protocol.BattlePrompt, command: Protocol.Command) => Promise<unknown>} send
 * @property {(command: Protocol.Command & {skill: string}) => Promise<unknown>} cutIn
 */

/** @typedef {View & Commanding} Commander */

/**
 * @typedef {object} Order A command in the making.
 * @property {Commander} view
 * @property {Protocol.Unit} unit As it is by now, whatever is still being shown.
 * @property {Protocol.PromptSkill[]} skills
 * @property {Protocol.PromptSkill | undefined} skill
 * @property {number | undefined} target The marked one, if the skill takes one.
 * @property {string | undefined} option Likewise.
 * @property {Protocol.Position} point Where on the ground the player aims.
 * @property {boolean} cutsIn Whether it is for an out-of-turn skill, rather than the prompt.
 */

/** @typedef {{target?: number, option?: string, point?: Protocol.Position}} Aim */

export const NUMBER_KEYS = "1234567890";
const RANGE_SLACK = 0.995; // Rounding must not carry an aim out of range.

/** @type {Aim & {unit?: number, skill?: string, instance?: number, cutsIn?: boolean}} */
let picked = {};
/** @type {Set<number>} Units whose command the server has yet to answer. */
const sending = new Set();

/** @param {typeof picked} choice */
export function pick(choice) {
  picked = choice;
  redraw();
}

/** @param {Protocol.PromptSkill} skill */
function isPicked({ skill, instance }) {
  return skill === picked.skill && instance === picked.instance;
}

export function hasPick() {
  return picked.unit !== undefined;
}

/** For a new prompt. A cut-in is for none of them, so the player may go on aiming it. */
export function forgetPick() {
  pick(picked.cutsIn ? picked : {});
}

/** @param {Aim} aim */
export function mark(aim) {
  pick({ ...picked, ...aim });
}

/** @param {Protocol.PromptUnit} asked */
export function isAnswered(asked) {
  return asked.chosen !== undefined || sending.has(asked.unit);
}

/**
 * @param {Protocol.Position[]} squares
 * @param {(square: Protocol.Position) => number} costOf
 * @returns {Protocol.Position | undefined}
 */
export function cheapestOf(squares, costOf) {
  return [...squares].sort((one, other) => costOf(one) - costOf(other))[0];
}

/**
 * The legal point that is nearest to this one.
 * @param {Protocol.Position} point
 * @param {Protocol.PromptSkill["position"]} limits
 */
function within(point, limits) {
  const square = cheapestOf(limits?.squares ?? [], ({ x, y }) =>
    Math.hypot(x - point.x, y - point.y),
  );
  if (square !== undefined) {
    return square;
  }

  const { x = 0, y = 0, range = Infinity, width = Infinity, height = Infinity } = limits ?? {};
  const share = Math.min(1, (range * RANGE_SLACK) / Math.hypot(point.x - x, point.y - y) || 1);
  const bound = (/** @type {number} */ value, /** @type {number} */ span) =>
    Math.round(Math.max(-span / 2, Math.min(span / 2, value)) * 1000) / 1000;
  return {
    x: bound(x + (point.x - x) * share, width),
    y: bound(y + (point.y - y) * share, height),
  };
}

/**
 * A unit's skills, less the items that the player's other units have been told to use.
 * @param {Protocol.PromptUnit} asked
 * @param {Protocol.PromptUnit[]} all
 * @returns {Protocol.PromptSkill[]}
 */
function skillsLeft(asked, all) {
  const taken = all
    .filter((other) => other !== asked)
    .map(({ skills, chosen }) => skills.find(({ skill }) => skill === chosen?.skill)?.item);

  return asked.skills.map((skill) => {
    const count = (skill.count ?? 0) - taken.filter((item) => item === skill.item).length;
    return skill.item === undefined
      ? skill
      : { ...skill, count, disabled: skill.disabled ?? (count > 0 ? undefined : "item") };
  });
}

/**
 * The unit that the player is choosing for, with what it may choose.
 * @param {Protocol.BattlePrompt} prompt
 * @returns {{unit: number, skills: Protocol.PromptSkill[], cutsIn: boolean} | undefined}
 */
function chooser({ units, cut_ins: cutIns = [] }) {
  const cutter = picked.cutsIn ? cutIns.find(({ unit }) => unit === picked.unit) : undefined;
  if (cutter !== undefined) {
    // What cannot be used yet may be queued all the same: it waits until it can.
    const skills = cutter.skills.filter(isPicked);
    const queueable = skills.map((skill) => ({ ...skill, disabled: undefined }));
    return { unit: cutter.unit, skills: queueable, cutsIn: true };
  }

  const asked =
    units.find(({ unit }) => unit === picked.unit) ?? units.find((each) => !isAnswered(each));
  return asked === undefined || asked.pick
    ? undefined
    : { unit: asked.unit, skills: skillsLeft(asked, units), cutsIn: false };
}

/**
 * @param {Commander} view
 * @returns {Order | undefined}
 */
export function currentOrder(view) {
  const { units } = view.latest;
  const asked = view.prompt ? chooser(view.prompt) : undefined;
  const unit = units.find(({ id }) => id === asked?.unit);
  if (asked === undefined || unit === undefined) {
    return undefined;
  }

  const usable = asked.skills.filter(({ disabled }) => disabled === undefined);
  const skill = usable.find(isPicked) ?? usable.find(({ pile }) => pile === "hand") ?? usable[0];
  const targets = skill?.aim === "unit" ? skill.targets : [];
  const target = targets.find((id) => id === picked.target) ?? targets[0];
  const option = skill?.options?.find((each) => each === picked.option) ?? skill?.options?.[0];

  const enemy = units.find(({ alive, side, slot }) => alive && slot > 0 && side !== unit.side);
  const aim = units.find(({ id }) => id === target) ?? picked.point ?? enemy ?? unit;
  return { ...asked, view, unit, skill, target, option, point: within(aim, skill?.position) };
}

/** @param {Order | undefined} order */
export function aimsAtGround(order) {
  return order?.skill?.aim === "position" || order?.skill?.aim === "direction";
}

/**
 * Skips the animations if the field does not yet show what the order would be aimed at.
 * @param {Order} order
 * @returns {boolean} Whether it did.
 */
export function catchUpFor(order) {
  const { view, skill } = order;
  const isMisplaced = (/** @type {Protocol.Unit} */ { id, x, y }) =>
    view.unit(id)?.x !== x || view.unit(id)?.y !== y;
  const isBehind = aimsAtGround(order)
    ? view.latest.units.some(isMisplaced)
    : (skill?.targets ?? []).some((id) => !view.unit(id)?.slot);

  if (isBehind && playback.busy) {
    playback.skip();
    return true;
  }
  return false;
}

/**
 * @param {Order} order
 * @returns {Omit<Protocol.Choice, "skill">}
 */
function aimOf({ skill, unit, target, option, point }) {
  const direction = Math.round((Math.atan2(point.y - unit.y, point.x - unit.x) * 180) / Math.PI);
  return {
    unit: { target },
    position: { position: within(point, skill?.position) },
    direction: { direction },
    option: { option },
    none: {},
  }[skill?.aim ?? "none"];
}

/**
 * @param {Commander} view
 * @param {Protocol.BattlePrompt} prompt
 * @param {Protocol.Command} command
 */
export async function sendCommand(view, prompt, command) {
  sending.add(command.unit);
  await view.send(prompt, command);
  sending.delete(command.unit);
}

/**
 * Sends the order as it is marked.
 * @param {Order} order
 */
export async function give(order) {
  const { view, unit, skill, cutsIn } = order;
  const { prompt } = view;
  if (skill === undefined || prompt === null || catchUpFor(order)) {
    return;
  }
  if (
    rowOf("skills", skill.skill)?.flees &&
    !(await confirmed("Flee from this battle, with no reward?", "Flee"))
  ) {
    return;
  }

  const command = { unit: unit.id, skill: skill.skill, instance: skill.instance, ...aimOf(order) };
  restShortcuts();
  pick({});
  await (cutsIn ? view.cutIn(command) : sendCommand(view, prompt, command));
}

/**
 * Uses the skill if it needs no aim, and else waits for one. One with an area shows that first.
 * @param {Order} order
 * @param {Protocol.PromptSkill} skill
 */
export function chooseSkill(order, skill) {
  if (skill.disabled !== undefined) {
    return;
  }

  order.view.inspected = undefined;
  if (skill.aim === "none" && (skill.area === undefined || isPicked(skill))) {
    give({ ...order, skill });
  } else {
    pick({
      unit: order.unit.id,
      skill: skill.skill,
      instance: skill.instance,
      cutsIn: order.cutsIn,
    });
    catchUpFor({ ...order, skill });
  }
}
