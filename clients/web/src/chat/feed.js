// Every channel in one feed.

import { FEED_LINES_MAX, appendLines, button, byId, html } from "../../shared/dom.js";
import { showPerson } from "../lobby/person.js";
import { ask, client, myId, onExit, toast } from "../session.js";
import { whisperTo } from "./box.js";
import { countIfUnseen } from "./drawer.js";

/** @import { ChatRecv, Player } from "../../shared/sdk/types/protocol.js" */
/** @import { Child } from "../../shared/dom.js" */

const CHANNEL_NAMES = {
  world: "World",
  zone: "Nearby",
  party: "Party",
  recruit: "Recruit",
  private: "Whisper",
};

/** @type {HTMLElement[]} Heard since the last frame. */
let undrawn = [];
/** @type {Map<string, HTMLElement>} The Join button of each open recruit notice, by its sender. */
const notices = new Map();
/** @type {HTMLElement[]} Those of the notices that have closed since the last frame. */
let closedNotices = [];

/** @param {Player} player */
function nameOf(player) {
  const name = html("bdi", {}, player.name);
  return player.id === myId()
    ? html("span.speaker", {}, name)
    : html("button.speaker", { onclick: () => showPerson(player) }, name);
}

/**
 * @param {keyof CHANNEL_NAMES} channel
 * @param {Child} speaker
 * @param {string} text
 * @param {Child} [action]
 */
function addLine(channel, speaker, text, action) {
  const label = html(`span.channel.${channel}`, {}, CHANNEL_NAMES[channel]);
  const line = html("p", {}, label, speaker, " ", html("bdi", {}, text), " ", action);
  undrawn = [...undrawn, line].slice(-FEED_LINES_MAX);
}

/** @param {string} player */
function closeNotice(player) {
  const join = notices.get(player);
  if (join !== undefined) {
    closedNotices.push(join);
    notices.delete(player);
  }
}

/** @param {ChatRecv} notice */
function openNotice({ from, size, max_size }) {
  const join = button(
    `Join ${size}/${max_size}`,
    () => ask("party_join_send", { player: from.id }),
    {
      class: "small",
    },
  );
  closeNotice(from.id);
  notices.set(from.id, join);
  return join;
}

/** @param {ChatRecv} message */
function hear(message) {
  const { channel, from, text, recipient } = message;
  if (from.id === myId()) {
    addLine(channel, recipient ? ["to ", nameOf(recipient)] : nameOf(from), text);
  } else if (channel === "private") {
    addLine(
      channel,
      nameOf(from),
      text,
      button("Reply", () => whisperTo(from), { class: "small" }),
    );
    if (countIfUnseen()) {
      toast(`${from.name} whispers to you.`);
    }
  } else {
    addLine(channel, nameOf(from), text, channel === "recruit" && openNotice(message));
  }
}

export function startChatFeed() {
  client.on("chat_recv", hear);
  client.on("party_chat", ({ from, text }) => {
    addLine("party", nameOf(from), text);
    if (from.id !== myId()) {
      countIfUnseen();
    }
  });
  client.on("approach_end", ({ kind, player }) => kind === "recruit" && closeNotice(player));
  // Whatever closes during an outage goes unheard.
  client.on("status", () => notices.forEach((_, player) => closeNotice(player)));
  onExit(() => {
    undrawn = [];
    byId("chat").replaceChildren();
  });
}

export function drawChatFeed() {
  appendLines(byId("chat"), ...undrawn);
  closedNotices.forEach((join) => join.replaceWith(html("span.chip", {}, "Closed")));
  undrawn = [];
  closedNotices = [];
}
