// Where the player writes. Only the player ever changes its channel, so that words meant for a few
// never go to everyone.

import { button, byId, html, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { saveAccount, savedAccount } from "../accounts.js";
import { amLeader, ask, askQuietly, client, myId, onExit, toast } from "../session.js";
import { openChat } from "./drawer.js";

/** @import { Channel, Player } from "../../shared/sdk/types/protocol.js" */

/** @typedef {{channel: Channel | "party", confidant?: Player}} Audience */

/** @type {Audience} */
let audience = { channel: "world" };
let hasLeftWorld = false;

const textBox = () => /** @type {HTMLInputElement} */ (byId("chat-text"));

/**
 * Each channel, with why it cannot be used now.
 * @returns {Record<Audience["channel"], {label: string, obstacle?: string | false}>}
 */
function channels() {
  const { confidant } = audience;
  return {
    world: { label: "World", obstacle: hasLeftWorld && "World chat is off" },
    zone: { label: "Nearby" },
    party: { label: "Party", obstacle: client.state.party === null && "You are in no party" },
    recruit: { label: "Recruit", obstacle: !amLeader() && "Only the leader recruits" },
    private: { label: `To ${confidant?.name}`, obstacle: !confidant && "Choose a player" },
  };
}

/** @param {Player} confidant */
export function whisperTo(confidant) {
  audience = { channel: "private", confidant };
  openChat();
  textBox().focus();
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  const [text, sender, addressed] = [textBox().value, myId(), audience];
  const { channel, confidant } = addressed;
  const { obstacle } = channels()[channel];
  if (obstacle) {
    toast(`${obstacle}. Choose another channel.`);
  }
  if (obstacle || text.trim() === "") {
    return;
  }

  textBox().value = "";
  const player = channel === "private" ? confidant?.id : undefined;
  const sent = await (channel === "party"
    ? ask("party_chat", { text })
    : ask("chat_send", { channel, text, player }));
  if (sent !== undefined || myId() !== sender) {
    return;
  }

  if (audience === addressed && textBox().value === "") {
    textBox().value = text;
  } else {
    toast(`Not sent: ${text}`);
  }
}

async function toggleWorld() {
  const on = hasLeftWorld;
  if (await ask("chat_listen", { channel: "world", on })) {
    hasLeftWorld = !on;
    saveAccount(client.token, { hasLeftWorld });
  }
}

export function startChatBox() {
  byId("chat-form").onsubmit = send;
  client.on("status", ({ status }) => {
    hasLeftWorld ||= status === "online" && savedAccount(client.token)?.hasLeftWorld === true;
    if (status === "online" && hasLeftWorld) {
      askQuietly("chat_listen", { channel: "world", on: false });
    }
  });
  onExit(() => {
    audience = { channel: "world" };
    hasLeftWorld = false;
    render(byId("chat-form"));
  });
}

export function worldSwitch() {
  return button(`World: ${hasLeftWorld ? "off" : "on"}`, toggleWorld, {
    key: "world",
    class: "small quiet",
    role: "switch",
    "aria-label": "World chat",
    "aria-checked": !hasLeftWorld,
  });
}

export function drawChatBox() {
  const offered = Object.entries(channels()).filter(
    ([channel, { obstacle }]) => !obstacle || channel === audience.channel,
  );
  const select = () => /** @type {HTMLSelectElement} */ (byId("chat-channel"));
  const onchange = () => {
    audience = { ...audience, channel: /** @type {Channel} */ (select().value) };
    redraw();
  };

  render(
    byId("chat-form"),
    html(
      "select",
      { id: "chat-channel", class: audience.channel, "aria-label": "Channel", onchange },
      offered.map(([value, { label }]) => html("option", { key: value, value }, label)),
    ),
    html("input", {
      id: "chat-text",
      "aria-label": "Message",
      placeholder: channels()[audience.channel].obstacle || "Say something",
      autocomplete: "off",
      enterkeyhint: "send",
    }),
    html("button.button.small", { "data-repeats": true }, "Send"),
  );
  if (select().value !== audience.channel) {
    select().value = audience.channel;
  }
}
