// What each event looks like, and how long it takes.

import { tintOf } from "../art/figures.js";
import { nameOf, wordsOf } from "../catalog.js";
import { byId, html } from "../dom.js";

/** @import { BattleEvent, Position } from "../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/** @type {Partial<Record<BattleEvent["kind"], number>>} */
const DURATIONS_MS = {
  round: 350,
  wave: 700,
  action: 240,
  skip: 300,
  damage: 230,
  heal: 260,
  dodge: 230,
  death: 280,
  revive: 400,
  status_add: 120,
  move: 300,
  place: 200,
  enter: 150,
  launch: 120,
  impact: 120,
  field_start: 300,
  end: 700,
};

const FLOAT_MS = 1100;
const LUNGE_SHARE = 0.55;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {BattleEvent} event */
export function durationOf(event) {
  return DURATIONS_MS[event.kind] ?? 0;
}

/**
 * Puts something over the field for as long as its animation lasts.
 * @param {HTMLElement} element
 * @param {Keyframe[]} frames
 * @param {number} duration
 */
function flash(element, frames, duration) {
  byId("effects").append(element);
  const animation = element.animate(calm.matches ? [] : frames, { duration, easing: "ease-out" });
  animation.onfinish = () => element.remove();
}

/**
 * @param {View} view
 * @param {number | undefined} id
 */
function feetOf(view, id) {
  const unit = view.unit(id);
  return unit?.slot ? view.camera.toScreen(unit) : undefined;
}

/**
 * @param {View} view
 * @param {Position} feet
 */
function chestVars(view, { x, y }) {
  return { x: `${x}px`, y: `${y - view.camera.spritePx / 2}px` };
}

/**
 * @param {View} view
 * @param {number | undefined} unit
 * @param {string} text
 * @param {string} look
 */
function float(view, unit, text, look) {
  const spot = feetOf(view, unit);
  if (spot === undefined) {
    return;
  }

  const drift = Math.round((Math.random() - 0.5) * view.camera.spritePx * 0.5);
  const rise = view.camera.spritePx * 0.5;
  const frames = [
    { transform: "scale(0.5)", opacity: 0 },
    {
      transform: `translate(${drift / 2}px, ${-rise * 0.7}px) scale(1.15)`,
      opacity: 1,
      offset: 0.25,
    },
    { opacity: 1, offset: 0.85 },
    { transform: `translate(${drift}px, ${-rise}px)`, opacity: 0 },
  ];
  flash(html(`span.float.${look}`, { vars: chestVars(view, spot) }, text), frames, FLOAT_MS);
}

/**
 * @param {View} view
 * @param {Position | undefined} spot
 * @param {string} tint
 */
function burst(view, spot, tint) {
  const frames = [{ transform: "scale(0.2)" }, { transform: "scale(1.3)", opacity: 0 }];
  if (spot !== undefined && !calm.matches) {
    flash(html(`span.burst.${tint}`, { vars: chestVars(view, spot) }), frames, 420);
  }
}

/**
 * @param {number} unit
 * @param {Keyframe[]} frames
 * @param {number} duration
 */
function jolt(unit, frames, duration) {
  if (!calm.matches) {
    document
      .querySelector(`#unit-${unit} .body`)
      ?.animate(frames, { duration, easing: "ease-in-out" });
  }
}

/**
 * @param {View} view
 * @param {Extract<BattleEvent, {kind: "action"}>} action
 * @param {number} durationMs
 */
function act(view, { unit, skill, targets }, durationMs) {
  const [from, to] = [unit, targets[0]].map((id) => feetOf(view, id));
  const isBasic = view.unit(unit)?.skills[0]?.skill === skill;
  const reach = isBasic ? LUNGE_SHARE : LUNGE_SHARE / 5;
  const transform =
    from && to && unit !== targets[0]
      ? `translate(${(to.x - from.x) * reach}px, ${(to.y - from.y) * reach}px)`
      : "translateY(-14px)";

  jolt(unit, [{}, { transform }, {}], durationMs * 2);
  if (!isBasic) {
    float(view, unit, nameOf("skills", skill), "skill-name");
    burst(view, from, tintOf(skill, "light"));
  }
}

/**
 * @param {View} view
 * @param {Extract<BattleEvent, {kind: "damage"}>} damage
 */
function hurt(view, { target, amount, absorbed, crit, immune, tags }) {
  const shake = [-6, 5, -3, 0].map((x) => ({
    transform: `translateX(${x}px)`,
    filter: `brightness(${1 + Math.abs(x) / 3})`,
  }));
  if (immune || (amount === 0 && absorbed > 0)) {
    float(view, target, immune ? "Immune" : `${absorbed} absorbed`, "word");
    return;
  }

  const matchup = tags?.find((tag) => tag === "weak" || tag === "resisted");
  const number = `${Math.round(amount)}${crit ? "!" : ""}`;
  float(view, target, matchup ? `${number} ${matchup}` : number, crit ? "crit" : "damage");
  burst(view, feetOf(view, target), crit ? "tint-fire" : "tint-stone");
  jolt(target, shake, 280);
}

/** @param {string} text */
function announce(text) {
  const frames = [
    { opacity: 0 },
    { opacity: 1, offset: 0.2 },
    { opacity: 1, offset: 0.8 },
    { opacity: 0 },
  ];
  flash(html("span.banner", {}, text), frames, FLOAT_MS);
}

/**
 * @param {View} view
 * @param {BattleEvent} event
 * @param {number} durationMs
 */
export function animate(view, event, durationMs) {
  switch (event.kind) {
    case "wave":
      return announce(`Wave ${event.wave}`);
    case "action":
      return act(view, event, durationMs);
    case "damage":
      return hurt(view, event);
    case "heal":
      burst(view, feetOf(view, event.target), "tint-leaf");
      return event.amount > 0
        ? float(view, event.target, `+${Math.round(event.amount)}`, "heal")
        : undefined;
    case "dodge":
      if (event.target === undefined) {
        return undefined;
      }
      jolt(event.target, [{}, { transform: "translateY(-18px)" }, {}], 300);
      return float(view, event.target, "Miss", "word");
    case "skip":
      return float(
        view,
        event.unit,
        event.status ? nameOf("statuses", event.status) : "No action",
        "word",
      );
    case "cast":
      return event.phase === "interrupted"
        ? float(view, event.unit, "Interrupted", "word")
        : undefined;
    case "status_add":
      return float(view, event.target, nameOf("statuses", event.status), "word");
    case "cancel":
      return event.reason ? float(view, event.target, wordsOf(event.reason), "word") : undefined;
    case "cue":
      return float(view, event.target ?? event.source, wordsOf(event.cue), "word");
    case "revive":
      return burst(view, feetOf(view, event.target), "tint-light");
    case "impact":
      return burst(view, view.camera.toScreen(event), tintOf(event.projectile, "light"));
  }
}
