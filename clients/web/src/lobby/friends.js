// Friends, requests and blocks.

import { html } from "../../shared/dom.js";
import { lists } from "./lists.js";
import { personRow } from "./person.js";

/** @import { ListedPlayer } from "../../shared/sdk/types/protocol.js" */

/**
 * @param {string} title
 * @param {ListedPlayer[]} players
 * @param {(player: ListedPlayer) => HTMLElement} row
 */
function panel(title, players, row) {
  return html(
    "section.panel",
    { key: title },
    html("h2", {}, title),
    players.length > 0
      ? html("ul", {}, players.map(row))
      : html("p.empty", {}, "None yet. Ask somebody in town."),
  );
}

export function friendsSection() {
  const { requests, friends, requests_sent: asked, blocked } = lists;
  return [
    requests.length > 0 &&
      panel("Requests", requests, (player) => personRow(player, ["Accept", "Refuse"])),
    panel("Friends", friends, (player) => personRow(player, player.online ? undefined : [])),
    asked.length > 0 && panel("Asked", asked, (player) => personRow(player, ["Withdraw request"])),
    blocked.length > 0 && panel("Blocked", blocked, (player) => personRow(player)),
  ];
}
