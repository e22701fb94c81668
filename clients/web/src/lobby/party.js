// The party, standing around camp.

import { figure, portraitOf } from "../../shared/art/figures.js";
import { scenery } from "../../shared/art/scenery.js";
import { confirmed } from "../../shared/confirm.js";
import { button, classNames, html } from "../../shared/dom.js";
import { amLeader, ask, client, myId, toast } from "../session.js";
import { focusTownSearch } from "./town.js";

/** @import { Member, Party, Player } from "../../shared/sdk/types/protocol.js" */

/**
 * A button that asks first, unless there is no question.
 * @param {string} verb
 * @param {string | false} question
 * @param {() => unknown} act
 * @param {string} [label] For a screen reader.
 */
function carefulButton(verb, question, act, label) {
  const onclick = async () => (!question || (await confirmed(question, verb))) && act();
  return button(verb, onclick, { class: "small", "aria-label": label });
}

/** @param {Player & Partial<Member>} member */
function leadersActions({ id: player, name, bot }) {
  const promote = () => ask("party_promote", { player });
  const remove = () => ask("party_kick", { player });
  return html(
    "div.actions",
    {},
    !bot &&
      carefulButton(
        "Promote",
        `Make ${name} the leader in your place?`,
        promote,
        `Promote ${name}`,
      ),
    carefulButton("Remove", !bot && `Remove ${name} from the party?`, remove, `Remove ${name}`),
  );
}

/**
 * @param {Player & Partial<Member>} member
 * @param {Party | null} party
 */
function seat(member, party) {
  const { id, name, level, bot, online = true } = member;
  const leads = party?.leader === id;
  const role = [leads && "Leader", bot && "Bot", !online && "Offline"].filter(Boolean).join(", ");

  return html(
    "li.seat",
    { key: id, class: classNames({ offline: !online, leader: leads }) },
    figure(portraitOf(member)),
    html("bdi", {}, name),
    html("small", {}, role || `Level ${level}`),
    amLeader() && id !== myId() && leadersActions(member),
  );
}

async function recruit() {
  if (await ask("chat_send", { channel: "recruit", text: "Looking for company!" })) {
    toast("Everyone has been asked to join you.");
  }
}

/** @param {Party} party */
function exits({ members }) {
  const hasPeople = members.some(({ id, bot }) => !bot && id !== myId());
  return [
    carefulButton("Leave party", hasPeople && "Leave the party?", () => ask("party_leave")),
    hasPeople &&
      amLeader() &&
      carefulButton("Disband", "Disband the party for everyone?", () => ask("party_disband")),
  ];
}

/**
 * A party of one is shown as none, since it changes nothing.
 * @param {Player} me
 */
export function partyPanel(me) {
  const members = client.state.party?.members ?? [me];
  const party = members.length > 1 ? client.state.party : null;
  const canGrow = amLeader() && members.length < (party?.max_size ?? Infinity);
  const growing = { class: "small", "data-unavailable": !canGrow };

  return html(
    "section.camp",
    { key: "party", "aria-label": "Party" },
    scenery("camp"),
    html(
      "div.heading",
      {},
      html("h2", {}, party ? `Your party · ${members.length}/${party.max_size}` : "On your own"),
      party && exits(party),
      button("Find players", focusTownSearch, { class: "small" }),
      amLeader() && button("Recruit", recruit, growing),
      amLeader() && button("Add a bot", () => ask("party_add_bot"), growing),
    ),
    html(
      "ul.seats",
      {},
      members.map((member) => seat(member, party)),
    ),
  );
}
