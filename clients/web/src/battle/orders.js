// Choosing a command: which unit, which skill, and at what.

import { ask, client, redraw, report, rowOf, toast } from "../session.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Order A command in the making.
 * @property {Protocol.Unit} unit
 * @property {Protocol.PromptSkill[]} skills
 * @property {Protocol.PromptSkill | undefined} skill
 * @property {Protocol.Position} point Where on the ground the player aims.
 * @property {boolean} cutsIn Whether it is for an out-of-turn skill, rather than the prompt.
 */

const RANGE_SLACK = 0.995; // Rounding must not carry an aim out of range.

/** @type {{unit?: number, skill?: string, point?: Protocol.Position, cutsIn?: boolean}} */
let picked = {};
/** @type {Set<number>} Units whose command the server has yet to answer. */
const sending = new Set();

/** @param {typeof picked} choice */
export function pick(choice) {
  picked = choice;
  redraw();
}

/** For a new prompt. A cut-in is for none of them, so the player may go on aiming it. */
export function forgetPick() {
  pick(picked.cutsIn ? picked : {});
}

/** @param {Protocol.Position} point */
export function aimAt(point) {
  pick({ ...picked, point });
}

/** @param {Protocol.PromptUnit} asked */
export function isAnswered(asked) {
  return asked.chosen !== undefined || sending.has(asked.unit);
}

/**
 * No prompt lists the aims of an out-of-turn skill, so all are offered, enemies first.
 * @param {View} view
 * @param {string} skill
 * @returns {Protocol.PromptSkill}
 */
function outOfTurnSkill(view, skill) {
  const { name = skill, slot = "ultimate", aim = "none" } = rowOf("skills", skill) ?? {};
  const living = view.state.units
    .filter((unit) => unit.alive && unit.slot > 0)
    .sort((one, other) => Number(one.side === view.side) - Number(other.side === view.side));
  return { skill, name, slot, aim, targets: aim === "unit" ? living.map(({ id }) => id) : [] };
}

/**
 * @param {View} view
 * @param {Protocol.Unit | undefined} unit
 */
export function canCutIn(view, unit) {
  return view.isLive && !view.auto && unit !== undefined && view.isMine(unit) && unit.alive;
}

/**
 * The legal point that is nearest to this one.
 * @param {Protocol.Position} point
 * @param {Protocol.PromptSkill["position"]} limits
 */
function within(point, limits) {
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
 * @param {View} view
 * @param {Protocol.BattlePrompt | null} prompt
 * @returns {Order | undefined}
 */
export function currentOrder(view, prompt) {
  if (picked.cutsIn && !canCutIn(view, view.unit(picked.unit))) {
    picked = {};
  }

  const { cutsIn = false } = picked;
  const asked = cutsIn
    ? { unit: picked.unit, skills: [outOfTurnSkill(view, picked.skill ?? "")] }
    : (prompt?.units.find(({ unit }) => unit === picked.unit) ??
      prompt?.units.find((each) => !isAnswered(each)));
  const unit = view.unit(asked?.unit);
  if (asked === undefined || unit === undefined) {
    return undefined;
  }

  const usable = asked.skills.filter(({ disabled }) => disabled === undefined);
  const skill = usable.find((each) => each.skill === picked.skill) ?? usable[0];
  const enemy = view.state.units.find(({ alive, side }) => alive && side !== unit.side);
  const point = within(picked.point ?? enemy ?? unit, skill?.position);
  return { unit, skills: asked.skills, skill, point, cutsIn };
}

/** @param {Order | undefined} order */
export function aimsAtGround(order) {
  return order?.skill?.aim === "position" || order?.skill?.aim === "direction";
}

/**
 * @param {Order} order
 * @param {Protocol.Choice} choice
 */
export async function give({ unit, cutsIn }, choice) {
  const command = { ...choice, unit: unit.id };
  pick({});

  if (cutsIn) {
    const battle = client.state.battle?.battle ?? "";
    if (await ask("battle_queue_send", { battle, ...command })) {
      toast(`${unit.name} will cut in as soon as it can.`);
    }
    return;
  }

  sending.add(unit.id);
  await client.act([command]).catch(report);
  sending.delete(unit.id);
  redraw();
}

/**
 * @param {Order} order
 * @param {Protocol.Position} point
 */
export function giveAtPoint(order, point) {
  const { skill, unit } = order;
  const degrees = (Math.atan2(point.y - unit.y, point.x - unit.x) * 180) / Math.PI;
  if (skill?.aim === "position") {
    give(order, { skill: skill.skill, position: within(point, skill.position) });
  } else if (skill?.aim === "direction") {
    give(order, { skill: skill.skill, direction: Math.round(degrees) });
  }
}

/**
 * Uses the skill if it needs no aim, and else waits for one.
 * @param {Order} order
 * @param {Protocol.PromptSkill} skill
 */
export function chooseSkill(order, { skill, aim, disabled }) {
  if (disabled === undefined && aim === "none") {
    give(order, { skill });
  } else if (disabled === undefined) {
    pick({ unit: order.unit.id, skill, cutsIn: order.cutsIn });
  }
}
