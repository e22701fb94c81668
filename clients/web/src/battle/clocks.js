// The time that the player has left to choose.

import { isAnswered } from "../../shared/commands/orders.js";
import { classNames, html } from "../../shared/dom.js";
import { client } from "../session.js";

const URGENT_S = 5;

/** @returns {number | undefined} */
export function secondsLeft() {
  const { prompt, deadline } = client.state;
  return prompt === null || client.status !== "online"
    ? undefined
    : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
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

export function clocks() {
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
