// Lasting variables as they are shown, and reading them again when one is due to change.

import { rowOf } from "../../shared/catalog.js";
import { html } from "../../shared/dom.js";
import { waitWords } from "../../shared/time.js";
import { askQuietly } from "../session.js";
import { doubtCollection } from "./collection.js";
import { signed, variableName } from "./words.js";

/** @import { Profile, Variable, Variables } from "../../shared/sdk/types/protocol.js" */

const METERS_MAX = 2;
const STARS_MAX = 5;
/** A clock that is ahead of the server's finds a value due for as long as it is ahead. */
const REREAD_MS = 10_000;

/** The soonest refill or reset among the values that have been shown, and among units' values. */
const due = { at: Infinity, ofUnits: Infinity, readAt: 0 };

/**
 * @param {string} id
 * @param {Variable} variable
 */
function watch(id, { next_at = Infinity }) {
  due.at = Math.min(due.at, next_at);
  if (rowOf("variables", id)?.scope === "unit") {
    due.ofUnits = Math.min(due.ofUnits, next_at);
  }
}

/** The server pushes no refill or reset. A new profile has every list read again. */
export function pollVariables() {
  const now = Date.now();
  if (now >= due.at && now >= due.readAt + REREAD_MS) {
    if (now >= due.ofUnits) {
      doubtCollection();
    }
    Object.assign(due, { at: Infinity, ofUnits: Infinity, readAt: now });
    askQuietly("profile_get");
  }
}

/**
 * Such as "+1 in 4 minutes".
 * @param {string} id
 * @param {Variable} variable
 */
function nextWords(id, { next_at }) {
  const { refill_seconds, refill_amount = 1 } = rowOf("variables", id) ?? {};
  const change = refill_seconds === undefined ? "resets" : signed(refill_amount);
  return next_at !== undefined && `${change} in ${waitWords(Math.max(1, next_at - Date.now()))}`;
}

/** @param {Variable} variable */
function valueWords({ value, max, refill_to }) {
  const full = refill_to || max;
  return full === undefined ? `${value}` : `${value}/${full}`;
}

/**
 * @param {string} id
 * @param {Variable} variable
 */
function chip(id, variable) {
  const { value, max = Infinity } = variable;
  const properties = { key: id, title: rowOf("variables", id)?.description };
  watch(id, variable);
  if (/star/.test(id) && value >= 0 && max <= STARS_MAX) {
    const label = { role: "img", "aria-label": `${variableName(id)}: ${value} of ${max}` };
    const earned = html("b", {}, "★".repeat(value));
    return html("span.stars", { ...properties, ...label }, earned, "☆".repeat(max - value));
  }
  const next = nextWords(id, variable);
  const shown = html("b", {}, valueWords(variable));
  return html("span.chip", properties, `${variableName(id)} `, shown, next && ` · ${next}`);
}

/** @param {Variables} variables */
export function variableChips(variables = {}) {
  return Object.entries(variables).map(([id, variable]) => chip(id, variable));
}

/**
 * For the header: the first few that refill, such as stamina.
 * @param {Profile} profile
 */
export function meters({ variables = {} }) {
  const refilling = Object.entries(variables).filter(
    ([id]) => rowOf("variables", id)?.refill_seconds,
  );
  return refilling.slice(0, METERS_MAX).map(([id, variable]) => {
    watch(id, variable);
    return html(
      "span.meter",
      { key: id, title: rowOf("variables", id)?.description },
      html("b", {}, `${valueWords(variable)} ${variableName(id)}`),
      html("small", {}, nextWords(id, variable) || "full"),
    );
  });
}
