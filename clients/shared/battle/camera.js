// Fits the battle's ground, in metres, to the field on screen, with the player's side on the left.
// One matrix places units, areas and clicks alike, so each is drawn where the rules have it. A crowd
// gets its room from the angle of view: a long column is seen running across the screen.

import { pitchOf, placesOf } from "./board.js";

/** @import { Grid, Position } from "../sdk/types/protocol.js" */

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{lean: number, rise: number}} Angle How far columns lean, and rows rise: 0 to 1. */

const GROUND = { left: 0.07, right: 0.93, top: 0.35, bottom: 0.92 }; // Shares of the field.
const MARGIN_M = { x: 0.9, y: 0.35 };
const ALWAYS_SHOWN = [
  { x: -2.5, y: -1 },
  { x: 2.5, y: 1 },
];
const SPRITE_SHARE = { least: 0.105, most: 0.19 }; // Of the side of a square as large as the field.
const ROOM = { x: 1, y: 1.3 }; // In sprites. The bar and the name hang below one.
const BOARD_MARGIN_PX = { top: 82, other: 6 }; // The order of turns and the terrain are above.
const USUAL_LEAN = 0.3;
const ANGLE_COST = 1.5; // Any other angle has to win its place with larger sprites.

/** @type {Angle[]} */
const ANGLES = [0.15, 0.3, 0.45, 0.6, 0.75].flatMap((lean) =>
  [0, 0.15, 0.3, 0.45].map((rise) => ({ lean, rise })),
);

/** @param {Position[]} points */
function boundsOf(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(x, y, Math.max(...xs) - x, Math.max(...ys) - y);
}

/** @param {Position} point */
function withMargin({ x, y }) {
  return [-MARGIN_M.x, MARGIN_M.x].flatMap((across) =>
    [-MARGIN_M.y, MARGIN_M.y].map((down) => ({ x: x + across, y: y + down })),
  );
}

/**
 * The size of sprite that most of these spots have room for.
 * @param {Position[]} spots
 */
function roomAt(spots) {
  const gaps = spots.map((one) =>
    Math.min(
      ...spots
        .filter((other) => other !== one)
        .map(({ x, y }) => Math.hypot((x - one.x) / ROOM.x, (y - one.y) / ROOM.y)),
    ),
  );
  return gaps.sort((one, other) => one - other)[Math.floor(gaps.length / 2)] ?? Infinity;
}

export class Camera {
  /** A sprite's width and height. */
  spritePx = 0;
  /** From the ground to the field. */
  matrix = new DOMMatrix();

  #facing;
  #angle = ANGLES[0];
  #size = { width: 0, height: 0 };
  #crowd = 0;
  /** Whatever has been in the picture stays in it, so that it holds still when a unit falls. */
  #shown = [...ALWAYS_SHOWN];

  /** @param {number} side */
  constructor(side) {
    this.#facing = side === 1 ? -1 : 1;
  }

  /**
   * Moves only if it must: for another size of field, a larger crowd, or a unit out of sight.
   * @param {Position[]} units
   * @param {Size} size
   */
  frame(units, { width, height }) {
    const isResized = width !== this.#size.width || height !== this.#size.height;
    const needsAngle = isResized || units.length > this.#crowd;
    if (!needsAngle && units.every((unit) => this.#sees(unit))) {
      return;
    }

    this.#size = { width, height };
    this.#crowd = Math.max(this.#crowd, units.length);
    this.#shown.push(
      ...units.filter((unit) => !this.#hasShown(unit)).map(({ x, y }) => ({ x, y })),
    );

    const views = (needsAngle ? ANGLES : [this.#angle]).map((angle) => this.#viewAt(angle, units));
    const best = views.reduce((one, other) => (other.merit > one.merit ? other : one));
    this.#angle = best.angle;
    this.matrix = best.matrix;
    this.spritePx = needsAngle ? best.spritePx : this.spritePx;
  }

  /**
   * Looks straight down on the whole of a grid, with a sprite to a square.
   * @param {Grid} grid
   * @param {Size} size
   */
  frameBoard(grid, { width, height }) {
    const { top, other } = BOARD_MARGIN_PX;
    const centres = boundsOf(placesOf(grid, ".#"));
    const pitch = pitchOf(grid);
    this.spritePx = Math.max(
      1,
      Math.min(
        (width - 2 * other) / (centres.width + 1),
        (height - top - other) / (centres.height * pitch + 1 / pitch),
      ),
    );
    this.matrix = new DOMMatrix()
      .translate(width / 2, (height + top - other) / 2)
      .scale(this.#facing * this.spritePx, pitch * this.spritePx)
      .translate(-centres.x - centres.width / 2, -centres.y - centres.height / 2);
  }

  /**
   * @param {Position} point
   * @returns {Position}
   */
  toScreen({ x, y }) {
    return this.matrix.transformPoint({ x, y });
  }

  /**
   * @param {Position} point
   * @returns {Position}
   */
  toGround({ x, y }) {
    return this.matrix.inverse().transformPoint({ x, y });
  }

  /** @param {Position} point */
  #hasShown(point) {
    return this.#shown.some(({ x, y }) => x === point.x && y === point.y);
  }

  /** @param {Position} point */
  #sees(point) {
    const spot = this.toScreen(point);
    const [x, y] = [spot.x / this.#size.width, spot.y / this.#size.height];
    return x >= GROUND.left && x <= GROUND.right && y >= GROUND.top && y <= GROUND.bottom;
  }

  /**
   * @param {Angle} angle
   * @param {Position[]} units
   */
  #viewAt(angle, units) {
    const { lean, rise } = angle;
    const { width, height } = this.#size;
    const points = this.#shown.flatMap(withMargin);
    const ground = boundsOf(points);
    const slant = new DOMMatrix([1 - lean, -rise, lean, 1 - rise, 0, 0]).scale(
      this.#facing / ground.width,
      1 / ground.height,
    );

    const slanted = boundsOf(points.map((point) => slant.transformPoint(point)));
    const matrix = new DOMMatrix()
      .scale(width, height)
      .translate(GROUND.left, GROUND.top)
      .scale(
        (GROUND.right - GROUND.left) / slanted.width,
        (GROUND.bottom - GROUND.top) / slanted.height,
      )
      .translate(-slanted.x, -slanted.y)
      .multiply(slant);

    const room = roomAt(units.map(({ x, y }) => matrix.transformPoint({ x, y })));
    const side = Math.sqrt(width * height);
    const fittingPx = Math.min(room, side * SPRITE_SHARE.most);
    const spritePx = Math.max(fittingPx, side * SPRITE_SHARE.least);
    return {
      angle,
      matrix,
      spritePx,
      merit: fittingPx * (1 - ANGLE_COST * ((lean - USUAL_LEAN) ** 2 + rise ** 2)),
    };
  }
}
