// Figures as a person reads them.

/** @type {[string, number][]} */
const TIME_UNITS = [
  ["d", 86400000],
  ["h", 3600000],
  ["min", 60000],
];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/**
 * @param {number} milliseconds
 * @returns {string}
 */
export function duration(milliseconds) {
  const [name, size] = TIME_UNITS.find(([, unit]) => milliseconds >= 2 * unit) ?? ["s", 1000];
  return `${Math.floor(Math.max(milliseconds, 0) / size)} ${name}`;
}

/**
 * @param {number} count
 * @returns {string}
 */
export function bytes(count) {
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(count / 1024 ** power).toFixed(1)} ${BYTE_UNITS[power]}`;
}
