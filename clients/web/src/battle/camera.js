// Fits the battle's ground, in metres, to the field on screen, with the player's side on the left.

/** @import { Position, Unit } from "../../sdk/types/protocol.js" */

const GROUND_TOP = 0.46; // As shares of the field's height.
const GROUND_BOTTOM = 0.9;
const MARGIN_M = { x: 1.6, y: 0.4 };
const LEAST_REACH_M = { x: 3, y: 1.5 };
const SPRITE_PX = { least: 46, most: 128 };
const ROOM = { x: 1.05, y: 1.3 }; // In sprites. The bar and the name hang below one.
const SPREAD_PASSES = 30;

export class Camera {
  /** A sprite's width and height. */
  spritePx = SPRITE_PX.least;
  /** @type {Map<number, Position>} Where each unit's feet are drawn. */
  spots = new Map();

  // It only ever grows, so that the picture holds still when a unit falls.
  #reach = { ...LEAST_REACH_M };
  #centre = { x: 0, y: 0 };
  #scale = { x: 1, y: 1 };
  #facing;

  /** @param {number} side */
  constructor(side) {
    this.#facing = side === 1 ? -1 : 1;
  }

  /**
   * @param {Unit[]} units
   * @param {{width: number, height: number}} field
   */
  frame(units, { width, height }) {
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const needed = units.map((unit) => Math.abs(unit[axis]) + MARGIN_M[axis]);
      this.#reach[axis] = Math.max(this.#reach[axis], ...needed);
    }

    const [top, bottom] = [height * GROUND_TOP, height * GROUND_BOTTOM];
    const crowd = Math.max(
      3,
      ...[0, 1].map((id) => units.filter(({ side }) => side === id).length),
    );
    const roomPx = Math.sqrt((width * (bottom - top)) / (crowd * 3.7));
    this.spritePx = Math.max(SPRITE_PX.least, Math.min(SPRITE_PX.most, height * 0.27, roomPx));
    this.#centre = { x: width / 2, y: (top + bottom) / 2 };
    this.#scale = {
      x: (this.#facing * width) / 2 / this.#reach.x,
      y: (bottom - top) / 2 / this.#reach.y,
    };

    this.spots = new Map(units.map((unit) => [unit.id, this.toScreen(unit)]));
    const edge = this.spritePx / 2;
    for (let pass = 0; pass < SPREAD_PASSES && this.#spread(); pass++) {
      for (const spot of this.spots.values()) {
        spot.x = Math.min(width - edge, Math.max(edge, spot.x));
        spot.y = Math.min(bottom, Math.max(top, spot.y));
      }
    }
  }

  /** Pushes apart sprites that would hide each other. Returns whether any did. */
  #spread() {
    const spots = [...this.spots.values()];
    let crowded = false;

    spots.forEach((one, at) => {
      for (const other of spots.slice(at + 1)) {
        // The nudge staggers a straight column.
        const x = (other.x - one.x || (at % 2 ? 1 : -1) * this.spritePx * 0.2) / ROOM.x;
        const y = (other.y - one.y) / ROOM.y;
        const distance = Math.hypot(x, y);
        const push = (this.spritePx - distance) / distance / 2;
        if (push > 0.005) {
          Object.assign(one, { x: one.x - x * push, y: one.y - y * push });
          Object.assign(other, { x: other.x + x * push, y: other.y + y * push });
          crowded = true;
        }
      }
    });
    return crowded;
  }

  /** @param {Position} point */
  toScreen({ x, y }) {
    return { x: this.#centre.x + x * this.#scale.x, y: this.#centre.y + y * this.#scale.y };
  }

  /** @param {Position} point */
  toGround({ x, y }) {
    return { x: (x - this.#centre.x) / this.#scale.x, y: (y - this.#centre.y) / this.#scale.y };
  }

  /** For an SVG group that is drawn in metres. */
  get transform() {
    return `translate(${this.#centre.x} ${this.#centre.y}) scale(${this.#scale.x} ${this.#scale.y})`;
  }
}
