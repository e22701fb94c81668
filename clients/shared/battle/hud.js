// Over the field: the order of turns, who is away, and what the battle shares.

import { portrait } from "../art/figures.js";
import { icon } from "../art/icons.js";
import { translated } from "../catalog.js";
import { classNames, html } from "../dom.js";
import { inspect, valueChips } from "./inspection.js";

/** @import { Presence } from "../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

const ORDER_SHOWN_MAX = 16;

/** @type {Record<Presence, string>} What is said of a player. */
export const PRESENCES = {
  playing: "is back",
  auto: "is on auto",
  idle: "is idle",
  offline: "is offline",
  gone: "has left",
};

/** @param {View} view */
export function orderStrip(view) {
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

/**
 * The other people whom the AI stands in for.
 * @param {View} view
 */
function absentees({ state, role, me }) {
  return (role === "replay" ? [] : state.players).map(
    ({ id, name, bot, presence = "playing" }) =>
      !bot &&
      id !== me &&
      presence !== "playing" &&
      html("span.chip.absent", { key: id }, html("bdi", {}, name), ` ${PRESENCES[presence]}`),
  );
}

/**
 * What belongs to the battle, the player's side or the player, rather than to a unit on the field.
 * @param {View} view
 */
export function sharedThings(view) {
  const { state, side } = view;
  const seat = state.seats.find(({ player }) => player === view.me);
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
        translated("statuses", status.status, status.name),
      ),
    ),
    benched.length > 0 && html("span.chip", {}, `In reserve: ${benched.join(", ")}`),
    absentees(view),
  );
}
