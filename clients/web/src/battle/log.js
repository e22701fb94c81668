// The battle in words.

import { appendLine, byId, html } from "../dom.js";
import { nameOf } from "../session.js";

/** @import { BattleEvent } from "../../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {BattleEvent} event
 * @returns {string | false | undefined}
 */
function sentence(view, event) {
  const target = view.fullNameOf("target" in event ? event.target : undefined);
  switch (event.kind) {
    case "round":
      return `Round ${event.round}`;
    case "wave":
      return `Wave ${event.wave}`;
    case "action":
      return `${view.fullNameOf(event.unit)} uses ${nameOf("skills", event.skill)}${event.by === "timeout" ? " (time ran out)" : ""}.`;
    case "skip":
      return `${view.fullNameOf(event.unit)} cannot act.`;
    case "cast":
      return event.phase === "interrupted" && `${view.fullNameOf(event.unit)} is interrupted.`;
    case "damage":
      return `${target} takes ${event.amount}${event.absorbed ? ` (${event.absorbed} absorbed)` : ""}${event.crit ? ", a critical hit" : ""}.`;
    case "heal":
      return event.amount > 0 && `${target} recovers ${event.amount}.`;
    case "dodge":
      return `${target} dodges.`;
    case "death":
      return `${target} falls.`;
    case "revive":
      return `${target} rises again.`;
    case "status_add":
      return event.target !== undefined && `${target}: ${nameOf("statuses", event.status)}.`;
    case "enter":
      return `${target} joins the battle.`;
    case "field_start":
      return `On the ground: ${nameOf("fields", event.field)}.`;
    case "flee":
      return "A player flees.";
  }
}

/**
 * @param {View} view
 * @param {BattleEvent} event
 */
export function logEvent(view, event) {
  const text = sentence(view, event);
  if (text) {
    appendLine(byId("log"), html(`p.log-${event.kind}`, {}, text));
  }
}
