// Invitations and challenges, shown one at a time, oldest first; and word of the player's own.

import { portrait, portraitOf } from "./art/figures.js";
import { button, byId, html, render } from "./dom.js";
import { ask, client, nameOf, redraw, toast } from "./session.js";

/** @import { Player } from "../sdk/types/protocol.js" */

/** @typedef {{kind: "party" | "challenge", from: Player, text: string, timer: number}} Offer */

/** @type {Map<string, Offer>} */
const offers = new Map();

/** @param {string} key */
function withdraw(key) {
  clearTimeout(offers.get(key)?.timer);
  offers.delete(key);
  redraw();
}

/**
 * A renewed offer keeps its place in the line.
 * @param {Offer["kind"]} kind
 * @param {{from: Player, expires_in_ms: number}} message
 * @param {string} text
 */
function receive(kind, { from, expires_in_ms }, text) {
  const key = `${kind} ${from.id}`;
  clearTimeout(offers.get(key)?.timer);
  offers.set(key, { kind, from, text, timer: setTimeout(() => withdraw(key), expires_in_ms) });
}

export function startOffers() {
  client.on("party_invite_recv", (invite) => receive("party", invite, "invites you to a party."));
  client.on("challenge_recv", (challenge) => {
    const company = challenge.size > 1 ? `, with a party of ${challenge.size}` : "";
    receive(
      "challenge",
      challenge,
      `challenges you: ${nameOf("stages", challenge.stage)}${company}.`,
    );
  });
  client.on("party_sync", () =>
    offers.forEach(({ kind }, key) => kind === "party" && withdraw(key)),
  );
  client.on(
    "status",
    ({ status }) => status === "closed" && offers.forEach((_, key) => withdraw(key)),
  );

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

export function drawOffer() {
  const [first] = offers;
  if (first === undefined) {
    render(byId("offer"));
    return;
  }

  const [key, { kind, from, text }] = first;
  const answer = (/** @type {"accept" | "decline"} */ verdict) => () => {
    withdraw(key);
    ask(`${kind}_${verdict}_send`, { player: from.id });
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
        ` ${text}`,
        offers.size > 1 && html("small", {}, `${offers.size - 1} more waiting`),
      ),
      html(
        "div.actions",
        {},
        button("Accept", answer("accept"), { class: "primary" }),
        button("Decline", answer("decline")),
      ),
    ),
  );
}
