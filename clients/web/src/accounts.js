// The accounts that this browser remembers, and which of them this tab plays.

import { store, storedJson, storedText } from "../shared/storage.js";

/**
 * All but the token and the name may be absent.
 * @typedef {object} Account
 * @property {string} token
 * @property {string} name
 * @property {string} [id]
 * @property {string} [portrait]
 * @property {number} [level]
 * @property {number} [gold]
 * @property {number} [playedAt]
 * @property {boolean} [hasLeftWorld] Whether the player has turned world chat off.
 */

const ACCOUNTS_KEY = "turnstone.accounts";
const TOKEN_KEY = "turnstone.token";
const TRANSFER_KEY = "turnstone.transfer";

/** @returns {Account[]} The one played last comes first. */
export function savedAccounts() {
  const stored = storedJson("localStorage", ACCOUNTS_KEY);
  return (Array.isArray(stored) ? stored : []).filter(
    (account) => typeof account?.token === "string" && typeof account.name === "string",
  );
}

/** @param {string | undefined} token */
export function savedAccount(token) {
  return savedAccounts().find((account) => account.token === token);
}

/**
 * @param {string | undefined} token
 * @param {Partial<Account>[]} replacements
 */
function replaceAccount(token, ...replacements) {
  const accounts = [...replacements, ...savedAccounts().filter((other) => other.token !== token)];
  store("localStorage", ACCOUNTS_KEY, JSON.stringify(accounts));
}

/**
 * Adds an account, or changes what is known of it.
 * @param {string | undefined} token
 * @param {Partial<Account>} facts
 */
export function saveAccount(token, facts) {
  replaceAccount(token, { ...savedAccount(token), ...facts, token });
}

/** @param {string | undefined} token */
export function forgetAccount(token) {
  replaceAccount(token);
}

export function tokenOfTab() {
  return storedText("sessionStorage", TOKEN_KEY);
}

/** @param {string} [token] Without it, the tab has no account. */
export function setTokenOfTab(token) {
  store("sessionStorage", TOKEN_KEY, token);
}

/**
 * Lets this browser use a code again if the reply was lost, even after a reload. Where storage is
 * off there is none, and the SDK's own serves.
 */
export function transferKey() {
  if (storedText("localStorage", TRANSFER_KEY) === undefined) {
    store("localStorage", TRANSFER_KEY, crypto.getRandomValues(new Uint32Array(4)).join());
  }
  return storedText("localStorage", TRANSFER_KEY);
}
