// One battle, with nothing hidden: its units as they are now, and its latest steps in words.
import { actions, buttonsFor } from "./actions.js";
import { call } from "./api.js";
import { badge, make } from "./dom.js";

/**
 * @typedef {{id: number, name: string, side: number, owner?: string, hp: number, max_hp: number,
 *   skills: {skill: string, name: string}[]}} Unit
 * @typedef {{step: number, round: number, units: Unit[],
 *   players: {id: string, name: string, side: number}[],
 *   statuses: {name: string, target?: number, passive?: boolean, stacks: number}[]}} State
 * @typedef {{kind: string, action?: number, unit?: number, target?: number, skill?: string,
 *   status?: string, by?: string, amount?: number, absorbed?: number, crit?: boolean, hp?: number,
 *   phase?: string, reason?: string, restriction?: string, winner?: number, cause?: Cause,
 *   set?: {name?: string}}} BattleEvent
 * @typedef {{unit?: number, skill?: string, status?: string, field?: string,
 *   projectile?: string}} Cause
 * @typedef {{step: number, round: number, events: BattleEvent[]}} Step
 * @typedef {{stage: string, outcome?: string, state?: State, steps: Step[]}} Answer
 * @typedef {{battle: string, state?: State, seen?: number, steps: Step[],
 *   units: Map<number | undefined, Unit>}} Watched `units` keeps those who have left, too.
 */

const STEPS_KEPT = 30;

/** @type {Record<string, string | undefined>} A battle's outcome is side 0's. */
const ENDINGS = { victory: "side 0 won", defeat: "side 1 won" };

/** @type {Record<string, string | undefined>} */
const CASTS = { windup: "winds up", channel: "channels", release: "releases" };

/** @type {Watched} */
let watched = { battle: "", steps: [], units: new Map() };

/**
 * With its owner, and with its id if it has a namesake.
 * @param {number | undefined} id
 * @returns {string}
 */
function nameOf(id) {
  const unit = watched.units.get(id);
  if (unit === undefined) {
    return `Unit #${id}`;
  }

  const owner = watched.state?.players.find((player) => player.id === unit.owner);
  const hasNamesake = [...watched.units.values()].some(
    (other) => other !== unit && other.name === unit.name && other.owner === unit.owner,
  );
  return `${owner ? `${owner.name}'s ` : ""}${unit.name}${hasNamesake ? ` #${id}` : ""}`;
}

/**
 * @param {number} side
 * @returns {string}
 */
function sideOf(side) {
  const players = watched.state?.players.filter((player) => player.side === side) ?? [];
  return `Side ${side} (${players.map(({ name }) => name).join(", ") || "monsters"})`;
}

/**
 * @param {Cause} used
 * @returns {string | undefined}
 */
function skillOf({ unit, skill }) {
  return watched.units.get(unit)?.skills.find((each) => each.skill === skill)?.name ?? skill;
}

/**
 * @param {Cause} cause
 * @returns {string}
 */
function describeCause(cause) {
  const thing = cause.status ?? cause.field ?? cause.projectile ?? skillOf(cause);
  return `from ${[thing, cause.unit && nameOf(cause.unit)].filter(Boolean).join(" of ")}`;
}

/**
 * @param {BattleEvent} event
 * @returns {string | undefined} Nothing for an event that only changes the state.
 */
function describe(event) {
  const id = event.unit ?? event.target;
  const who = nameOf(id);
  const status = event.set?.name ?? event.status;
  const notes = [
    event.by === "timeout" && "out of time",
    event.crit && "critical",
    event.absorbed && `${event.absorbed} absorbed`,
    event.cause && describeCause(event.cause),
  ].filter(Boolean);
  const aside = notes.length > 0 ? ` (${notes.join(", ")})` : "";
  const casts = CASTS[event.phase ?? ""];

  switch (event.kind) {
    case "action":
      return `${who} uses ${skillOf(event)}${aside}.`;
    case "cast":
      return casts && `${who} ${casts} ${skillOf(event)}.`;
    case "skip":
      return `${who} cannot act (${status ?? event.restriction ?? event.reason}).`;
    case "end":
      return event.winner === undefined ? "It is a draw." : `${sideOf(event.winner)} wins.`;
    case "damage":
      return `${who} takes ${event.amount}${aside}.`;
    case "heal":
      return `${who} recovers ${event.amount}${aside}.`;
    case "dodge":
      return `${who} dodges${aside}.`;
    case "status_add":
      return id === undefined ? `${status} begins.` : `${who} gains ${status}${aside}.`;
    case "death":
      return `${who} falls.`;
    case "revive":
      return `${who} rises again.`;
    case "limit":
      return "A guard of the rules cut a chain short.";
    default:
      return undefined;
  }
}

