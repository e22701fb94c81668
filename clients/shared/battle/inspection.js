// All that is known of a unit, or of the battle around it, in words that need no hovering.

import { icon, skillIcon } from "../art/icons.js";
import { nameOf, rowOf, tagName, translated, wordsOf } from "../catalog.js";
import { button, classNames, html } from "../dom.js";
import { redraw } from "../frames.js";
import { RESTRICTIONS } from "./sentences.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/**
 * Opens the panel on something, or with nothing closes it.
 * @param {View} view
 * @param {View["inspected"]} subject
 */
export function inspect(view, subject) {
  view.inspected = subject;
  redraw();
}

/**
 * What a skill does at the level that the unit has it. An opponent's levels are not known.
 * @param {Protocol.Unit} unit
 * @param {string} skill
 */
export function skillText(unit, skill) {
  const { description, descriptions } = rowOf("skills", skill) ?? {};
  const own = unit.skills.find((each) => each.skill === skill);
  if (descriptions === undefined || own === undefined) {
    return description;
  }
  return own.level ? descriptions[own.level - 1] : `At level 1: ${description}`;
}

/** @param {Protocol.Values} values */
export function valueChips(values) {
  return Object.entries(values).map(([id, value]) => {
    const name = rowOf("stats", id)?.name ?? nameOf("resources", id);
    return html("span.chip", { key: id }, `${name} `, html("b", {}, valueWords(id, value)));
  });
}

/**
 * @param {string} id A stat's or a resource's.
 * @param {number} value
 */
export function valueWords(id, value) {
  const hundredths = Math.round(value * 100);
  return rowOf("stats", id)?.percent ? `${hundredths}%` : `${hundredths / 100}`;
}

/** @param {Protocol.Unit["piles"]} piles */
export function pileChips(piles) {
  return Object.entries(piles ?? {}).map(([pile, count]) =>
    html("span.chip.pile", { key: `pile ${pile}` }, `${wordsOf(pile)} `, html("b", {}, count)),
  );
}

/** @param {Protocol.HeldStatus} status */
export function statusBadge(status) {
  return html(
    "span.badge",
    { key: status.id, title: translated("statuses", status.status, status.name) },
    icon(status.status, ...status.tags),
    status.stacks > 1 ? `×${status.stacks}` : status.duration || "",
  );
}

/**
 * @param {Node} picture
 * @param {(string | false | 0 | undefined)[]} facts The first is its name.
 * @param {string | undefined} description
 */
function entry(picture, [name, ...facts], description) {
  return html(
    "li",
    {},
    picture,
    html(
      "div",
      {},
      html("b", {}, name),
      facts.map((fact) => fact && ` · ${fact}`).filter(Boolean),
      html("small", {}, description),
    ),
  );
}

/**
 * @param {View} view
 * @param {Protocol.HeldStatus} status
 */
function statusEntry(view, status) {
  const { name, stacks, duration, holder, side } = status;
  const facts = [
    name,
    stacks > 1 && `×${stacks}`,
    duration && `${duration} left`,
    holder === "side" && (side === view.side ? "the near side" : "the far side"),
  ];
  const description = rowOf("statuses", status.status)?.description;
  return entry(icon(status.status, ...status.tags), facts, description);
}

/**
 * What the unit has shown that it will do, if anything.
 * @param {View} view
 * @param {Protocol.Unit} unit
 */
export function intentWords(view, { alive, intent }) {
  if (!alive || !intent) {
    return [];
  }
  const whom = intent.target === undefined ? "" : ` on ${view.names.of(intent.target)}`;
  return [`will use ${nameOf("skills", intent.skill)}${whom}`];
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 */
function unitDetails(view, unit) {
  const states = [
    unit.casting && `is casting ${nameOf("skills", unit.casting)}`,
    ...intentWords(view, unit),
    ...unit.restrictions.map((each) => RESTRICTIONS[each] ?? wordsOf(each)),
  ].filter(Boolean);
  const skills = unit.skills.map(({ skill, instance, name, level = 1 }) => {
    const wait = unit.cooldowns?.find((each) => each.skill === skill && each.instance === instance);
    const facts = [name, level > 1 && `level ${level}`, wait && `ready in ${wait.cooldown}`];
    return entry(skillIcon(skill), facts, skillText(unit, skill));
  });
  const tags = rowOf("units", unit.unit)?.tags ?? [];

  return [
    html(
      "p",
      {},
      translated("units", unit.unit, unit.name),
      `, level ${unit.level} · ${unit.hp} of ${unit.max_hp} HP`,
      tags.length > 0 && ` · ${tags.map(tagName).join(", ")}`,
    ),
    states.length > 0 && html("p.states", {}, `It ${states.join(", ")}.`),
    html(
      "ul.statuses",
      { key: "statuses" },
      view.statusesOf(unit).map((status) => statusEntry(view, status)),
    ),
    html("div.actions", { key: "values" }, valueChips(unit.values), pileChips(unit.piles)),
    html("ul", { key: "skills" }, skills),
  ];
}

/** @param {View} view */
export function inspection(view) {
  const { inspected } = view;
  const unit = inspected === "battle" ? undefined : view.unit(inspected);
  if (unit === undefined && inspected !== "battle") {
    view.inspected = undefined;
    return undefined;
  }

  const shared = view.sharedStatuses.map((status) => statusEntry(view, status));
  return html(
    "section.panel.inspection",
    { class: classNames({ "of-foe": unit && unit.side !== view.side }), "data-local": true },
    html(
      "div.heading",
      {},
      html("h2", {}, unit ? view.names.of(unit.id) : "In this battle"),
      button("Close", () => inspect(view, undefined), { class: "small" }),
    ),
    unit ? unitDetails(view, unit) : html("ul", {}, shared),
  );
}
