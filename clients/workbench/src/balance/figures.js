// Every number of a report, by name. They are found by its shape, so a new one needs no code here.

import { nameOf, wordsOf } from "../../shared/catalog.js";

/** @typedef {{value: number, low?: number, high?: number, isShare: boolean}} Figure */

/** Members that say what was run, or hold other reports. */
const NO_FIGURES = [
  "battles",
  "seed",
  "day",
  "side",
  "histogram",
  "against",
  "difference",
  "sweep",
  "values",
  "wins",
  "losses",
  "draws",
];

export const WIN_RATE = "win rate";

/**
 * What an entry of a report's list is about: "Lancer: Impale".
 * @param {Record<string, any>} entry
 */
export function subjectOf({ unit, skill, status, ...rest }) {
  const others = Object.values(rest).filter((value) => typeof value === "string");
  const names = [
    unit && nameOf("units", unit),
    skill && nameOf("skills", skill),
    status && nameOf("statuses", status),
  ];
  return [...names, ...others].filter(Boolean).join(" · ");
}

/**
 * @param {Record<string, any>} report
 * @param {string} prefix
 * @returns {[string, Figure][]}
 */
function entriesOf(report, prefix) {
  return Object.entries(report).flatMap(([key, value]) => {
    const name = `${prefix}${key === "share" ? "uptime" : wordsOf(key)}`;
    const isShare = /rate$|^share$/.test(key);
    if (
      NO_FIGURES.includes(key) ||
      typeof value === "string" ||
      typeof value === "boolean" ||
      value === null
    ) {
      return [];
    }
    if (Array.isArray(value)) {
      return value.flatMap((entry) =>
        entriesOf(entry, `${entry.side === 1 ? "Enemy " : ""}${subjectOf(entry)}: `),
      );
    }
    if (typeof value === "number" || "value" in value) {
      return [[name, { ...(typeof value === "number" ? { value } : value), isShare }]];
    }
    return entriesOf(value, `${name}: `);
  });
}

/** @param {Record<string, any>} report */
export function figuresOf(report) {
  return new Map(entriesOf(report, ""));
}

/**
 * @param {number} value
 * @param {boolean} isShare
 */
export function shown(value, isShare = false) {
  const digits = isShare || Math.abs(value) >= 10 ? 1 : 2;
  const text = (isShare ? value * 100 : value).toLocaleString("en", {
    maximumFractionDigits: digits,
  });
  return isShare ? `${text}%` : text;
}
