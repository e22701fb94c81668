// The ground and all that stands on it.

import { figure, tintOf } from "../art/figures.js";
import { skillIcon } from "../art/icons.js";
import { scenery } from "../art/scenery.js";
import { nameOf, rowOf, translated } from "../catalog.js";
import { byId, classNames, html } from "../dom.js";
import { groundMarks } from "./areas.js";
import { inspect, intentWords, statusBadge } from "./inspection.js";
import { labelFor, unitsToName } from "./labels.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Child, Properties } from "../dom.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Aiming What a command in the making adds to the field.
 * @property {number} actor
 * @property {number | undefined} target
 * @property {Child} marks Drawn on the ground, in metres.
 * @property {Properties | undefined} ground The handlers of the ground, if it is aimed at.
 * @property {(unit: Protocol.Unit) => boolean} isTargetable
 * @property {(unit: Protocol.Unit) => Properties | undefined} handlersOf Without any, a click inspects.
 */

const BADGES_MAX = 4;
const LOW_HP_SHARE = 0.3;
const CROWDED_BELOW_PX = 64;
const HP_IN_FULL_MAX = 9999;

const compactly = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {number} hp */
function hpWords(hp) {
  return hp > HP_IN_FULL_MAX ? compactly.format(hp) : hp;
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 */
function looksOf(view, unit) {
  const kind = rowOf("units", unit.unit)?.kind;
  return {
    minor: kind === "pet" || kind === "summon",
    foe: unit.side !== view.side,
    mine: view.isMine(unit),
    inspected: unit.id === view.inspected,
    fallen: !unit.alive,
    frozen: unit.restrictions.includes("frozen"),
    veiled: unit.restrictions.includes("hidden_from_enemies"),
    casting: unit.casting,
    low: unit.hp / unit.max_hp < LOW_HP_SHARE,
    boss:
      unit.owner === undefined &&
      view.state.units.every((other) => other === unit || other.max_hp * 3 < unit.max_hp),
  };
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 */
function intentBadge(view, { id, alive, intent }) {
  if (!alive || !intent) {
    return undefined;
  }
  const { skill, target = id } = intent;
  const whom = target !== id && html("bdi", {}, `› ${view.names.of(target)}`);
  return html("span.intent.badge", {}, skillIcon(skill), nameOf("skills", skill), whom);
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 * @param {boolean} isNamed
 * @param {Aiming} [aiming]
 */
function unitSprite(view, unit, isNamed, aiming) {
  const { x, y } = view.camera.toScreen(unit);
  const { name, number } = view.names.partsOf(unit.id);
  const statuses = view.statusesOf(unit).filter(({ passive }) => !passive);
  const flags = {
    ...looksOf(view, unit),
    targetable: aiming?.isTargetable(unit),
    unnamed: !isNamed,
    suggested: unit.id === aiming?.target,
    active: unit.id === (aiming?.actor ?? view.actor),
  };
  const inspecting = { onclick: () => inspect(view, unit.id), "data-local": true };
  const facts = [
    `${unit.hp} of ${unit.max_hp} HP`,
    ...statuses.map((status) => translated("statuses", status.status, status.name)),
  ];

  return html(
    "button.unit",
    {
      key: unit.id,
      id: `unit-${unit.id}`,
      "data-unit": unit.id,
      class: classNames(flags),
      vars: { x: `${x}px`, y: `${y}px`, depth: Math.round(y), beat: unit.id % 5 },
      "aria-label": [view.names.of(unit.id), ...facts, ...intentWords(view, unit)].join(", "),
      ...(aiming?.handlersOf(unit) ?? inspecting),
    },
    html("span.body", {}, figure(unit.unit)),
    intentBadge(view, unit),
    html(
      "span.badges",
      {},
      statuses.slice(0, BADGES_MAX).map((status) => statusBadge(status)),
    ),
    html(
      "span.bar.hp",
      { vars: { share: unit.hp / unit.max_hp } },
      html("span", {}, hpWords(Math.ceil(unit.hp))),
    ),
    html("span.name", {}, html("bdi", {}, name), number && ` ${number}`),
  );
}

/**
 * @param {View} view
 * @param {Protocol.Projectile} flying
 */
function projectileSprite(view, flying) {
  const share = (view.state.time - flying.starts_at) / (flying.ends_at - flying.starts_at || 1);
  const { x, y } = view.camera.toScreen({
    x: flying.x + (flying.to_x - flying.x) * Math.min(1, share),
    y: flying.y + (flying.to_y - flying.y) * Math.min(1, share),
  });
  const vars = { x: `${x}px`, y: `${y}px` };
  return html(`span.orb.${tintOf(flying.projectile, "light")}`, { key: `shot ${flying.id}`, vars });
}

/**
 * @param {View} view
 * @param {Aiming} [aiming]
 */
export function scene(view, aiming) {
  const { state, camera } = view;
  const units = state.units.filter(({ slot }) => slot > 0);
  const size = byId("field").getBoundingClientRect();
  if (state.grid === undefined) {
    camera.frame(units, size);
  } else {
    camera.frameBoard(state.grid, size);
  }

  const label = labelFor(camera.spritePx);
  const foremost = [view.inspected, aiming?.target, aiming?.actor ?? view.actor];
  const named = unitsToName(view, units, foremost);

  return html(
    "div.scene",
    {
      key: `${state.battle} ${view.role}`,
      class: classNames({
        aiming: aiming?.ground,
        "on-board": state.grid,
        crowded: camera.spritePx < CROWDED_BELOW_PX,
      }),
      vars: {
        sprite: `${Math.round(camera.spritePx)}px`,
        "name-font": label.font,
        "name-width": `${label.widthMax}px`,
      },
      ...aiming?.ground,
    },
    scenery(state.stage),
    groundMarks(view, aiming?.marks),
    units.map((unit) => unitSprite(view, unit, named.includes(unit), aiming)),
    state.projectiles.map((flying) => projectileSprite(view, flying)),
  );
}
