// The page's one playback, which all battles and replays go through.

import { Playback } from "../sdk/src/index.js";
import { durationOf } from "./effects.js";

/**
 * It hurries when results pile up, as they do when the AI plays, or a player does not wait.
 * @type {Playback}
 */
export const playback = new Playback({
  duration: (event) => durationOf(event) / Math.max(1, playback.backlog),
});
