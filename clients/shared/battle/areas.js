// What is drawn on the ground, in metres: fields, the areas of wind-ups, and the player's aim.

import { tintOf } from "../art/figures.js";
import { svg } from "../dom.js";
import { board, outlineOf, squaresUnder } from "./board.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Child } from "../dom.js" */
/** @import { View } from "./view.js" */

/**
 * It lies at `x, y` and faces `to_x, to_y`.
 * @typedef {Pick<Protocol.Field,
 *   "shape" | "x" | "y" | "to_x" | "to_y" | "radius" | "length" | "width" | "angle">} Area
 */

const EVERYWHERE_M = 1000;

/**
 * @param {Area} area
 * @param {string} look
 * @param {string} key
 * @param {Protocol.Grid | undefined} grid On one, an area is the squares that it covers.
 */
export function shapeOf(area, look, key, grid) {
  if (grid !== undefined) {
    const d = outlineOf(grid, squaresUnder(grid, area));
    return svg(`g.area.${look}`, { key }, svg("path", { d }));
  }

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
 * @param {View} view
 * @param {Child} aim
 */
export function groundMarks({ state, camera, side }, aim) {
  const { grid } = state;
  return svg(
    "svg.marks",
    { key: "marks", "aria-hidden": true },
    svg(
      "g",
      { transform: camera.matrix },
      grid && board(state, grid, camera.matrix.a < 0),
      state.fields.map((field) =>
        shapeOf(field, tintOf(field.field, "violet"), `${field.id}`, grid),
      ),
      state.units.map(
        (unit) =>
          unit.area &&
          shapeOf(unit.area, unit.side === side ? "coming" : "threat", `u${unit.id}`, grid),
      ),
      aim,
    ),
  );
}
