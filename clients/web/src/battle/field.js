// The ground and all that stands on it.

import { figure, tintOf } from "../art/figures.js";
import { icon } from "../art/icons.js";
import { scenery } from "../art/scenery.js";
import { button, byId, classNames, html, svg } from "../dom.js";
import { nameOf, redraw, rowOf, wordsOf } from "../session.js";
import { aimAt, aimsAtGround, give, giveAtPoint } from "./orders.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { Order } from "./orders.js" */
/** @import { View } from "./view.js" */

const BADGES_MAX = 4;
const LOW_HP_SHARE = 0.3;
const EVERYWHERE_M = 1000;

/**
 * @param {Protocol.HeldStatus} status
 * @param {boolean} named
 */
export function statusBadge(status, named = false) {
  const count = status.stacks > 1 ? `×${status.stacks}` : status.duration || "";
  return html(
    "span.badge",
    { key: status.id, title: rowOf("statuses", status.status)?.description ?? status.name },
    icon(status.status, ...status.tags),
    named && `${status.name} `,
    count,
  );
}

/**
 * @param {View} view
 * @param {Protocol.Unit} unit
 * @param {Order | undefined} order
 */
function unitSprite(view, unit, order) {
  const { x, y } = view.camera.spots.get(unit.id) ?? { x: 0, y: 0 };
  const skill = order?.skill;
  const targetable = skill?.aim === "unit" && skill.targets.includes(unit.id);
  const statuses = view.statusesOf(unit).filter(({ passive }) => !passive);
  const owner = view.ownerOf(unit);
  const kind = rowOf("units", unit.unit)?.kind;
  const share = unit.hp / unit.max_hp;

  const onclick = (/** @type {Event} */ event) => {
    event.stopPropagation();
    if (order && targetable) {
      give(order, { skill: skill.skill, target: unit.id });
    } else if (order && aimsAtGround(order)) {
      giveAtPoint(order, unit);
    } else {
      view.inspected = view.inspected === unit.id ? undefined : unit.id;
      redraw();
    }
  };
  const flags = {
    targetable,
    suggested: targetable && skill.targets[0] === unit.id,
    minor: kind === "pet" || kind === "summon",
    foe: unit.side !== view.side,
    mine: view.isMine(unit),
    active: unit.id === (view.actor ?? order?.unit.id),
    fallen: !unit.alive,
    frozen: unit.restrictions.includes("frozen"),
    veiled: unit.restrictions.includes("hidden_from_enemies"),
    casting: unit.casting,
    low: share < LOW_HP_SHARE,
    boss:
      unit.owner === undefined &&
      view.state.units.every((other) => other === unit || other.max_hp * 3 < unit.max_hp),
  };

  return html(
    "button.unit",
    {
      key: unit.id,
      id: `unit-${unit.id}`,
      class: classNames(flags),
      vars: { x: `${x}px`, y: `${y}px`, depth: Math.round(y), beat: unit.id % 5 },
      "aria-label": `${unit.name}${owner ? ` of ${owner.name}` : ""}, ${unit.hp} of ${unit.max_hp} HP`,
      onclick,
    },
    html("span.body", {}, figure(unit.unit)),
    html(
      "span.badges",
      {},
      statuses.slice(0, BADGES_MAX).map((status) => statusBadge(status)),
    ),
    html("span.bar.hp", { vars: { share } }, html("span", {}, Math.ceil(unit.hp))),
    html("bdi.name", {}, kind === "hero" && owner ? owner.name : unit.name),
  );
}

/** @param {Protocol.Field} field */
function fieldShape(field) {
  const { x, y, radius = 0, length = 0, width = 0, angle = 0 } = field;
  const half = (Math.min(angle, 359) * Math.PI) / 360;
  const [edgeX, edgeY] = [radius * Math.cos(half), radius * Math.sin(half)];
  const facing = (Math.atan2(field.to_y - y, field.to_x - x) * 180) / Math.PI;
  const shapes = {
    none: svg("circle", { r: EVERYWHERE_M }),
    circle: svg("circle", { r: radius }),
    rectangle: svg("rect", { y: -width / 2, width: length, height: width }),
    sector: svg("path", {
      d: `M0 0L${edgeX} ${-edgeY}A${radius} ${radius} 0 ${Number(angle > 180)} 1 ${edgeX} ${edgeY}Z`,
    }),
  };

  const transform = `translate(${x} ${y}) rotate(${facing})`;
  return svg(
    `g.area.${tintOf(field.field, "violet")}`,
    { key: field.id, transform },
    shapes[field.shape],
  );
}

/** @param {Order} order */
function aimMarks({ unit, skill, point }) {
  const { x, y, range } = skill?.position ?? {};
  return svg(
    "g.aim",
    { key: "aim" },
    range !== undefined && svg("circle.range", { cx: x, cy: y, r: range }),
    svg("path", { d: `M${unit.x} ${unit.y}L${point.x} ${point.y}` }),
    svg("circle.reticle", { cx: point.x, cy: point.y, r: 0.4 }),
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
 * @param {Order | undefined} order
 */
export function scene(view, order) {
  const { state, camera } = view;
  const field = byId("field").getBoundingClientRect();
  const units = state.units.filter(({ slot }) => slot > 0);
  camera.frame(units, field);

  const aiming = aimsAtGround(order) ? order : undefined;
  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = byId("field").getBoundingClientRect();
    return camera.toGround({ x: event.clientX - left, y: event.clientY - top });
  };

  return html(
    "div.scene",
    {
      key: `${state.battle} ${view.role}`,
      class: classNames({ aiming }),
      vars: { sprite: `${Math.round(camera.spritePx)}px` },
      onclick: aiming && ((/** @type {MouseEvent} */ event) => giveAtPoint(aiming, pointOf(event))),
      onpointermove: aiming && ((/** @type {MouseEvent} */ event) => aimAt(pointOf(event))),
    },
    scenery(state.stage),
    svg(
      "svg.marks",
      { "aria-hidden": true },
      svg(
        "g",
        { transform: camera.transform },
        state.fields.map(fieldShape),
        aiming && aimMarks(aiming),
      ),
    ),
    units.map((unit) => unitSprite(view, unit, order)),
    state.projectiles.map((flying) => projectileSprite(view, flying)),
  );
}

/** @param {Protocol.Values} values */
export function valueChips(values) {
  return Object.entries(values).map(([id, value]) => {
    const { name = nameOf("resources", id), percent = false } = rowOf("stats", id) ?? {};
    const shown = percent ? `${Math.round(value * 100)}%` : Math.round(value * 100) / 100;
    return html("span.chip", { key: id }, `${name} `, html("b", {}, shown));
  });
}

/**
 * All that is known of the unit that the player asked about.
 * @param {View} view
 */
export function inspection(view) {
  const unit = view.unit(view.inspected);
  const close = () => {
    view.inspected = undefined;
    redraw();
  };

  return (
    unit &&
    html(
      "div.panel.inspection",
      { key: "inspection" },
      html(
        "div.heading",
        {},
        html("h2", {}, `${unit.name} · level ${unit.level}`),
        button("Close", close, { class: "small quiet" }),
      ),
      html("div.actions", {}, valueChips({ hp: unit.hp, max_hp: unit.max_hp, ...unit.values })),
      html(
        "div.actions",
        {},
        view.statusesOf(unit).map((status) => statusBadge(status, true)),
      ),
      html("small", {}, unit.restrictions.map(wordsOf).join(", ")),
    )
  );
}
