// Which units have their names under them. In a huddle a name gives way to a more important one.

/** @import { Unit } from "../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/** Between two names, which also covers the gap before a number, and rounding. */
const CLEARANCE_PX = { x: 4, y: 1 };

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * The type and the room of a name under a sprite of this size. The style sheet is given them.
 * @param {number} spritePx
 */
export function labelFor(spritePx) {
  const size = Math.min(12, Math.max(9, Math.round(spritePx / 7)));
  const height = size + 2;
  const widthMax = Math.round(Math.max(spritePx * 1.6, spritePx + 32));
  return { font: `600 ${size}px/${height}px system-ui, sans-serif`, height, widthMax };
}

/**
 * @param {View} view
 * @param {Unit[]} units
 * @param {unknown[]} foremost Ids, the most important first. Then come the player's, and the foes.
 */
export function unitsToName(view, units, foremost) {
  const { font, height, widthMax } = labelFor(view.camera.spritePx);
  ruler.font = font;

  const rankOf = (/** @type {Unit} */ unit) =>
    [
      ...foremost.map((id) => id === unit.id),
      view.isMine(unit),
      unit.side !== view.side,
      true,
    ].indexOf(true);

  /** @type {{unit: Unit, x: number, y: number, width: number}[]} */
  const placed = [];
  for (const unit of units.filter(({ alive }) => alive).sort((a, b) => rankOf(a) - rankOf(b))) {
    const { x, y } = view.camera.toScreen(unit);
    const width = Math.min(widthMax, ruler.measureText(view.names.of(unit.id)).width);
    const isClear = placed.every(
      (other) =>
        Math.abs(other.x - x) >= (other.width + width) / 2 + CLEARANCE_PX.x ||
        Math.abs(other.y - y) >= height + CLEARANCE_PX.y,
    );
    if (isClear) {
      placed.push({ unit, x, y, width });
    }
  }
  return placed.map(({ unit }) => unit);
}
