// The party, standing around camp.

import { figure, portraitOf } from "../art/figures.js";
import { scenery } from "../art/scenery.js";
import { button, classNames, html } from "../dom.js";
import { amLeader, ask, client, myId } from "../session.js";

/** @import { Member, Player } from "../../sdk/types/protocol.js" */

/** @param {Player & Partial<Member>} member */
function seat(member) {
  const { id: player, name, level, bot, online = true } = member;
  const leads = client.state.party?.leader === player;
  const role = [leads && "Leader", bot && "Bot", !online && "Offline"].filter(Boolean).join(", ");
  const small = (/** @type {string} */ verb) => ({
    class: "small",
    "aria-label": `${verb} ${name}`,
  });

  return html(
    "li.seat",
    { key: player, class: classNames({ offline: !online, leader: leads }) },
    figure(portraitOf(member)),
    html("bdi", {}, name),
    html("small", {}, role || `Level ${level}`),
    amLeader() &&
      player !== myId() &&
      html(
        "div.actions",
        {},
        !bot && button("Promote", () => ask("party_promote", { player }), small("Promote")),
        button("Remove", () => ask("party_kick", { player }), small("Remove")),
      ),
  );
}

/** @param {Player} me */
export function partyPanel(me) {
  const { party } = client.state;
  const members = party?.members ?? [me];
  const hasRoom = amLeader() && members.length < (party?.max_size ?? Infinity);
  const recruit = () => ask("chat_send", { channel: "recruit", text: "Looking for company!" });

  return html(
    "section.camp",
    { key: "party", "aria-label": "Party" },
    scenery("camp"),
    html(
      "div.heading",
      {},
      html("h2", {}, party ? `Your party · ${members.length}/${party.max_size}` : "On your own"),
      hasRoom && button("Add a bot", () => ask("party_add_bot"), { class: "small" }),
      hasRoom && button("Recruit", recruit, { class: "small" }),
      party && button("Leave party", () => ask("party_leave"), { class: "small" }),
      party && amLeader() && button("Disband", () => ask("party_disband"), { class: "small" }),
    ),
    html("ul.seats", {}, members.map(seat)),
  );
}
