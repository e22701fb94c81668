// The player's friends, requests and blocks, kept up to date.

import { askQuietly, client, onExit, toast } from "../session.js";

/** @import { ListedPlayer } from "../../shared/sdk/types/protocol.js" */

const PAGE_SIZE = 100;
const SCOPES = /** @type {const} */ (["friends", "requests", "requests_sent", "blocked"]);

/** @typedef {typeof SCOPES[number]} Scope */

/** @type {Record<Scope, ListedPlayer[]>} */
export const lists = { friends: [], requests: [], requests_sent: [], blocked: [] };

/**
 * Lists to read at the next poll. Reading one at each push would let others spend the player's
 * rate limit, as when all their friends return after a restart.
 * @type {Set<Scope>}
 */
const outdated = new Set();

/** @param {Scope} scope */
async function refresh(scope) {
  const players = [];
  /** @type {string | undefined} */
  let after;

  outdated.delete(scope);
  do {
    const page = await askQuietly("player_list", { scope, after, limit: PAGE_SIZE });
    if (page === undefined) {
      outdated.add(scope);
      return;
    }
    players.push(...page.players);
    after = page.next;
  } while (after !== undefined);

  lists[scope] = players;
}

export function refreshLists() {
  return Promise.all(SCOPES.map(refresh));
}

/** No push tells what a friend is doing, or that a request was refused. */
export function pollLists() {
  if (lists.friends.some(({ online }) => online)) {
    outdated.add("friends");
  }
  if (lists.requests_sent.length > 0) {
    outdated.add("requests_sent");
  }
  [...outdated].forEach(refresh);
}

/**
 * @param {Scope} scope
 * @param {string} player
 */
export function isListed(scope, player) {
  return lists[scope].some(({ id }) => id === player);
}

export function startLists() {
  client.on("friend_presence", () => outdated.add("friends"));
  client.on("friend_remove_recv", () => outdated.add("friends"));
  client.on("friend_add_recv", ({ from, friends }) => {
    toast(friends ? `${from.name} is now your friend.` : `${from.name} wants to be your friend.`);
    SCOPES.forEach((scope) => outdated.add(scope));
  });
  client.on("approach_end", ({ kind, player }) => {
    if (kind === "friend") {
      lists.requests = lists.requests.filter(({ id }) => id !== player);
      outdated.add("requests");
    }
  });
  onExit(() => SCOPES.forEach((scope) => (lists[scope] = [])));
}
