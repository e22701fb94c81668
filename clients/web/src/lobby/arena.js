// Queues against other players, with the player's ratings.

import { catalog } from "../../shared/catalog.js";
import { button, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { waitWords } from "../../shared/time.js";
import { ask, askQuietly, client, onExit, session, toast } from "../session.js";
import { card, leadersButton } from "./stages.js";

/** @import { MatchSync, Queue, QueueRow } from "../../shared/sdk/types/protocol.js" */

const WAIT_TICK_MS = 1000;

/** @type {Record<NonNullable<MatchSync["reason"]>, string>} */
const ENDINGS = {
  cancelled: "The search was called off.",
  in_battle: "The search ended: a battle began.",
  offline: "The search ended: a connection was lost.",
  party_changed: "The search ended: your party changed.",
  unavailable: "The search ended: the match could not start.",
};

/** @type {{queues: Queue[], readAt: number}} */
let standing = { queues: [], readAt: 0 };
/** @type {{queue: string, words: string} | undefined} It stays for a player who looked away. */
let ending;
let waitTimer = 0;

export async function refreshQueues() {
  const reply = await askQuietly("queue_list");
  if (reply !== undefined) {
    standing = { queues: reply.queues, readAt: Date.now() };
  }
}

export function startArena() {
  client.on("battle_end_sync", refreshQueues);
  client.on("rating_sync", refreshQueues);
  client.on("tables_sync", refreshQueues);
  client.on("battle_start_sync", () => (ending = undefined));
  client.on("match_sync", ({ queue, state, reason = "unavailable" }) => {
    ending = state === "left" ? { queue, words: ENDINGS[reason] } : undefined;
    if (ending !== undefined) {
      toast(ending.words);
    }
  });
  onExit(() => {
    standing = { queues: [], readAt: 0 };
    ending = undefined;
  });
}

/**
 * @param {QueueRow} queue
 * @param {number} waitMs Until the player may join it.
 */
function queueButton({ id, name }, waitMs) {
  const { content } = session;
  if (client.state.queue === id) {
    return button("Searching… Cancel", () => ask("match_leave"), { class: "searching" });
  }

  const properties = leadersButton(`Find a match: ${name}`);
  properties["data-unavailable"] ||= waitMs > 0;
  return button("Find a match", () => ask("match_join", { queue: id, content }), properties);
}

/**
 * The player's rating in a queue, the button that joins it, and perhaps why they are not in it.
 * @param {QueueRow} queue
 */
export function queueEntry(queue) {
  const { rating, wait_ms = 0 } = standing.queues.find(({ id }) => id === queue.id) ?? {};
  const waitMs = standing.readAt + wait_ms - Date.now();
  if (waitMs > 0) {
    clearTimeout(waitTimer);
    waitTimer = setTimeout(redraw, WAIT_TICK_MS);
  }

  const note =
    waitMs > 0
      ? `You left a ranked battle. You can search again in ${waitWords(waitMs)}.`
      : ending?.queue === queue.id && ending.words;
  return { rating, join: queueButton(queue, waitMs), note };
}

/** @param {QueueRow} queue */
function queueCard(queue) {
  const { rating, join, note } = queueEntry(queue);
  const rank = rating === undefined ? "Ranked" : `Rating ${rating}`;
  const chips = [`${queue.seats} v ${queue.seats}`, ...(queue.ranked ? [rank] : [])];
  return card(queue, queue.stage, chips, join, note);
}

export function arenaSection() {
  const { queues = [] } = catalog;
  return [
    queues.length > 0 && html("h2", {}, "Arena"),
    html("ul.cards", { key: "queues" }, queues.map(queueCard)),
  ];
}
