// Over the field: the order of turns, the countdown, who is away, and what the battle shares.

import { portrait } from "../art/figures.js";
import { icon } from "../art/icons.js";
import { button, classNames, html } from "../dom.js";
import { client, myId, redraw } from "../session.js";
import { gainsOf } from "./endings.js";
import { inspect, valueChips } from "./inspection.js";
import { isAnswered } from "./orders.js";

/** @import { Presence } from "../../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

const ORDER_SHOWN_MAX = 16;
const URGENT_S = 5;

/** @type {Record<Presence, string>} What is said of a player. */
export const PRESENCES = {
  playing: "is back",
  auto: "is on auto",
  idle: "is idle",
  offline: "is offline",
  gone: "has left",
};

/** @returns {number | undefined} */
export function secondsLeft() {
  const { prompt, deadline } = client.state;
  return prompt === null || client.status !== "online"
    ? undefined
    : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
}

/** @param {View} view */
function orderStrip(view) {
  const entries = view.order.slice(0, ORDER_SHOWN_MAX).map((unit, at) => {
    const name = view.names.of(unit.id);
    const flags = {
      foe: unit.side !== view.side,
      mine: view.isMine(unit),
      acting: view.state.mode === "rounds" ? unit.id === view.actor : at === 0,
    };
    return html(
      "li",
      { key: view.state.mode === "timeline" ? undefined : unit.id, class: classNames(flags) },
      html(
        "button",
        { title: name, "aria-label": name, tabindex: -1, onclick: () => inspect(view, unit.id) },
        portrait(unit.unit),
        html("b", { "aria-hidden": true }, view.names.partsOf(unit.id).number),
      ),
    );
  });
  return html("ol.order", { key: "order", "aria-label": "Turn order" }, entries);
}

/** @type {{prompt?: object, usedMs: number}} How much of its bank the open prompt has taken. */
let drained = { usedMs: 0 };

/** The bank drains only while the player has a unit without a command. */
function bankLeft() {
  const { prompt, deadline } = client.state;
  if (prompt?.bank_ms === undefined) {
    return undefined;
  }

  if (prompt.units.some((asked) => !isAnswered(asked))) {
    drained = { prompt, usedMs: Date.now() - (deadline - prompt.time_left_ms) };
  }
  const leftMs = prompt.bank_ms - (drained.prompt === prompt ? drained.usedMs : 0);
  const seconds = Math.max(0, Math.ceil(leftMs / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function clocks() {
  const seconds = secondsLeft();
  const whole = Math.ceil((client.state.prompt?.time_left_ms ?? 0) / 1000);
  const bank = bankLeft();
  if (seconds === undefined) {
    return undefined;
  }

  return html(
    "div.clocks",
    { key: "clocks" },
    html(
      "div.countdown",
      {
        role: "timer",
        "aria-label": "Seconds left",
        class: classNames({ urgent: seconds <= URGENT_S }),
        vars: { share: seconds / (whole || 1) },
      },
      seconds,
    ),
    bank && html("span.chip.bank", { role: "timer" }, "Bank ", html("b", {}, bank)),
  );
}

/**
 * The other people whom the AI stands in for.
 * @param {View} view
 */
function absentees({ state, role }) {
  return (role === "replay" ? [] : state.players).map(
    ({ id, name, bot, presence = "playing" }) =>
      !bot &&
      id !== myId() &&
      presence !== "playing" &&
      html("span.chip.absent", { key: id }, html("bdi", {}, name), ` ${PRESENCES[presence]}`),
  );
}

/**
 * What belongs to the battle, the player's side or the player, rather than to a unit on the field.
 * @param {View} view
 */
function sharedThings(view) {
  const { state, side } = view;
  const seat = state.seats.find(({ player }) => player === myId());
  const statuses = new Map(view.sharedStatuses.map((status) => [status.status, status]));
  const benched = state.units
    .filter((unit) => unit.slot === 0 && unit.alive && unit.side === side)
    .map(({ id }) => view.names.of(id));

  return html(
    "div.shared.actions",
    { key: "shared" },
    valueChips({ ...state.values, ...state.sides[side]?.values, ...seat?.values }),
    [...statuses.values()].map((status) =>
      html(
        "button.badge",
        { key: status.id, onclick: () => inspect(view, "battle") },
        icon(status.status, ...status.tags),
        status.name,
      ),
    ),
    benched.length > 0 && html("span.chip", {}, `In reserve: ${benched.join(", ")}`),
    absentees(view),
  );
}

/** @param {View} view */
function lastResult(view) {
  const { lastEnding } = view;
  const close = () => {
    view.lastEnding = undefined;
    redraw();
  };
  return (
    lastEnding &&
    html(
      "div.panel.last-result",
      { key: "last result", role: "alert" },
      html(
        "p",
        {},
        html("b", {}, `Last battle: ${lastEnding.title}`),
        html("small", {}, gainsOf(lastEnding).join(" · ")),
      ),
      button("Close", close, { class: "small" }),
    )
  );
}

/** @param {View} view */
export function hud(view) {
  return [
    orderStrip(view),
    view.role === "fight" && clocks(),
    sharedThings(view),
    lastResult(view),
  ];
}
