// The ground and all that stands on it.

import { figure, tintOf } from "../art/figures.js";
import { scenery } from "../art/scenery.js";
import { byId, classNames, html } from "../dom.js";
import { rowOf } from "../session.js";
import { groundMarks } from "./areas.js";
import { inspect, statusBadge } from "./inspection.js";
import { aimsAtGround, catchUpFor, give, mark } from "./orders.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { Order } from "./orders.js" */
/** @import { View } from "./view.js" */

const BADGES_MAX = 4;
const LOW_HP_SHARE = 0.3;
const CROWDED_BELOW_PX = 64;
const HP_IN_FULL_MAX = 9999;

/** A finger cannot hover, so its tap only places the aim, and shows the area before it is given. */
let isByFinger = false;
addEventListener("pointerdown", ({ pointerType }) => (isByFinger = pointerType === "touch"));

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
 * The handlers of a place that a skill can be aimed at.
 * @param {Order} order
 * @param {(event: MouseEvent) => Protocol.Position} pointOf
 */
function aimingAt(order, pointOf) {
  const aim = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    catchUpFor(order);
    mark({ point: pointOf(event) });
  };
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    return isByFinger ? aim(event) : give({ ...order, point: pointOf(event) });
  };
  return { onclick, onpointermove: aim };
}

/**
 * What a click on a unit does.
 * @param {View} view
 * @param {Protocol.Unit} unit
 * @param {Order | undefined} order
 */
function handlersOf(view, unit, order) {
  if (order && aimsAtGround(order)) {
    return aimingAt(order, () => ({ x: unit.x, y: unit.y }));
  }
  if (order && isTargetable(unit, order)) {
    return {
      onclick: () => give({ ...order, target: unit.id }),
      onpointermove: () => order.target === unit.id || mark({ target: unit.id }),
    };
  }
  return { onclick: () => inspect(view, unit.id), "data-local": true };
}

/**
 * @param {Protocol.Unit} unit
 * @param {Order | undefined} order
 */
function isTargetable(unit, order) {
  return order?.skill?.aim === "unit" && order.skill.targets.includes(unit.id);
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 * @param {Order | undefined} order
 */
function unitSprite(view, unit, order) {
  const { x, y } = view.camera.toScreen(unit);
  const { name, number } = view.names.partsOf(unit.id);
  const statuses = view.statusesOf(unit).filter(({ passive }) => !passive);
  const flags = {
    ...looksOf(view, unit),
    targetable: isTargetable(unit, order),
    suggested: unit.id === order?.target,
    active: unit.id === (order?.unit.id ?? view.actor),
  };
  const facts = [`${unit.hp} of ${unit.max_hp} HP`, ...statuses.map((status) => status.name)];

  return html(
    "button.unit",
    {
      key: unit.id,
      id: `unit-${unit.id}`,
      "data-unit": unit.id,
      class: classNames(flags),
      vars: { x: `${x}px`, y: `${y}px`, depth: Math.round(y), beat: unit.id % 5 },
      "aria-label": [view.names.of(unit.id), ...facts].join(", "),
      ...handlersOf(view, unit, order),
    },
    html("span.body", {}, figure(unit.unit)),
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
 * @param {Order | undefined} pending
 */
export function scene(view, pending) {
  const { state, camera } = view;
  const units = state.units.filter(({ slot }) => slot > 0);
  camera.frame(units, byId("field").getBoundingClientRect());

  // While the player inspects, a click on a unit asks about it, and gives no order.
  const order = view.inspected === undefined ? pending : undefined;
  const aiming = aimsAtGround(order) ? order : undefined;
  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = byId("field").getBoundingClientRect();
    return camera.toGround({ x: event.clientX - left, y: event.clientY - top });
  };

  return html(
    "div.scene",
    {
      key: `${state.battle} ${view.role}`,
      class: classNames({ aiming, crowded: camera.spritePx < CROWDED_BELOW_PX }),
      vars: { sprite: `${Math.round(camera.spritePx)}px` },
      ...(aiming && aimingAt(aiming, pointOf)),
    },
    scenery(state.stage),
    groundMarks(view, order),
    units.map((unit) => unitSprite(view, unit, order)),
    state.projectiles.map((flying) => projectileSprite(view, flying)),
  );
}
