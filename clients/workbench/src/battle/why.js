// Why a step went as it did: a hit's pipeline, a unit's stats, triggers, effects and the AI.

import { pileChips, valueChips } from "../../shared/battle/inspection.js";
import { nameOf, rowOf, wordsOf } from "../../shared/catalog.js";
import { html } from "../../shared/dom.js";
import { action, complaint, pressable } from "../controls.js";
import { Answer } from "../game.js";
import { question } from "./bout.js";
import { asked, storyOf } from "./log.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { BoutView } from "./bout.js" */

/**
 * The accounts of workbench/stepping/account.h.
 * @typedef {{reason?: string, formula?: string, rolls?: {value: number, sides: number}[]}} Reason
 * @typedef {{source?: string, target?: string}} Between
 * @typedef {Reason & Between & {row: string, does: string, value: number, formulas?: Record<string, string>}} Stage
 * @typedef {Reason & {trigger: string, holder?: string, when: string, on: string, fired: boolean}} Trigger
 * @typedef {Reason & Between & {effect: string}} Idle
 * @typedef {Reason & {rule?: string, subject?: string, target?: string, value?: number}} Option
 * @typedef {{unit?: string, does: string, considered: Option[], chosen: Option[]}} Choice
 * @typedef {{hit: number, stage?: Stage, trigger?: Trigger, idle?: Idle, choice?: Choice}} Note
 * @typedef {{status: string, kind: string, value: number}} Modifier
 * @typedef {{stat: string, value: number, base?: number, modifiers: Modifier[]}} Stat
 * @typedef {{notes: Note[], units: {id: number, name: string, stats: Stat[]}[]}} Reasons
 * @typedef {(name: string | undefined) => string} Namer
 */

/** @type {Answer<Reasons>} */
const reasons = new Answer("reasons");
/** @type {string | undefined} The entry that is unfolded. */
let opened;

