// Invitations and challenges, shown one at a time, oldest first; and word of the player's own.

import { portrait, portraitOf } from "../shared/art/figures.js";
import { button, byId, html, render } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { challengeWords } from "./lobby/stages.js";
import { ask, client, session, toast } from "./session.js";

/** @import { Player } from "../shared/sdk/types/protocol.js" */

/** @typedef {{kind: "invite" | "challenge", from: Player, stage?: string, size?: number, timer: number}} Offer */

/** @type {Map<string, Offer>} */
const offers = new Map();

/** @param {string} key */
function withdraw(key) {
  clearTimeout(offers.get(key)?.timer);
  offers.delete(key);
  redraw();
}

/**
 * @param {Offer["kind"]} kind
 * @param {Omit<Offer, "kind" | "timer"> & {expires_in_ms: number}} message
 */
function receive(kind, { from, stage, size, expires_in_ms }) {
  const key = `${kind} ${from.id}`;
  clearTimeout(offers.get(key)?.timer);
  offers.set(key, {
    kind,
    from,
    stage,
    size,
    timer: setTimeout(() => withdraw(key), expires_in_ms),
  });
}

export function startOffers() {
  client.on("party_invite_recv", (invite) => receive("invite", invite));
  client.on("challenge_recv", (challenge) => receive("challenge", challenge));
  client.on("approach_end", ({ kind, player }) => withdraw(`${kind} ${player}`));
  client.on("party_sync", ({ party }) =>
    offers.forEach(
      ({ kind }, key) => kind === "invite" && party.members.length > 1 && withdraw(key),
    ),
  );
  // Whatever ends during an outage goes unheard.
  client.on("status", () => offers.forEach((_, key) => withdraw(key)));

  client.on("party_accept_recv", ({ from }) => toast(`${from.name} joined your party.`));
  for (const type of /** @type {const} */ (["party_decline_recv", "challenge_decline_recv"])) {
    client.on(type, ({ from, reason }) =>
      toast(`${from.name} ${reason === "expired" ? "did not answer" : "declined"}.`),
    );
  }
  client.on("party_disband", ({ reason }) => {
    if (reason !== "left") {
      toast(reason === "kicked" ? "You were removed from the party." : "The party was disbanded.");
    }
  });
}

/** @param {Offer} offer */
function offerWords({ kind, stage = "", size = 1 }) {
  const company = size > 1 ? `, with a party of ${size}` : "";
  return kind === "invite"
    ? "invites you to a party."
    : `challenges you: ${challengeWords(stage)}${company}.`;
}

export function drawOffer() {
  const [first] = offers;
  if (first === undefined) {
    render(byId("offer"));
    return;
  }

  const [key, offer] = first;
  const { kind, from } = offer;
  const { content } = session;
  const player = from.id;
  // A refused acceptance leaves the offer open, as when it must wait for a battle's end.
  const accept = async () => {
    const accepted = await (kind === "invite"
      ? ask("party_accept_send", { player })
      : ask("challenge_accept_send", { player, content }));
    if (accepted) {
      withdraw(key);
    }
  };
  const decline = async () => {
    await ask(kind === "invite" ? "party_decline_send" : "challenge_decline_send", { player });
    withdraw(key);
  };

  render(
    byId("offer"),
    html(
      "div.offer.panel",
      { key, role: "group", "aria-label": "Invitation" },
      portrait(portraitOf(from)),
      html(
        "p",
        {},
        html("bdi.speaker", {}, from.name),
        ` ${offerWords(offer)}`,
        offers.size > 1 && html("small", {}, `${offers.size - 1} more waiting`),
      ),
      html(
        "div.actions",
        {},
        button("Accept", accept, { class: "primary" }),
        button("Decline", decline),
      ),
    ),
  );
}
