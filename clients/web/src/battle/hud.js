// Around the field: the round, the order of turns, the countdown, and the result.

import { portrait } from "../art/figures.js";
import { classNames, html } from "../dom.js";
import { assetWords, client, nameOf } from "../session.js";
import { statusBadge, valueChips } from "./field.js";

/** @import { RatingSync } from "../../sdk/types/protocol.js" */
/** @import { Child } from "../dom.js" */
/** @import { Ending, View } from "./view.js" */

const ORDER_SHOWN_MAX = 16;
const URGENT_S = 5;

/** @returns {number | undefined} */
export function secondsLeft() {
  const { prompt, deadline } = client.state;
  return prompt === null ? undefined : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
}

/** @param {View} view */
export function title({ state, role }) {
  const doing = { fight: "", watch: "Watching · ", replay: "Replay · " }[role];
  const wave = state.wave > 1 ? ` · Wave ${state.wave}` : "";
  return html(
    "div.who",
    {},
    html("h3", {}, nameOf("stages", state.stage)),
    html("small", { id: "round" }, `${doing}Round ${Math.max(1, state.round)}${wave}`),
  );
}

/** @param {View} view */
export function orderStrip(view) {
  const entries = view.order.slice(0, ORDER_SHOWN_MAX).map((unit) => {
    const flags = { foe: unit.side !== view.side, mine: view.isMine(unit) };
    const key = view.state.mode === "timeline" ? undefined : unit.id;
    return html(
      "li",
      { key, title: unit.name, "aria-label": unit.name, class: classNames(flags) },
      portrait(unit.unit),
    );
  });
  return html("ol.order", { key: "order", "aria-label": "Turn order" }, entries);
}

export function countdown() {
  const seconds = secondsLeft();
  const whole = Math.ceil((client.state.prompt?.time_left_ms ?? 0) / 1000);
  return (
    seconds !== undefined &&
    html(
      "div.countdown",
      {
        key: "countdown",
        role: "timer",
        "aria-label": "Seconds left",
        class: classNames({ urgent: seconds <= URGENT_S }),
        vars: { share: seconds / (whole || 1) },
      },
      seconds,
    )
  );
}

/**
 * What belongs to the battle, the player's side or the player, rather than to a unit on the field.
 * @param {View} view
 */
export function sharedThings({ state, side }) {
  const seat = state.seats.find(({ player }) => player === client.state.player?.id);
  const statuses = state.statuses.filter(
    ({ holder, passive }) => holder !== "unit" && holder !== "slot" && !passive,
  );
  const benched = state.units.filter((unit) => unit.slot === 0 && unit.alive && unit.side === side);

  return html(
    "div.shared.actions",
    { key: "shared" },
    valueChips({ ...state.values, ...state.sides[side]?.values, ...seat?.values }),
    statuses.map((status) => statusBadge(status, true)),
    benched.length > 0 &&
      html("span.chip", {}, `In reserve: ${benched.map(({ name }) => name).join(", ")}`),
  );
}

/**
 * @param {Ending} ending
 * @param {RatingSync | undefined} rating
 * @param {Child} actions
 */
export function resultPanel({ title: heading, outcome, result }, rating, actions) {
  const gains = result ? assetWords(result.rewards) : [];
  if (rating !== undefined && rating.battle === result?.battle) {
    gains.push(`Rating ${rating.rating} (${rating.change < 0 ? "" : "+"}${rating.change})`);
  }

  return html(
    `div.result.${outcome}`,
    { key: "result", role: "alert" },
    html("h2", {}, heading),
    html(
      "div.actions",
      {},
      gains.map((gain) => html("span.chip", {}, gain)),
    ),
    html("div.actions", {}, actions),
  );
}