/**
 * @param {Unit} unit
 * @param {State} state
 * @returns {HTMLElement}
 */
function showUnit(unit, state) {
  const statuses = state.statuses
    .filter((status) => status.target === unit.id && !status.passive)
    .map(({ name, stacks }) => badge(stacks > 1 ? `${name} ×${stacks}` : name, "quiet"));
  const bar = { max: unit.max_hp, value: unit.hp, low: unit.max_hp * 0.3, optimum: unit.max_hp };

  return make(
    "div",
    { className: unit.hp > 0 ? "unit" : "unit fallen" },
    make("span", { title: unit.owner ?? "" }, make("bdi", {}, nameOf(unit.id)), " ", ...statuses),
    make("span", {}, `${unit.hp} / ${unit.max_hp}`),
    make("meter", { ...bar, ariaLabel: `${unit.name}'s HP` }),
  );
}

/**
 * @param {State} state
 * @returns {HTMLElement}
 */
function showSides(state) {
  const sides = [0, 1].map((side) =>
    make(
      "section",
      { className: "card" },
      make("h2", {}, sideOf(side)),
      ...state.units.filter((unit) => unit.side === side).map((unit) => showUnit(unit, state)),
    ),
  );
  return make("div", { className: "battle" }, ...sides);
}

/**
 * @param {BattleEvent[]} events
 * @returns {HTMLElement[]} A line for each action, and for each thing that happens between two.
 */
function showActions(events) {
  /** @type {{action?: number, words: string[]}[]} */
  const lines = [];
  for (const event of events) {
    const words = describe(event);
    const last = lines.at(-1);
    if (words !== undefined && last?.action !== undefined && last.action === event.action) {
      last.words.push(words);
    } else if (words !== undefined) {
      lines.push({ action: event.action, words: [words] });
    }
  }

  return lines.map(({ words: [first, ...rest] }) =>
    make("div", {}, `${first} `, make("span", { className: "quiet" }, rest.join(" "))),
  );
}

/**
 * @param {Watched} record
 * @returns {HTMLElement}
 */
function showLog({ steps }) {
  const entries = steps.map(({ step, round, events }) =>
    make("li", {}, make("h3", {}, `Round ${round}, step ${step}`), ...showActions(events)),
  );
  return make(
    "section",
    { className: "card" },
    make("h2", {}, "Latest steps"),
    entries.length === 0 && make("p", { className: "quiet" }, "None yet."),
    make("ol", { className: "log", tabIndex: 0 }, ...entries.reverse()),
  );
}

/**
 * @param {Watched} record
 * @returns {Promise<Answer>}
 */
async function catchUp(record) {
  const query = record.seen === undefined ? "" : `?step=${record.seen}`;
  /** @type {Answer} */
  const answer = await call("GET", `battles/${encodeURIComponent(record.battle)}/watch${query}`);
  const fresh = answer.steps.filter(({ step }) => step > (record.seen ?? 0));

  record.steps = [...record.steps, ...fresh].slice(-STEPS_KEPT);
  record.state = answer.state ?? record.state;
  answer.state?.units.forEach((unit) => record.units.set(unit.id, unit));
  record.seen = Math.max(record.steps.at(-1)?.step ?? 0, (record.state?.step ?? 0) - STEPS_KEPT);

  // A battle that has ended has no state any more, so its last blows are applied here.
  for (const { target, hp } of answer.state ? [] : fresh.flatMap((step) => step.events)) {
    const unit = record.state?.units.find(({ id }) => id === target);
    if (unit !== undefined && hp !== undefined) {
      unit.hp = hp;
    }
  }
  return answer;
}

/**
 * @param {string} battle
 * @returns {Promise<Node[]>}
 */
export async function showBattle(battle) {
  watched = watched.battle === battle ? watched : { battle, steps: [], units: new Map() };
  const record = watched;
  if (record.seen === undefined) {
    await catchUp(record);
  }

  const { stage, outcome } = await catchUp(record);
  return [
    make(
      "header",
      {},
      make("h2", {}, stage),
      outcome === undefined
        ? badge(`round ${record.state?.round}`, "good")
        : badge(`ended: ${ENDINGS[outcome] ?? outcome}`, "quiet"),
      make("code", { className: "quiet" }, battle),
      outcome === undefined && buttonsFor({ id: battle, name: stage }, [actions.abort]),
    ),
    record.state ? showSides(record.state) : make("p", {}),
    showLog(record),
  ];
}
