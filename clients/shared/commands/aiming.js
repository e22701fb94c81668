// Aiming an order on the field: what is marked there, and what the pointer does.

import { shapeOf } from "../battle/areas.js";
import { outlineOf } from "../battle/board.js";
import { byId, svg } from "../dom.js";
import { takesShortcuts } from "../steady.js";
import { aimsAtGround, catchUpFor, give, mark } from "./orders.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Area } from "../battle/areas.js" */
/** @import { Aiming } from "../battle/field.js" */
/** @import { Commander, Order } from "./orders.js" */

const RETICLE_M = 0.15;
const HALF_SQUARE = 0.55;

/** A finger cannot hover, so its tap only places the aim, and shows the area before it is given. */
let isByFinger = false;
addEventListener("pointerdown", ({ pointerType }) => (isByFinger = pointerType === "touch"));

/**
 * What the order would cover, if it were given as it is marked.
 * @param {Order} order
 * @returns {Area | undefined}
 */
function areaOf({ unit, skill, point }) {
  if (skill?.area === undefined) {
    return undefined;
  }

  const { at, distance, ...shape } = skill.area;
  const away = Math.hypot(point.x - unit.x, point.y - unit.y);
  const stretch = distance === undefined ? 1 : distance / (away || 1);
  const aim = {
    x: unit.x + (point.x - unit.x) * stretch,
    y: unit.y + (point.y - unit.y) * stretch,
  };
  const { x, y } = at === "aim" ? aim : unit;
  return { length: away * stretch, ...shape, x, y, to_x: aim.x, to_y: aim.y };
}

/** @param {Order} order */
function aimMarks({ view, unit, skill, point }) {
  const { x, y, range, squares } = skill?.position ?? {};
  const { grid } = view.state;
  if (grid !== undefined && squares !== undefined) {
    return svg(
      "g.aim",
      { key: "squares" },
      svg("path.legal", { d: outlineOf(grid, squares) }),
      svg("path.marked", { d: outlineOf(grid, [point]) }),
    );
  }

  return svg(
    "g.aim",
    { key: "aim" },
    range !== undefined && svg("circle.range", { cx: x, cy: y, r: range }),
    svg("path", { d: `M${unit.x} ${unit.y}L${point.x} ${point.y}` }),
    svg("circle.reticle", { cx: point.x, cy: point.y, r: RETICLE_M }),
  );
}

/**
 * Whether a click there gives the order. On a grid, it takes a legal square.
 * @param {Order} order
 * @param {Protocol.Position} point
 */
function isOnAim({ skill }, point) {
  const isUnder = (/** @type {Protocol.Position} */ { x, y }) =>
    Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) <= HALF_SQUARE;
  return skill?.position?.squares?.some(isUnder) ?? true;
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
    // A unit is a button, and is guarded as one against a second click.
    const isMeant = event.currentTarget instanceof HTMLButtonElement || takesShortcuts();
    return isByFinger || !isOnAim(order, pointOf(event))
      ? aim(event)
      : isMeant && give({ ...order, point: pointOf(event) });
  };
  return { onclick, onpointermove: aim };
}

/**
 * What a click on a unit does, if it gives the order.
 * @param {Protocol.Unit} unit
 * @param {Order} order
 */
function handlersOf(unit, order) {
  if (aimsAtGround(order)) {
    return aimingAt(order, () => ({ x: unit.x, y: unit.y }));
  }
  if (!isTargetable(unit, order)) {
    return undefined;
  }
  return {
    onclick: () => give({ ...order, target: unit.id }),
    onpointermove: () => order.target === unit.id || mark({ target: unit.id }),
  };
}

/**
 * @param {Protocol.Unit} unit
 * @param {Order} order
 */
function isTargetable(unit, { skill }) {
  return skill?.aim === "unit" && skill.targets.includes(unit.id);
}

/**
 * @param {Commander} view
 * @param {Order | undefined} order
 * @returns {Aiming | undefined}
 */
export function aimingOf(view, order) {
  // While the player inspects, a click on a unit asks about it, and gives no order.
  if (order === undefined || view.inspected !== undefined) {
    return undefined;
  }

  const area = areaOf(order);
  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = byId("field").getBoundingClientRect();
    return view.camera.toGround({ x: event.clientX - left, y: event.clientY - top });
  };
  return {
    actor: order.unit.id,
    target: order.target,
    marks: [
      area && shapeOf(area, "aimed", "aimed", view.state.grid),
      aimsAtGround(order) && aimMarks(order),
    ],
    ground: aimsAtGround(order) ? aimingAt(order, pointOf) : undefined,
    isTargetable: (unit) => isTargetable(unit, order),
    handlersOf: (unit) => handlersOf(unit, order),
  };
}
