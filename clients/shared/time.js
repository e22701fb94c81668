// Times as a player reads them.

const SECOND_MS = 1000;

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/**
 * A wait, rounded up: "45 seconds", "3 minutes".
 * @param {number} ms
 */
export function waitWords(ms) {
  const [unit, size] = UNITS.find(([, each]) => ms > 2 * each) ?? ["second", SECOND_MS];
  const count = Math.ceil(ms / size);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/** @param {number} unixMs */
export function momentWords(unixMs) {
  return new Date(unixMs).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/**
 * The time of day for today, and otherwise the date.
 * @param {number} unixMs
 */
export function dayWords(unixMs) {
  const moment = new Date(unixMs);
  const isToday = moment.toDateString() === new Date().toDateString();
  return moment.toLocaleString([], isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}
