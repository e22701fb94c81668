// What is drawn on the ground, in metres: fields, the areas of wind-ups, and the player's aim.

import { tintOf } from "../art/figures.js";
import { svg } from "../dom.js";
import { aimsAtGround } from "./orders.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { Order } from "./orders.js" */
/** @import { View } from "./view.js" */

/**
 * It lies at `x, y` and faces `to_x, to_y`.
 * @typedef {Pick<Protocol.Field,
 *   "shape" | "x" | "y" | "to_x" | "to_y" | "radius" | "length" | "width" | "angle">} Area
 */

const EVERYWHERE_M = 1000;
const RETICLE_M = 0.15;

/**
 * @param {Area} area
 * @param {string} look
 * @param {string} key
 */
function shapeOf(area, look, key) {
  const { x, y, radius = 0, length = 0, width = 0, angle = 0 } = area;
  const half = (Math.min(angle, 359) * Math.PI) / 360;
  const [edgeX, edgeY] = [radius * Math.cos(half), radius * Math.sin(half)];
  const facing = (Math.atan2(area.to_y - y, area.to_x - x) * 180) / Math.PI;
  const shapes = {
    none: svg("circle", { r: EVERYWHERE_M }),
    circle: svg("circle", { r: radius }),
    rectangle: svg("rect", { y: -width / 2, width: length, height: width }),
    sector: svg("path", {
      d: `M0 0L${edgeX} ${-edgeY}A${radius} ${radius} 0 ${Number(angle > 180)} 1 ${edgeX} ${edgeY}Z`,
    }),
  };

  const transform = `translate(${x} ${y}) rotate(${facing})`;
  return svg(`g.area.${look}`, { key, transform }, shapes[area.shape]);
}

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
function aimMarks({ unit, skill, point }) {
  const { x, y, range } = skill?.position ?? {};
  return svg(
    "g.aim",
    { key: "aim" },
    range !== undefined && svg("circle.range", { cx: x, cy: y, r: range }),
    svg("path", { d: `M${unit.x} ${unit.y}L${point.x} ${point.y}` }),
    svg("circle.reticle", { cx: point.x, cy: point.y, r: RETICLE_M }),
  );
}

/**
 * @param {View} view
 * @param {Order | undefined} order
 */
export function groundMarks({ state, camera, side }, order) {
  const aimed = order && areaOf(order);
  return svg(
    "svg.marks",
    { key: "marks", "aria-hidden": true },
    svg(
      "g",
      { transform: camera.matrix },
      state.fields.map((field) => shapeOf(field, tintOf(field.field, "violet"), `${field.id}`)),
      state.units.map(
        (unit) =>
          unit.area && shapeOf(unit.area, unit.side === side ? "coming" : "threat", `u${unit.id}`),
      ),
      aimed && shapeOf(aimed, "aimed", "aimed"),
      order && aimsAtGround(order) && aimMarks(order),
    ),
  );
}
