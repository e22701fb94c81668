// Why a request failed, in a player's words. The server's `message` is written for programmers,
// and names fields and ids.

/** @import { TurnstoneError } from "../sdk/src/index.js" */

const UNEXPECTED = "That did not work. Reload the page and try again.";

/**
 * By "code field", or else by code. `null` is for codes whose messages already speak to players,
 * and say more than these could: who is fighting, or how long a ban lasts.
 * @type {Record<string, string | null | undefined>}
 */
const WORDS = {
  "bad_request name": "Choose a name of 1 to 24 characters, with something to see in it.",
  "bad_request text": "A message is one line of at most 500 characters.",
  "bad_request units": "Your line-up needs a hero, and has no room for more.",
  "forbidden units": "Your line-up needs a hero, and has no room for more.",
  bad_credentials: "The server no longer knows this account.",
  disconnected: "The connection was lost before the server answered.",
  illegal_skill: "That skill cannot be used now.",
  illegal_target: "That skill cannot be aimed there.",
  no_invite: "That offer is no longer open.",
  not_found: "That is no longer there.",
  not_your_unit: "That unit is not yours to command now.",
  stale_prompt: "Too late: that turn is over.",
  timeout: "The server did not answer. Try again.",
  already_in_party: null,
  banned: null,
  forbidden: null,
  in_battle: null,
  not_in_battle: null,
  not_in_party: null,
  not_leader: null,
  party_full: null,
  player_offline: null,
  rate_limited: null,
  unavailable: null,
};

/** @param {TurnstoneError} error */
export function refusalWords({ code, field, message }) {
  const words = WORDS[`${code} ${field}`] ?? WORDS[code];
  return words === null ? message : (words ?? UNEXPECTED);
}
