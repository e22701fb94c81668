// One battle, with nothing hidden: its units as they are now, and its latest steps in words.

import { Names } from "../shared/battle/names.js";
import { Narrator } from "../shared/battle/narrator.js";
import { setCatalog } from "../shared/catalog.js";
import { classNames, html } from "../shared/dom.js";
import { applyEvent } from "../shared/sdk/src/index.js";
import { actions, buttonsFor } from "./actions.js";
import { call } from "./api.js";
import { badge } from "./parts.js";

/** @import { Line } from "../shared/battle/narrator.js" */
/** @import { Cast } from "../shared/battle/sentences.js" */
/** @import { Battle, BattleEvent, Unit } from "../shared/sdk/types/protocol.js" */

/**
 * @typedef {{step: number, round: number, events: BattleEvent[]}} Step
 * @typedef {{stage: string, outcome?: string, state?: Battle, steps: Step[]}} Answer
 */

const STEPS_KEPT = 30;

/** @type {Record<string, string | undefined>} A battle's outcome is side 0's. */
const ENDINGS = { victory: "side 0 won", defeat: "side 1 won" };

/** @type {Cast} Of a battle that ended before it was watched, only the events are known. */
const NOBODY = { players: [], seats: [], units: [] };

class Watched {
  /** @type {{step: number, round: number, lines: Line[]}[]} */
  steps = [];
  /** The admin port has no catalog, so names are gathered from what the battle shows. */
  #known = { skills: new Map(), statuses: new Map() };
  #narrator = new Narrator(this);

  /**
   * @param {string} id
   * @param {Battle | undefined} battle
   */
  constructor(id, battle) {
    this.id = id;
    this.battle = battle;
    /** The last step that was told or passed over. */
    this.seen = Math.max(0, (battle?.step ?? 0) - STEPS_KEPT);
    this.names = new Names(this.state.players, undefined, (unit) => `Unit #${unit}`);
  }

  get state() {
    return this.battle ?? NOBODY;
  }

  /** @param {Answer} answer */
  take({ state, steps }) {
    const battle = state ?? this.battle;
    const fresh = steps.filter(({ step }) => step > this.seen);

    // A battle that has ended has no state any more, so its last steps are applied here.
    for (const { step, events } of state ? [] : fresh) {
      if (battle && step > battle.step) {
        events.forEach((event) => applyEvent(battle, event));
      }
    }
    this.battle = battle;
    this.#learnNames(fresh);

    const told = fresh.map(({ step, round, events }) => {
      const lines = events.flatMap((event) => this.#narrator.tell(event) ?? []);
      this.#narrator.interrupt();
      return { step, round, lines: lines.filter(({ kind }) => kind !== "round") };
    });
    this.steps = [...this.steps, ...told].slice(-STEPS_KEPT);
    this.seen = Math.max(this.seen, told.at(-1)?.step ?? 0, (battle?.step ?? 0) - STEPS_KEPT);
  }

  /** @param {Step[]} steps */
  #learnNames(steps) {
    const { skills, statuses } = this.#known;
    for (const { skill, name } of this.state.units.flatMap((unit) => unit.skills)) {
      skills.set(skill, { id: skill, name });
    }
    for (const event of steps.flatMap(({ events }) => events)) {
      if (event.kind === "status_add") {
        statuses.set(event.status, { id: event.status, name: event.set?.name });
      }
    }
    setCatalog({ skills: [...skills.values()], statuses: [...statuses.values()] });
    this.names.learn(this.state.units);
  }
}

/** @type {Watched | undefined} */
let watched;

/**
 * @param {Unit} unit
 * @param {Battle} battle
 * @param {Names} names
 */
function showUnit(unit, battle, names) {
  const statuses = battle.statuses
    .filter((status) => status.target === unit.id && !status.passive)
    .map(({ name, stacks }) => badge(stacks > 1 ? `${name} ×${stacks}` : name, "quiet"));
  const bar = { max: unit.max_hp, value: unit.hp, low: unit.max_hp * 0.3, optimum: unit.max_hp };

  return html(
    unit.hp > 0 ? "div.unit" : "div.unit.fallen",
    {},
    html("span", { title: unit.owner }, html("bdi", {}, names.of(unit.id)), " ", statuses),
    html("span", {}, `${unit.hp} / ${unit.max_hp}`),
    html("meter", { ...bar, "aria-label": `${unit.name}'s HP` }),
  );
}

/**
 * @param {Battle} battle
 * @param {Names} names
 */
function showSides(battle, names) {
  const sides = [0, 1].map((side) => {
    const players = battle.players.filter((player) => player.side === side);
    return html(
      "section.card",
      {},
      html("h2", {}, `Side ${side} (${players.map(({ name }) => name).join(", ") || "monsters"})`),
      battle.units
        .filter((unit) => unit.side === side)
        .map((unit) => showUnit(unit, battle, names)),
    );
  });
  return html("div.battle", {}, sides);
}

/** @param {Watched["steps"]} steps */
function showLog(steps) {
  const entries = steps.map(({ step, round, lines }) =>
    html(
      "li",
      { key: step },
      html("h3", {}, `Round ${round}, step ${step}`),
      lines.map(({ text, indented }) => html("div", { class: classNames({ indented }) }, text)),
    ),
  );
  return html(
    "section.card",
    {},
    html("h2", {}, "Latest steps"),
    entries.length === 0 && html("p.quiet", {}, "None yet."),
    html("ol.log", { tabindex: 0 }, entries.reverse()),
  );
}

/**
 * @param {string} id
 * @returns {Promise<Node[]>}
 */
export async function showBattle(id) {
  const path = `battles/${encodeURIComponent(id)}/watch`;
  /** @type {(query: string) => Promise<Answer>} */
  const read = (query) => call("GET", path + query);
  const record = watched?.id === id ? watched : new Watched(id, (await read("")).state);
  watched = record;

  const answer = await read(`?step=${record.seen}`);
  record.take(answer);

  const { stage, outcome } = answer;
  return [
    html(
      "header",
      {},
      html("h2", {}, stage),
      outcome === undefined
        ? badge(`round ${record.battle?.round}`, "good")
        : badge(`ended: ${ENDINGS[outcome] ?? outcome}`, "quiet"),
      html("code.quiet", {}, id),
      outcome === undefined && buttonsFor({ id, name: stage }, [actions.abort]),
    ),
    record.battle ? showSides(record.battle, record.names) : html("p"),
    showLog(record.steps),
  ];
}
