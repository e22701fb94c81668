// One battle, with nothing hidden: its units as they are now, and its latest steps in words.
import { call } from "./api.js";
import { badge, make } from "./dom.js";

/**
 * @typedef {{id: number, name: string, side: number, owner?: string, alive: boolean, hp: number,
 *   max_hp: number}} Unit
 * @typedef {{step: number, round: number, units: Unit[],
 *   statuses: {name: string, target?: number, passive?: boolean, stacks: number}[]}} State
 * @typedef {{kind: string, unit?: number, target?: number, skill?: string, status?: string,
 *   by?: string, amount?: number, crit?: boolean, hp?: number}} BattleEvent
 * @typedef {{step: number, round: number, events: BattleEvent[]}} Step
 * @typedef {{stage: string, outcome?: string, state?: State, steps: Step[]}} Answer
 * @typedef {{battle: string, state?: State, seen?: number, steps: Step[]}} Watched
 */

const STEPS_KEPT = 30;

/** @type {Watched} */
let watched = { battle: "", steps: [] };

/**
 * @param {BattleEvent} event
 * @param {Unit[]} units
 * @returns {string | undefined} Nothing for an event that only changes the state.
 */
function describe(event, units) {
  const id = event.kind === "action" ? event.unit : event.target;
  const who = units.find((unit) => unit.id === id)?.name ?? `Unit ${id}`;

  switch (event.kind) {
    case "action":
      return `${who} uses ${event.skill}${event.by === "timeout" ? " (out of time)" : ""}.`;
    case "damage":
      return `${who} takes ${event.amount}${event.crit ? " (critical)" : ""}.`;
    case "heal":
      return `${who} recovers ${event.amount}.`;
    case "dodge":
      return `${who} dodges.`;
    case "status_add":
      return id === undefined ? `${event.status} begins.` : `${who} gains ${event.status}.`;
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
    make("span", {}, `${unit.name} `, make("code", { className: "quiet" }, unit.owner ?? "")),
    make("span", {}, `${unit.hp} / ${unit.max_hp}`),
    make("meter", { ...bar, ariaLabel: `${unit.name}'s HP` }),
    make("div", { className: "statuses" }, ...statuses),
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
      make("h2", {}, `Side ${side}`),
      ...state.units.filter((unit) => unit.side === side).map((unit) => showUnit(unit, state)),
    ),
  );
  return make("div", { className: "battle" }, ...sides);
}

/**
 * @param {Step[]} steps
 * @param {Unit[]} units
 * @returns {HTMLElement}
 */
function showLog(steps, units) {
  const entries = steps.map(({ step, round, events }) =>
    make(
      "li",
      {},
      make("div", { className: "quiet" }, `Round ${round}, step ${step}`),
      events.flatMap((event) => describe(event, units) ?? []).join(" "),
    ),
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
  const record = watched.battle === battle ? watched : { battle, steps: [] };
  watched = record;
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
        : badge(`ended: ${outcome}`, "quiet"),
      make("code", { className: "quiet" }, battle),
    ),
    record.state ? showSides(record.state) : make("p", {}),
    showLog(record.steps, record.state?.units ?? []),
  ];
}
