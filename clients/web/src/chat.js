// Every channel in one feed.

import { appendLine, button, byId, html, render } from "./dom.js";
import { amLeader, ask, client, myId, redraw } from "./session.js";

/** @import { Channel, Player } from "../sdk/types/protocol.js" */

/** @type {Channel | "party"} */
let channel = "world";
/** @type {Player | undefined} */
let confidant;

/** @param {Player} player */
export function whisperTo(player) {
  confidant = player;
  channel = "private";
  byId("chat-text").focus();
  redraw();
}

/**
 * @param {string} heardOn
 * @param {Player} from
 * @param {string} text
 * @param {HTMLElement | false} action
 */
function addLine(heardOn, from, text, action = false) {
  const label = html(`span.channel.${heardOn}`, {}, heardOn);
  const words = [html("bdi.speaker", {}, from.name), " ", html("bdi", {}, text)];
  appendLine(byId("chat"), html("p", {}, label, words, " ", action));
}

export function startChat() {
  client.on("party_chat", ({ from, text }) => addLine("party", from, text));
  client.on("chat_recv", ({ channel: heardOn, from, text, size, max_size }) => {
    const join = () => ask("party_join_send", { player: from.id });
    const actions = {
      world: undefined,
      zone: undefined,
      recruit: button(`Join ${size}/${max_size}`, join, { class: "small" }),
      private: button("Reply", () => whisperTo(from), { class: "small" }),
    };
    addLine(heardOn, from, text, from.id !== myId() && actions[heardOn]);
  });

  byId("chat-form").onsubmit = async (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (byId("chat-text"));
    const text = input.value;
    const player = channel === "private" ? confidant?.id : undefined;

    input.value = "";
    const sent = await (channel === "party"
      ? ask("party_chat", { text })
      : ask("chat_send", { channel, text, player }));
    if (sent === undefined) {
      input.value ||= text;
    }
  };
}

export function drawChat() {
  const channels = Object.entries({
    world: "World",
    zone: "Nearby",
    party: client.state.party !== null && "Party",
    recruit: amLeader() && "Recruit",
    private: confidant !== undefined && `To ${confidant.name}`,
  }).filter(([, label]) => label);
  const select = () => /** @type {HTMLSelectElement} */ (byId("chat-channel"));
  const onchange = () => (channel = /** @type {Channel} */ (select().value));

  render(
    byId("chat-form"),
    html(
      "select",
      { id: "chat-channel", "aria-label": "Channel", onchange },
      channels.map(([value, label]) => html("option", { key: value, value }, label)),
    ),
    html("input", {
      id: "chat-text",
      "aria-label": "Message",
      placeholder: "Say something",
      autocomplete: "off",
      enterkeyhint: "send",
      required: true,
    }),
  );

  // Words meant for a few never go to the world because their channel has closed.
  const input = /** @type {HTMLInputElement} */ (byId("chat-text"));
  if (input.value === "" && !channels.some(([value]) => value === channel)) {
    channel = "world";
  }
  if (select().value !== channel) {
    select().value = channel;
  }
}
