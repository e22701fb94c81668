// Why a request failed, in a player's words. The server's `message` is written for programmers,
// and names fields and ids.

import { waitWords } from "../shared/time.js";

/** @import { TurnstoneError } from "../shared/sdk/src/index.js" */

/**
 * @typedef {object} Details
 * @property {string} [other] The name of whom it is about, unless that is the player.
 * @property {string} [lacking] What is missing of a price.
 * @property {string} [needs] What a condition or a variable falls short of.
 * @property {string} [wait] How long it lasts.
 */

const UNEXPECTED = "That did not work. Reload the page and try again.";

/** @param {Details} details */
const forAnother = ({ wait }) => (wait ? ` for another ${wait}` : "");
/** @param {Details} details */
const tryLater = ({ wait }) => (wait ? `Try again in ${wait}.` : "Try again later.");

/**
 * By the refusal's reason, with the request or alone; or else by its code with its field, with the request, or alone.
 * @type {Record<string, string | ((details: Details) => string) | undefined>}
 */
const WORDS = {
  approach: (details) => `You asked them only just now. ${tryLater(details)}`,
  blocked: "One of you has blocked the other.",
  blocks_full: "You cannot block any more players. Unblock one first.",
  channel_busy: (details) => `That channel is too busy. ${tryLater(details)}`,
  chat: (details) => `You are chatting too fast. ${tryLater(details)}`,
  condition: ({ other = "You" }) => `${other} cannot enter that stage yet.`,
  deleted: "This account has been deleted.",
  fallen: ({ other }) => `${other ? `${other}'s` : "Your"} whole line-up would start fallen.`,
  friends_full: "Your list of friends is full. Remove one first.",
  full: ({ other }) => `${other ? `${other}'s` : "Your"} collection has no room for that.`,
  kicked: "You were removed from that party, and need an invitation to return.",
  left_ranked: (details) => `${details.other ?? "You"} left a ranked battle. ${tryLater(details)}`,
  lineup: "A line-up needs a hero, and has room for only so many.",
  muted: (details) => `You are muted${forAnother(details)}.`,
  owned: "You have that already.",
  party_too_large: "A party is too large for that.",
  price: ({ other, lacking }) => `${other ? `${other} needs` : "You need"} another ${lacking}.`,
  report: (details) => `You have made many reports. ${tryLater(details)}`,
  turned_off: "This game has turned that off.",
  variable: ({ other = "You", needs }) => `${other} cannot pay for that. ${needs}`,
  words: "That has a word which this game does not allow.",
  requests_full: "That player has too many requests waiting.",
  transferred: "This account has moved to another device.",

  "condition exchange_make": "That is not open to you now.",
  "bad_request name": "Choose a name of 1 to 24 visible characters.",
  "bad_request text": "A message is one line of 1 to 500 characters.",

  "already_in_party party_invite_send": "That player is already in a party.",
  "bad_credentials transfer": "That code is mistyped, has been used, or is no longer the newest.",
  "disconnected login": "The server cannot be reached.",
  "disconnected transfer": "The server cannot be reached. Try the same code again, in this browser.",
  "forbidden battle_watch": "That battle is closed to spectators.",
  "forbidden login": "This server takes no guests.",
  "forbidden replay_get": "Only its players may watch that battle.",
  "in_battle replay_get": "That battle is not over yet.",
  "not_found battle_watch": "That battle is over.",
  "not_found replay_get": "That replay is no longer kept.",

  already_in_party: "You are already in a party.",
  bad_credentials: "The server no longer knows this account.",
  banned: (details) => `This account is banned${forAnother(details)}.`,
  disconnected: "The connection was lost before the server answered.",
  forbidden: "That is not allowed.",
  illegal_skill: "That skill cannot be used now.",
  illegal_target: "That skill cannot be aimed there.",
  in_battle: ({ other }) => (other ? `${other} is in a battle.` : "Not while a battle goes on."),
  no_invite: "That offer is no longer open.",
  not_found: "That is no longer there.",
  not_in_battle: "That battle is over.",
  not_in_party: "You are not in a party.",
  not_leader: "Only a party's leader can do that.",
  not_your_unit: "That unit is not yours to command now.",
  party_full: "The party is full.",
  player_offline: ({ other = "That player" }) => `${other} is offline.`,
  rate_limited: (details) => `That is too much at once. ${tryLater(details)}`,
  stale_prompt: "Too late: that turn is over.",
  stale_tables: "The game has just been updated. Look at the price again.",
  timeout: "The server did not answer. Try again.",
  unavailable: "The server cannot do that just now. Try again shortly.",
};

/**
 * @param {string} request Its type.
 * @param {TurnstoneError} error
 * @param {Details} details What only the caller can put into words.
 */
export function refusalWords(request, { code, field, reason, retry_after_ms }, details = {}) {
  const reasons = [`${reason} ${request}`, `${reason}`];
  const keys = [...reasons, `${code} ${field}`, `${code} ${request}`, code];
  const words = keys.map((key) => WORDS[key]).find(Boolean) ?? UNEXPECTED;
  const wait = retry_after_ms === undefined ? undefined : waitWords(retry_after_ms);
  return typeof words === "string" ? words : words({ ...details, wait });
}
