// What a battle or an exchange has done to the player's collection and variables.

import { portrait } from "../../shared/art/figures.js";
import { nameOf, rowOf } from "../../shared/catalog.js";
import { html } from "../../shared/dom.js";
import { valueWords } from "../../shared/battle/inspection.js";
import { ownedUnit } from "./collection.js";
import { signed, titleOf, variableName } from "./words.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

/** @typedef {{instance: Protocol.Instance, isNew: boolean, facts: string[]}} News */

/** @param {Protocol.Instance} instance */
export function newsOfMade(instance) {
  const rolled = Object.entries(instance.stats ?? {}).map(
    ([id, value]) => `${nameOf("stats", id)} ${valueWords(id, value)}`,
  );
  const level = instance.level === undefined ? [] : [`Level ${instance.level}`];
  return { instance, isNew: true, facts: [...level, ...rolled] };
}

/**
 * @param {Protocol.Instance | undefined} before
 * @param {Protocol.Instance} after
 */
export function growthWords(before, { exp = 0, level = 1 }) {
  if (before === undefined) {
    return [`Level ${level}`];
  }
  const gained = exp - (before.exp ?? 0);
  return [
    ...(gained > 0 ? [`+${gained} exp`] : []),
    ...(level > (before.level ?? level) ? [`Level ${level}!`] : []),
  ];
}

/** @param {string} key */
function holderOf(key) {
  const [id, holder] = key.split(":");
  return rowOf("variables", id)?.scope === "unit" ? holder : undefined;
}

/**
 * Such as "+2 Stars".
 * @param {Protocol.Rewards} rewards
 * @param {string} [unit] Without it, those that are no unit's.
 */
export function movedWords({ variables = {} }, unit) {
  return Object.entries(variables)
    .filter(([key, amount]) => amount !== 0 && holderOf(key) === unit)
    .map(([key, amount]) => `${signed(amount)} ${variableName(key)}`);
}

/**
 * Call it before the collection has learnt of these rewards.
 * @param {Protocol.Rewards} rewards
 * @returns {News[]}
 */
export function newsOf(rewards) {
  const { made = [], changed = [], variables = {} } = rewards;
  const touched = new Set([
    ...changed.map(({ id }) => id),
    ...Object.keys(variables).map(holderOf),
  ]);
  const grown = [...touched].flatMap((id) => {
    const before = id === undefined ? undefined : ownedUnit(id);
    const instance = changed.find((unit) => unit.id === id) ?? before;
    const facts = instance ? [...growthWords(before, instance), ...movedWords(rewards, id)] : [];
    return instance && facts.length > 0 ? [{ instance, isNew: false, facts }] : [];
  });
  return [...made.map(newsOfMade), ...grown];
}

/** @param {News[]} news */
export function newsList(news) {
  const entries = news.map(({ instance, isNew, facts }) =>
    html(
      "li",
      { key: instance.id, class: isNew && "new" },
      instance.unit && portrait(instance.unit),
      html(
        "div",
        {},
        html("b", {}, isNew && "New: ", html("bdi", {}, titleOf(instance))),
        html("small", {}, facts.join(" · ")),
      ),
    ),
  );
  return entries.length > 0 && html("ul.news", { key: "news" }, entries);
}
