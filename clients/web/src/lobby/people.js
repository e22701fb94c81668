// Who is around, friends, and what can be done with each.

import { portrait, portraitOf } from "../art/figures.js";
import { whisperTo } from "../chat.js";
import { button, byId, classNames, html, render } from "../dom.js";
import { amLeader, ask, askQuietly, client, myId, redraw, toast } from "../session.js";

/** @import { ListedPlayer, PlayerListRequest } from "../../sdk/types/protocol.js" */

/** @typedef {PlayerListRequest["scope"]} Scope */

const PAGE_SIZE = 100;
const POLL_MS = 2000;

/** @type {Record<Scope, ListedPlayer[]>} */
const lists = { zone: [], friends: [], requests: [], requests_sent: [], blocked: [] };

const SCOPES = /** @type {Scope[]} */ (Object.keys(lists));

/**
 * Lists to read at the next poll. Reading one at each push would let others spend the player's
 * rate limit, as when all their friends return after a restart.
 * @type {Set<Scope>}
 */
const outdated = new Set();

/** The row whose further actions are shown. */
let opened = "";

/**
 * A zone may hold thousands, so only its first page is shown.
 * @param {Scope} scope
 */
async function refresh(scope) {
  const players = [];
  /** @type {string | undefined} */
  let after;

  do {
    const page = await askQuietly("player_list", { scope, after, limit: PAGE_SIZE });
    if (page === undefined) {
      return;
    }
    players.push(...page.players.filter(({ id }) => id !== myId()));
    after = page.next;
  } while (after !== undefined && scope !== "zone");

  lists[scope] = players;
  redraw();
}

export function refreshPeople() {
  SCOPES.forEach(refresh);
}

export function startPeople() {
  setInterval(() => {
    if (client.status === "online" && !document.hidden && !byId("lobby").hidden) {
      outdated.add("zone");
      if (lists.friends.some(({ online }) => online)) {
        outdated.add("friends");
      }
      outdated.forEach(refresh);
      outdated.clear();
    }
  }, POLL_MS);

  client.on("friend_presence", () => outdated.add("friends"));
  client.on("friend_remove_recv", () => outdated.add("friends"));
  client.on("friend_add_recv", ({ from, friends }) => {
    toast(friends ? `${from.name} is now your friend.` : `${from.name} wants to be your friend.`);
    SCOPES.forEach((scope) => outdated.add(scope));
  });
}

export function friendRequestCount() {
  return lists.requests.length;
}

/**
 * The buttons for a player, the likeliest first.
 * @param {ListedPlayer} listed
 * @param {Scope} scope
 */
function actionsFor(listed, scope) {
  const { id: player, name, online, battle } = listed;
  const isFriend = lists.friends.some(({ id }) => id === player);
  const isBlocked = lists.blocked.some(({ id }) => id === player);
  const isMate = client.state.party?.members.some(({ id }) => id === player);
  const isFree = online && amLeader() && battle === undefined && !isMate;

  /**
   * @param {string} label
   * @param {() => Promise<unknown> | void} act
   * @param {string} [confirmation]
   */
  const action = (label, act, confirmation) => {
    const onclick = async () => {
      if ((await act()) && confirmation) {
        toast(confirmation);
      }
      refreshPeople();
    };
    return button(label, onclick, { class: "small", "aria-label": `${label} ${name}` });
  };

  if (isBlocked) {
    return [action("Unblock", () => ask("player_block", { player, on: false }))];
  }
  if (scope === "requests_sent") {
    return [action("Withdraw", () => ask("friend_remove", { player }))];
  }
  const isAsking = scope === "requests";
  return [
    isAsking && action("Accept", () => ask("friend_add", { player })),
    isAsking && action("Refuse", () => ask("friend_remove", { player })),
    isFree &&
      !listed.in_party &&
      action("Invite", () => ask("party_invite_send", { player }), `Invited ${name}.`),
    battle !== undefined && action("Watch", () => ask("battle_watch", { battle })),
    online && action("Whisper", () => whisperTo(listed)),
    isFree && action("Challenge", () => ask("challenge_send", { player }), `Challenged ${name}.`),
    !isFriend &&
      !isAsking &&
      action("Befriend", () => ask("friend_add", { player }), `Asked ${name}.`),
    isFriend && action("Unfriend", () => ask("friend_remove", { player })),
    action("Block", () => ask("player_block", { player, on: true })),
  ].filter((made) => made !== false);
}

/**
 * @param {ListedPlayer} player
 * @param {Scope} scope
 */
function personRow(player, scope) {
  const key = `${scope} ${player.id}`;
  const [first, ...others] = actionsFor(player, scope);
  const doing = player.battle ? "Fighting" : player.in_party && "In a party";
  const toggle = () => {
    opened = opened === key ? "" : key;
    redraw();
  };

  return html(
    "li.person",
    { key, class: classNames({ offline: !player.online }) },
    portrait(portraitOf(player)),
    html(
      "div.who",
      {},
      html("bdi", {}, player.name),
      html("small", {}, `Level ${player.level} · ${player.online ? doing || "Online" : "Offline"}`),
    ),
    first,
    others.length > 0 &&
      button("···", toggle, {
        class: "small quiet",
        "aria-label": `More for ${player.name}`,
        "aria-expanded": opened === key,
      }),
    opened === key && html("div.actions", {}, others),
  );
}

/**
 * @param {Scope} scope
 * @param {string} title
 * @param {string} whenEmpty
 */
function list(scope, title, whenEmpty) {
  const rows = lists[scope].map((player) => personRow(player, scope));
  return [
    html("h2", {}, title),
    rows.length > 0 ? html("ul.people", {}, rows) : html("p.empty", {}, whenEmpty),
  ];
}

export function drawAround() {
  const whenEmpty = "Nobody else is here. Open this page in another tab, or add a bot.";
  render(byId("around"), list("zone", "Around you", whenEmpty));
}

export function friendsSection() {
  return [
    lists.requests.length > 0 && html("section.panel", {}, list("requests", "Requests", "")),
    html("section.panel", {}, list("friends", "Friends", "None yet. Ask somebody around you.")),
    lists.requests_sent.length > 0 && html("section.panel", {}, list("requests_sent", "Asked", "")),
    lists.blocked.length > 0 && html("section.panel", {}, list("blocked", "Blocked", "")),
  ];
}
