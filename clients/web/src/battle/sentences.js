// An event in words.

import { nameOf, wordsOf } from "../session.js";
import { whoWon } from "./endings.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/** @type {Record<string, string | undefined>} What is said of a unit that has the restriction. */
export const RESTRICTIONS = {
  no_move: "cannot move",
  no_basic: "cannot make basic attacks",
  no_skill: "cannot use skills",
  no_ultimate: "cannot use ultimates",
  no_item: "cannot use items",
  no_action: "cannot act",
  no_targeting: "cannot choose its target",
  no_command: "takes no orders",
  control_immune: "is immune to control",
  damage_immune: "is immune to damage",
  cannot_die: "cannot fall",
  untargetable: "cannot be targeted",
  hidden_from_enemies: "is hidden from enemies",
  hidden_from_allies: "is hidden from allies",
  frozen: "is frozen",
};

/** @type {Record<string, ((skill: string) => string) | undefined>} By a `skip`'s reason. */
const SKIPS = {
  casting: () => "is still casting",
  cooldown: (skill) => `cannot use ${skill} again yet`,
  cost: (skill) => `cannot pay for ${skill}`,
  item: (skill) => `has nothing left for ${skill}`,
  condition: (skill) => `cannot use ${skill} now`,
  no_target: (skill) => `has no target for ${skill}`,
  cancelled: () => "is stopped before it can act",
  no_command: () => "has nothing to do",
};

/** @type {Partial<Record<Protocol.CastEvent["phase"], string>>} */
const CASTS = {
  windup: "winds up",
  channel: "channels",
  release: "releases",
  interrupted: "is interrupted in",
};

/** @type {Partial<Record<Protocol.StatusRemoveEvent["reason"], string>>} */
const STATUS_ENDS = {
  expired: "wears off",
  dispelled: "is dispelled",
  broken: "breaks",
  removed: "ends",
};

/**
 * `surrender` is also the reason when a side's last player has left.
 * @type {Partial<Record<Protocol.EndEvent["reason"], string>>}
 */
const END_REASONS = { surrender: " as the other side gives up", round_cap: " after the last round" };

/**
 * What did it, and whose that is: "Burning (Ember Fox)".
 * @param {View} view
 * @param {Protocol.Cause} cause
 */
export function causeWords(view, { unit, skill, status, field, projectile }) {
  const thing =
    (status && nameOf("statuses", status)) ??
    (field && nameOf("fields", field)) ??
    (skill && nameOf("skills", skill)) ??
    (projectile && nameOf("projectiles", projectile));
  return thing && unit ? `${thing} (${view.names.of(unit)})` : thing;
}

/** @param {Protocol.SkipEvent} skip */
function whyNot({ reason, restriction, status, skill }) {
  const said =
    SKIPS[reason]?.(skill ? nameOf("skills", skill) : "its skill") ??
    RESTRICTIONS[restriction ?? ""] ??
    "cannot act";
  return status ? `${said}: ${nameOf("statuses", status)}` : said;
}

/**
 * @param {View} view
 * @param {Protocol.ActionEvent} action
 */
function actionWords({ names }, { unit, skill, option, targets, by }) {
  return [
    `${names.of(unit)} ${by === "trigger" ? "follows with" : "uses"} ${nameOf("skills", skill)}`,
    option && `(${wordsOf(option)})`,
    targets.length === 1 && targets[0] !== unit && `on ${names.of(targets[0])}`,
    by === "timeout" && "as time runs out",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Protocol.DamageEvent} damage
 * @param {string} from
 */
function damageWords({ amount, absorbed, crit, immune }, from) {
  const shielded = absorbed > 0 ? `, with ${absorbed} absorbed` : "";
  const critical = crit ? ", a critical hit" : "";
  return `takes ${immune ? "no damage" : amount}${from}${shielded}${critical}`;
}

/**
 * What happens to an event's target.
 * @param {Protocol.BattleEvent} event
 * @param {string} from Such as " from Burning", or empty.
 * @returns {string | false | undefined}
 */
function fate(event, from) {
  switch (event.kind) {
    case "damage":
      return damageWords(event, from);
    case "heal":
      return event.amount > 0 && `recovers ${event.amount}${from}`;
    case "resource":
      return (
        event.resource === "hp" &&
        `${event.amount < 0 ? "loses" : "gains"} ${Math.abs(event.amount)} HP${from}`
      );
    case "dodge":
      return `dodges a hit${from}`;
    case "death":
      return "falls";
    case "revive":
      return `rises again${from}`;
    case "status_add":
      return !event.set?.passive && `gets ${nameOf("statuses", event.status)}${from}`;
    case "cancel":
      return event.event === "status_add" && event.status
        ? `resists ${nameOf("statuses", event.status)}`
        : event.event === "hit" && "wards off a hit";
    case "enter":
      return "joins the battle";
    case "hide":
      return "vanishes";
    case "reveal":
      return "comes into view";
  }
}

/**
 * @param {View} view With the event already in its state.
 * @param {Protocol.BattleEvent} event
 * @param {string} [cause] In words, unless the line above makes it plain.
 * @returns {string | false | undefined} Nothing for what is not worth a line.
 */
export function sentence(view, event, cause) {
  const { names, state } = view;
  const target = "target" in event && event.target !== undefined && names.of(event.target);

  switch (event.kind) {
    case "round":
      return `Round ${event.round}`;
    case "wave":
      return `Wave ${event.wave}`;
    case "action":
      return `${actionWords(view, event)}.`;
    case "skip":
      return `${names.of(event.unit)} ${whyNot(event)}.`;
    case "cast":
      return (
        CASTS[event.phase] &&
        `${names.of(event.unit)} ${CASTS[event.phase]} ${nameOf("skills", event.skill)}.`
      );
    case "status_remove":
      return (
        STATUS_ENDS[event.reason] &&
        view.unit(event.target)?.alive &&
        `${nameOf("statuses", event.status)} on ${target} ${STATUS_ENDS[event.reason]}.`
      );
    case "field_start":
      return `On the ground: ${nameOf("fields", event.field)}.`;
    case "flee": {
      const seat = state.seats.find(({ id }) => id === event.seat);
      return `${state.players.find(({ id }) => id === seat?.player)?.name} flees.`;
    }
    case "end":
      return `${whoWon(state, event.winner)}${END_REASONS[event.reason] ?? ""}.`;
    default: {
      const said = target && fate(event, cause ? ` from ${cause}` : "");
      return said && `${target} ${said}.`;
    }
  }
}
