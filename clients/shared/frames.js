// Draws the page again after a change. Frames run only while something changes, which spares a
// phone's battery.

import { steadily } from "./steady.js";

/** @type {{draw: () => void, tick: (elapsedMs: number) => boolean} | undefined} */
let page;
let isStale = false;
let isFrameDue = false;
let lastFrameMs = 0;

function wake() {
  if (!isFrameDue) {
    isFrameDue = true;
    lastFrameMs = performance.now();
    requestAnimationFrame(frame);
  }
}

function frame() {
  const isPlaying = page?.tick(performance.now() - lastFrameMs);
  isFrameDue = false;
  if (isPlaying) {
    wake();
  }
  if (page && isStale) {
    isStale = false;
    steadily(page.draw);
  }
}

/** Has the page drawn at the next frame, however often it is asked before that. */
export function redraw() {
  isStale = true;
  wake();
}

/**
 * @param {() => void} draw
 * @param {(elapsedMs: number) => boolean} tick Lets time pass, and says whether it wants more frames.
 */
export function startFrames(draw, tick) {
  page = { draw, tick };
  redraw();
}
