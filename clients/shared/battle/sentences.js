// An event in words. A new kind of event takes one line in SENTENCES.

import { nameOf, tagName, wordsOf } from "../catalog.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Names } from "./names.js" */

/** @typedef {Pick<Protocol.Battle, "players" | "seats" | "units">} Cast */
/** @typedef {{state: Cast, names: Names}} Subject The battle that is told of. */

/**
 * @typedef {object} Telling
 * @property {Cast} state
 * @property {(unit: number | undefined) => string} who
 * @property {string} from Such as " from Burning", or empty.
 */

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
const END_REASONS = {
  surrender: " as the other side gives up",
  round_cap: " after the last round",
};

/**
 * What did it, and whose that is: "Burning (Ember Fox)".
 * @param {Subject} subject
 * @param {Protocol.Cause} cause
 */
export function causeWords({ names }, { unit, skill, status, field, projectile }) {
  const thing =
    (status && nameOf("statuses", status)) ??
    (field && nameOf("fields", field)) ??
    (skill && nameOf("skills", skill)) ??
    (projectile && nameOf("projectiles", projectile));
  return thing && unit ? `${thing} (${names.of(unit)})` : thing;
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
 * @param {Protocol.ActionEvent} action
 * @param {Telling} telling
 */
function actionWords({ unit, skill, option, targets, by }, { who }) {
  return [
    `${who(unit)} ${by === "trigger" ? "follows with" : "uses"} ${nameOf("skills", skill)}`,
    option && `(${wordsOf(option)})`,
    targets.length === 1 && targets[0] !== unit && `on ${who(targets[0])}`,
    by === "timeout" && "as time runs out",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Protocol.DamageEvent} damage
 * @param {string} from
 */
function damageWords({ amount, absorbed, crit, immune, tags = [] }, from) {
  const why = tags.length > 0 ? ` (${tags.map(tagName).join(", ")})` : "";
  const shielded = absorbed > 0 ? `, with ${absorbed} absorbed` : "";
  const critical = crit ? ", a critical hit" : "";
  return `takes ${immune ? "no damage" : amount}${why}${from}${shielded}${critical}`;
}

/**
 * @param {Protocol.SkillsEvent} change
 * @param {string} name The unit's.
 */
function skillsWords({ reason, skill, pile, count }, name) {
  const what = skill ? nameOf("skills", skill) : "a card";
  return {
    granted: `${name} gains ${what}.`,
    revoked: `${name} loses ${what}.`,
    drawn: `${name} draws ${count}.`,
    shuffled: `${name} shuffles.`,
    moved: pile === "hand" && `${name} takes ${what} in hand.`,
    played: undefined,
    cooldown: undefined,
  }[reason];
}

/** @param {string[]} names */
export function listed(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

/**
 * @param {Cast} state
 * @param {number | undefined} winner A side.
 */
export function whoWon({ players, seats }, winner) {
  const hasFled = (/** @type {string} */ id) => seats.some((at) => at.player === id && at.fled);
  const names = players
    .filter(({ id, side, presence }) => side === winner && presence !== "gone" && !hasFled(id))
    .map(({ name }) => name);

  if (winner === undefined) {
    return "Draw";
  }
  if (players.length === 0) {
    return `Side ${winner} wins`;
  }
  return `${listed(names) || "The monsters"} ${names.length === 1 ? "wins" : "win"}`;
}

/**
 * @param {Cast} state
 * @param {number} seat
 */
function playerAt({ players, seats }, seat) {
  const { player } = seats.find(({ id }) => id === seat) ?? {};
  return players.find(({ id }) => id === player)?.name ?? "A player";
}

/**
 * The words for every kind of event. `null` is for a kind that is never worth a line, and a false
 * result for one event that is not.
 * @type {{[Event in Protocol.BattleEvent as Event["kind"]]:
 *   ((event: Event, telling: Telling) => string | false | undefined) | null}}
 */
export const SENTENCES = {
  round: ({ round }) => `Round ${round}`,
  wave: ({ wave }) => `Wave ${wave}`,
  time: null,
  turn: null,
  order: null,
  action: (action, telling) => `${actionWords(action, telling)}.`,
  skip: (skip, { who }) => `${who(skip.unit)} ${whyNot(skip)}.`,
  cast: ({ unit, phase, skill }, { who }) =>
    CASTS[phase] && `${who(unit)} ${CASTS[phase]} ${nameOf("skills", skill)}.`,
  area: null,
  intent: null,
  damage: (damage, { who, from }) => `${who(damage.target)} ${damageWords(damage, from)}.`,
  heal: ({ target, amount }, { who, from }) =>
    amount > 0 && `${who(target)} recovers ${amount}${from}.`,
  dodge: ({ target }, { who, from }) => `${who(target)} dodges a hit${from}.`,
  death: ({ target }, { who }) => `${who(target)} falls.`,
  revive: ({ target }, { who, from }) => `${who(target)} rises again${from}.`,
  resource: ({ target, resource, amount }, { who, from }) =>
    target !== undefined &&
    resource === "hp" &&
    `${who(target)} ${amount < 0 ? "loses" : "gains"} ${Math.abs(amount)} HP${from}.`,
  item: null,
  stats: null,
  status_add: ({ target, status, set }, { who, from }) =>
    !set?.passive &&
    (target === undefined
      ? `${nameOf("statuses", status)} begins.`
      : `${who(target)} gets ${nameOf("statuses", status)}${from}.`),
  status_change: null,
  status_remove: ({ target, status, reason }, { who, state }) =>
    STATUS_ENDS[reason] &&
    state.units.some(({ id, alive }) => id === target && alive) &&
    `${nameOf("statuses", status)} on ${who(target)} ${STATUS_ENDS[reason]}.`,
  cancel: ({ target, event, status }, { who }) =>
    target !== undefined &&
    (event === "status_add" && status
      ? `${who(target)} resists ${nameOf("statuses", status)}.`
      : event === "hit" && `${who(target)} wards off a hit.`),
  skills: (change, { who }) => skillsWords(change, who(change.target)),
  capture: ({ target }, { who }) => `${who(target)} is captured.`,
  transform: ({ target }, { who }) => `${who(target)} takes a new form.`,
  gauge: null,
  move: null,
  place: null,
  enter: ({ target }, { who }) => `${who(target)} joins the battle.`,
  // Those who are cleared away are nobody's doing, and a player's flight has its own line.
  leave: ({ target, action, cause }, { who, state }) =>
    (action ?? cause) !== undefined &&
    !state.seats.some(({ fled }) => fled) &&
    `${who(target)} leaves the battle.`,
  reveal: ({ target }, { who }) => `${who(target)} comes into view.`,
  hide: ({ target }, { who }) => `${who(target)} vanishes.`,
  flee: ({ seat }, { state }) => `${playerAt(state, seat)} flees.`,
  launch: null,
  projectile_end: null,
  impact: null,
  field_start: ({ field }) => `On the ground: ${nameOf("fields", field)}.`,
  field_end: null,
  cue: null,
  limit: () => "A guard of the rules cuts a chain short.",
  end: ({ winner, reason }, { state }) => `${whoWon(state, winner)}${END_REASONS[reason] ?? ""}.`,
};

/**
 * @param {Subject} subject With the event already in its state.
 * @param {Protocol.BattleEvent} event A newer server's may be of a kind that has no words here.
 * @param {string} [cause] In words, unless the line above makes it plain.
 */
export function sentence({ state, names }, event, cause) {
  /** @type {Telling} */
  const telling = { state, who: (unit) => names.of(unit), from: cause ? ` from ${cause}` : "" };
  return SENTENCES[event.kind]?.(/** @type {never} */ (event), telling);
}