/** @param {number} value */
function rounded(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

/** @param {Reason} reason */
function evidence({ formula, rolls = [] }) {
  return [
    formula && html("code", {}, formula),
    ...rolls.map(({ value, sides }) =>
      html("small.roll", {}, `rolled ${value} of 0 to ${sides - 1}`),
    ),
  ];
}

/**
 * @param {string} key
 * @param {Child} summary
 * @param {Child} details
 */
function foldable(key, summary, details) {
  const toggle = () => (opened = opened === key ? undefined : key);
  return html(
    "li",
    { key },
    pressable(".fold", toggle, { "aria-expanded": opened === key }, summary),
    opened === key && html("div.unfolded", {}, details),
  );
}

/**
 * @param {Stage[]} stages
 * @param {Namer} who
 */
function pipeline(stages, who) {
  const most = Math.max(...stages.map(({ value }) => value), 1);
  const rows = stages.map((stage, at) => {
    const { row, does, value, formulas = {} } = stage;
    const isIdle = does === "gives" && value === stages[at - 1]?.value;
    const isCut = ["deals", "heals"].includes(does) && value < stages[at - 1]?.value;
    return html(
      isIdle ? "li.idle" : "li",
      {},
      html("span", {}, wordsOf(row), does !== "gives" && html("em", {}, ` ${does}`)),
      html("span.bar", { vars: { share: Math.max(0, value) / most } }),
      html("b", {}, rounded(value)),
      html(
        "div",
        {},
        Object.values(formulas).map((formula) => html("code", {}, formula)),
        evidence(stage),
        isCut && html("small", {}, "This is how much the target’s HP really changed."),
      ),
    );
  });
  const verb = stages.at(-1)?.does === "heals" ? "heals" : "hits";
  return [
    html("h2", {}, `${who(stages[0].source)} ${verb} ${who(stages[0].target)}`),
    html("ol.pipeline", { key: "pipeline" }, rows),
  ];
}

/** @param {Stat} account */
function statEntry({ stat, value, base = 0, modifiers }) {
  const shown = (/** @type {number} */ amount, isShare = rowOf("stats", stat)?.percent) =>
    isShare ? `${rounded(amount * 100)}%` : rounded(amount);
  const parts = modifiers.map(({ status, kind, value: amount }) => {
    const sign = amount >= 0 ? "+" : "";
    const adds = kind === "percent" ? shown(amount, true) : shown(amount);
    const words = ["percent", "flat", "base"].includes(kind)
      ? `${sign}${adds}`
      : `${kind} ${rounded(amount)}`;
    return html("p", {}, html("b", {}, words), ` from ${nameOf("statuses", status)}`);
  });
  return foldable(
    stat,
    [
      html("span", {}, nameOf("stats", stat)),
      html(modifiers.length > 0 ? "b.modified" : "b", {}, shown(value)),
    ],
    [html("p", {}, html("b", {}, shown(base)), " as its base"), ...parts],
  );
}

/**
 * @param {Option} option
 * @param {Namer} who
 */
function optionWords({ rule, subject, target }, who) {
  const what = subject ? nameOf("skills", subject) : rule && wordsOf(rule);
  return [what, target && who(target)].filter(Boolean).join(" on ");
}

/**
 * @param {Note} note
 * @param {string} key
 * @param {Namer} who
 */
function noteEntry({ trigger, idle, choice }, key, who) {
  const summary = (/** @type {string} */ words, /** @type {string} */ state, look = "") => [
    html("span", {}, words),
    html(`span.state${look}`, {}, state),
  ];
  if (trigger) {
    const { fired, when, on, reason } = trigger;
    return foldable(
      key,
      summary(
        `${wordsOf(trigger.trigger)} (${who(trigger.holder)})`,
        fired ? "fired" : "did not fire",
        fired ? ".good" : ".warn",
      ),
      [html("p", {}, `Asked ${when} ${wordsOf(on)}: ${reason}.`), ...evidence(trigger)],
    );
  }
  if (idle) {
    const words = `${wordsOf(idle.effect)}${idle.target ? ` on ${who(idle.target)}` : ""}`;
    return foldable(key, summary(words, "did nothing", ".warn"), [
      html("p", {}, `Because ${idle.reason}.`),
      ...evidence(idle),
    ]);
  }
  if (choice === undefined) {
    return undefined;
  }
  const taken = choice.chosen.map((option) => optionWords(option, who)).join(", ") || "nothing";
  const options = choice.considered.map((option) =>
    html(
      "p",
      {},
      html("b", {}, optionWords(option, who)),
      `: ${option.reason ?? `weight ${option.value}`} `,
      evidence(option),
    ),
  );
  return foldable(key, summary(`${who(choice.unit)} ${choice.does} ${taken}`, "AI"), options);
}

/**
 * What the side in view sees of a unit: its HP, resources, piles, hand, statuses and cooldowns.
 * @param {BoutView} view
 * @param {number} id
 */
function holdings(view, id) {
  const unit = view.unit(id);
  if (unit === undefined) {
    return undefined;
  }
  const resources = Object.entries(unit.values).filter(([name]) => rowOf("resources", name));
  const lists = {
    Hand: unit.skills.filter(({ pile }) => pile === "hand").map(({ name }) => name),
    Statuses: view
      .statusesOf(unit)
      .map(({ name, stacks }) => (stacks > 1 ? `${name} ×${stacks}` : name)),
    Cooldowns: (unit.cooldowns ?? []).map(
      ({ skill, cooldown }) => `${nameOf("skills", skill)} ${cooldown}`,
    ),
  };
  return html(
    "div.holdings",
    { key: "holdings" },
    html(
      "div.actions",
      {},
      html("span.chip", {}, "HP ", html("b", {}, `${unit.hp} of ${unit.max_hp}`)),
      valueChips(Object.fromEntries(resources)),
      pileChips(unit.piles),
    ),
    Object.entries(lists).map(
      ([title, names]) =>
        names.length > 0 && html("p", {}, html("b", {}, `${title}: `), names.join(", ")),
    ),
  );
}

/**
 * @param {BoutView} view
 * @param {Reasons} found
 */
function statsPanel(view, { units }) {
  const unit = units.find(({ id }) => id === view.inspected);
  return (
    unit && [
      html(
        "div.heading",
        {},
        html("h2", {}, view.names.of(unit.id)),
        action("Close", () => (view.inspected = undefined)),
      ),
      holdings(view, unit.id),
      html("ul.folds", { key: "stats" }, unit.stats.map(statEntry)),
    ]
  );
}

/** @param {BoutView} view */
export function whyPanel(view) {
  const hint = html(
    "p.empty",
    {},
    "Click a hit in the log for its pipeline, or a unit for its stats.",
  );
  const { step, side, actions } = view;
  const moment = view.inspected ? { step, side, actions } : { step };
  const found =
    view.isAtRest || view.inspected ? reasons.to({ ...question(), ...moment }) : undefined;
  if (found === undefined || !reasons.isFresh) {
    return [html("h2", {}, "Why"), complaint(reasons.error) ?? hint];
  }

  /** @type {Namer} */
  const who = (name) => {
    const { names } = storyOf(view);
    const id = found.units.find((unit) => unit.name === name)?.id;
    return names.seen.some((unit) => unit.id === id) ? names.of(id) : (name ?? "the battle");
  };
  const stages = found.notes.flatMap(({ hit, stage }) => (hit === asked.hit && stage) || []);
  const entries = [...found.notes.entries()]
    .filter(([, { hit, trigger }]) => stages.length === 0 || !trigger || hit === asked.hit)
    .sort(([, one], [, other]) => Number("choice" in one) - Number("choice" in other))
    .flatMap(([at, note]) => noteEntry(note, `${step} ${at}`, who) ?? []);
  return (
    statsPanel(view, found) ?? [
      ...(stages.length > 0 ? pipeline(stages, who) : [html("h2", {}, "Why"), hint]),
      entries.length > 0 && html("h2", { key: "step" }, "Triggers, effects and the AI"),
      html("ul.folds", { key: "notes" }, entries),
    ]
  );
}
