// The browser's storage, which may be turned off, full or damaged. The game goes on without it.

/** @typedef {"localStorage" | "sessionStorage"} Area By name, since even looking at one may throw. */

/**
 * @param {Area} area
 * @param {string} key
 */
export function storedText(area, key) {
  try {
    return window[area].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @returns {any} Nothing if it is missing, or is not JSON.
 */
export function storedJson(area, key) {
  try {
    return JSON.parse(storedText(area, key) ?? "");
  } catch {
    return undefined;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {string} [text] Without it, the key is removed.
 */
export function store(area, key, text) {
  try {
    if (text === undefined) {
      window[area].removeItem(key);
    } else {
      window[area].setItem(key, text);
    }
  } catch {
    // It is only not remembered.
  }
}
