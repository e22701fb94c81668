// Under a replay: the button that pauses it, and the slider that seeks in it.

import { button, byId, html, render } from "../dom.js";

/** @import { Replay } from "./replay.js" */

/**
 * @param {Replay | undefined} replay
 * @param {Node[]} controls More of them, which stand before the slider.
 */
export function drawSeekBar(replay, controls = []) {
  const toggling = { key: "pause", class: "small", "data-local": true, "data-repeats": true };
  render(
    byId("replay-bar"),
    replay && [
      button(replay.isPlaying ? "Pause" : "Play", () => replay.toggle(), toggling),
      controls,
      html("input", { type: "range", id: "seek", max: replay.lastStep, "aria-label": "Progress" }),
      html("small", {}, `${replay.step} / ${replay.lastStep}`),
    ],
  );

  const slider = byId("seek");
  if (replay && slider instanceof HTMLInputElement) {
    slider.oninput = () => replay.seek(slider.valueAsNumber);
    slider.valueAsNumber = slider.matches(":active") ? slider.valueAsNumber : replay.step;
  }
}
