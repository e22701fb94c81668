// The accounts that this browser remembers, and which of them this tab plays.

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

/**
 * Uses the browser's storage, which may be turned off, full or damaged. The game goes on without.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @returns {Account[]} The one played last comes first. */
export function savedAccounts() {
  const stored = withStorage(() => [...JSON.parse(localStorage.getItem(ACCOUNTS_KEY) ?? "[]")]);
  return (stored ?? []).filter(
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
  withStorage(() => localStorage.setItem(ACCOUNTS_KEY, JSON.stringify(accounts)));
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
  return withStorage(() => sessionStorage.getItem(TOKEN_KEY));
}

/** @param {string} [token] Without it, the tab has no account. */
export function setTokenOfTab(token) {
  withStorage(() =>
    token === undefined
      ? sessionStorage.removeItem(TOKEN_KEY)
      : sessionStorage.setItem(TOKEN_KEY, token),
  );
}
