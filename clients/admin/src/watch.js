// One battle, with nothing hidden: its units as they are now, and its latest steps in words.
import { actions, buttonsFor } from "./actions.js";
import { call } from "./api.js";
import { badge, make } from "./dom.js";

/**
 * @typedef {{id: number, name: string, side: number, owner?: string, hp: number, max_hp: number,
 *   skills: {skill: string, name: string}[]}} Unit
 * @typedef {{step: number, round: number, units: Unit[], players: {id: string, name: string}[],
 *   statuses: {name: string, target?: number, passive?: boolean, stacks: number}[]}} State
 * @typedef {{kind: string, action?: number, unit?: number, target?: number, skill?: string,
 *   status?: string, by?: string, amount?: number, absorbed?: number, crit?: boolean, hp?: number,
 *   set?: {name?: string}}} BattleEvent
 * @typedef {{step: number, round: number, events: BattleEvent[]}} Step
 * @typedef {{stage: string, outcome?: string, state?: State, steps: Step[]}} Answer
 * @typedef {{battle: string, state?: State, seen?: number, steps: Step[]}} Watched
 */

const STEPS_KEPT = 30;

/** @type {Watched} */
let watched = { battle: "", steps: [] };

/**
 * @param {Unit} unit
 * @param {State | undefined} state
 * @returns {string}
 */
function nameOf(unit, state) {
  const owner = state?.players.find(({ id }) => id === unit.owner);
  return owner === undefined ? unit.name : `${owner.name}'s ${unit.name}`;
}

/**
 * @param {BattleEvent} event
 * @param {State | undefined} state
 * @returns {string | undefined} Nothing for an event that only changes the state.
 */
function describe(event, state) {
  const id = event.kind === "action" ? event.unit : event.target;
  const unit = state?.units.find((each) => each.id === id);
  const who = unit === undefined ? `Unit ${id}` : nameOf(unit, state);
  const skill = unit?.skills.find((each) => each.skill === event.skill)?.name ?? event.skill;
  const status = event.set?.name ?? event.status;
  const notes = [
    event.by === "timeout" && "out of time",
    event.crit && "critical",
    event.absorbed && `${event.absorbed} absorbed`,
    event.kind === "damage" && event.status,
  ].filter(Boolean);
  const aside = notes.length > 0 ? ` (${notes.join(", ")})` : "";

  switch (event.kind) {
    case "action":
      return `${who} uses ${skill}${aside}.`;
    case "damage":
      return `${who} takes ${event.amount}${aside}.`;
    case "heal":
      return `${who} recovers ${event.amount}.`;
    case "dodge":
      return `${who} dodges.`;
    case "status_add":
      return id === undefined ? `${status} begins.` : `${who} gains ${status}.`;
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
    make(
      "span",
      { title: unit.owner ?? "" },
      make("bdi", {}, nameOf(unit, state)),
      " ",
      ...statuses,
    ),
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
      make("h2", {}, `Side ${side}`),
      ...state.units.filter((unit) => unit.side === side).map((unit) => showUnit(unit, state)),
    ),
  );
  return make("div", { className: "battle" }, ...sides);
}

/**
 * @param {BattleEvent[]} events
 * @param {State | undefined} state
 * @returns {HTMLElement[]} A line for each action, and one for what happens between two.
 */
function showActions(events, state) {
  /** @type {{action?: number, words: string[]}[]} */
  const lines = [];
  for (const event of events) {
    const words = describe(event, state);
    const last = lines.at(-1);
    if (words !== undefined && last !== undefined && last.action === event.action) {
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
function showLog({ steps, state }) {
  const entries = steps.map(({ step, round, events }) =>
    make("li", {}, make("h3", {}, `Round ${round}, step ${step}`), ...showActions(events, state)),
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
      outcome === undefined && buttonsFor({ id: battle, name: stage }, [actions.abort]),
    ),
    record.state ? showSides(record.state) : make("p", {}),
    showLog(record),
  ];
}
