// What players keep, in words: instances, prices, and why something is locked.

import { assetWords, nameOf, rowOf } from "../../shared/catalog.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

/** @type {Record<string, string | undefined>} */
const RELATIONS = { ">": "above", "<": "below", "<=": "at most", "!=": "other than" };

/** @type {Partial<Record<Protocol.RefusalReason, string>>} */
const LOCKS = {
  full: "There is no room for more",
  owned: "You have that already",
  lineup: "Your line-up could not do without it",
};

/**
 * Its nickname, or else its kind's name.
 * @param {Protocol.Instance} instance
 */
export function titleOf({ name, unit, item = "" }) {
  return name ?? (unit === undefined ? nameOf("items", item) : nameOf("units", unit));
}

/** @param {number} amount */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/** @param {string} asset Gold, experience, an item or a unit. */
function assetName(asset) {
  return (rowOf("items", asset) ?? rowOf("units", asset))?.name ?? asset;
}

/** @param {Protocol.AssetCount} amount */
export function countWords({ asset, count }) {
  return `${count} ${asset === "gold" || asset === "exp" ? "" : "× "}${assetName(asset)}`;
}

/** @param {Protocol.VariableAmounts} amounts By id or by key. */
export function spendWords(amounts = {}) {
  return Object.entries(amounts).map(([key, count]) => `${count} ${variableName(key)}`);
}

/** @param {string} key */
export function variableName(key) {
  return nameOf("variables", key.split(":")[0]);
}

/** @param {Protocol.Need} need */
function subjectOf({ kind, id = "", of }) {
  if (kind !== "variable") {
    return kind === "level" ? "Level" : assetName(id);
  }
  const stage = of && rowOf("variables", id)?.scope === "stage" && rowOf("stages", of);
  return variableName(id) + (of === "*" ? " in all" : stage ? ` at ${stage.name}` : "");
}

/**
 * Such as "Stars in all: 3 of 6".
 * @param {Protocol.Need[]} needs
 */
export function needWords(needs = []) {
  const phrases = needs.map((need) => {
    const { must, value, has } = need;
    const aim = must === ">=" ? " of" : `, must be ${RELATIONS[must] ?? "exactly"}`;
    return `${subjectOf(need)}: ${has}${aim} ${value}`;
  });
  return phrases.join(" · ");
}

/** @param {Protocol.Lock} lock */
export function lockWords({ reason, lacking, needs }) {
  if (lacking !== undefined) {
    return `You need another ${assetWords(lacking).join(" and ")}`;
  }
  return needWords(needs) || (reason && LOCKS[reason]) || "Not open to you now";
}
