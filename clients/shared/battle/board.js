// A stage that is a grid: where its squares lie, which of them an area covers, and how they look.

import { tintOf } from "../art/figures.js";
import { svg } from "../dom.js";

/** @import { Battle, Grid, Position } from "../sdk/types/protocol.js" */
/** @import { Area } from "./areas.js" */

const SLACK = 0.005; // A square on the very edge of an area is inside.
const SQUARE = "m-.5-.5h1v1h-1Z";
const HEXAGON = "m0-.6667l.5.3333v.6667l-.5.3333l-.5-.3333v-.6667Z";

/**
 * How far apart the rows are, in widths of a square.
 * @param {Grid} grid
 */
export function pitchOf({ shape }) {
  return shape === "hexagonal" ? Math.sqrt(3) / 2 : 1;
}

/**
 * The centres of all that the map draws with one of these symbols.
 * @param {Grid} grid
 * @param {string} symbols
 * @returns {Position[]}
 */
export function placesOf({ shape, rows }, symbols) {
  return rows.flatMap((row, line) => {
    const left = shape === "hexagonal" && line % 2 === 1 ? 1.5 : 1;
    return [...row].flatMap((symbol, at) =>
      symbols.includes(symbol) ? { x: left + at, y: line + 1 } : [],
    );
  });
}

/**
 * @param {Grid} grid
 * @param {Position} from
 * @param {Position} to
 */
function stepsBetween({ shape }, from, to) {
  const [across, down] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const steps = { square: across + down, diagonal: across, hexagonal: across + down / 2 };
  return Math.max(down, steps[shape]);
}

/**
 * @param {Grid} grid
 * @param {Area} area
 */
export function squaresUnder(grid, area) {
  const { shape, x, y, radius = 0, length = 0, width = 0, angle = 0 } = area;
  const facing = Math.atan2((area.to_y - y) * pitchOf(grid), area.to_x - x);

  return placesOf(grid, ".").filter((square) => {
    const [across, down] = [square.x - x, (square.y - y) * pitchOf(grid)];
    const ahead = across * Math.cos(facing) + down * Math.sin(facing);
    const aside = Math.abs(down * Math.cos(facing) - across * Math.sin(facing));
    const steps = stepsBetween(grid, area, square);
    return {
      none: true,
      circle: steps <= radius,
      rectangle: steps <= length && ahead >= -SLACK && aside <= width / 2 + SLACK,
      sector:
        steps <= radius &&
        (steps === 0 || Math.atan2(aside, ahead) <= (angle * Math.PI) / 360 + SLACK),
    }[shape];
  });
}

/**
 * One path round each of these squares.
 * @param {Grid} grid
 * @param {Position[]} squares
 */
export function outlineOf({ shape }, squares) {
  return squares
    .map(({ x, y }) => `M${x} ${y}${shape === "hexagonal" ? HEXAGON : SQUARE}`)
    .join("");
}

/**
 * @param {Battle} state
 * @param {Grid} grid
 * @param {boolean} isMirrored
 */
export function board({ statuses }, grid, isMirrored) {
  const terrain = statuses
    .filter(({ holder }) => holder === "square")
    .map(({ id, status, tags, symbol, blocks = [], x = 0, y = 0 }) =>
      svg(
        `g.terrain.${tintOf([status, ...tags].join(" "), "earth")}`,
        { key: id, class: blocks.includes("movement") ? "closed" : "" },
        svg("path", { d: outlineOf(grid, [{ x, y }]) }),
        svg(
          "text",
          { transform: `translate(${x} ${y}) scale(${isMirrored ? -0.04 : 0.04} 0.04)` },
          symbol,
        ),
      ),
    );

  return svg(
    "g.board",
    { key: "board" },
    svg("path.squares", { key: "squares", d: outlineOf(grid, placesOf(grid, ".")) }),
    terrain,
    svg("path.walls", { key: "walls", d: outlineOf(grid, placesOf(grid, "#")) }),
  );
}
