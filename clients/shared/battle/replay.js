// Feeds a finished battle to the playback, a step at a time or straight to any step, and fetches
// pages as it needs them.

import { redraw } from "../frames.js";
import { playback } from "./playback.js";

/** @import { Battle, Outcome, ReplayGetReply } from "../sdk/types/protocol.js" */

export class Replay {
  paused = false;

  #opening;
  #page;
  #fetchPage;
  #steps;
  /** How many steps the playback has been given. */
  #fed = 0;
  /** @type {number | undefined} The step that is sought. */
  #goal;
  #loading = false;

  /**
   * @param {Battle} opening
   * @param {ReplayGetReply} firstPage
   * @param {(after: string) => Promise<ReplayGetReply | undefined>} fetchPage Nothing pauses it.
   * @param {Outcome} [ownOutcome] The viewer's, if they fought.
   */
  constructor(opening, firstPage, fetchPage, ownOutcome) {
    this.#fetchPage = fetchPage;
    this.#opening = opening;
    this.#page = firstPage;
    this.#steps = [...firstPage.steps];
    this.ownOutcome = ownOutcome;
    this.outcome = firstPage.outcome;
    this.lastStep = firstPage.last_step;
  }

  get step() {
    return this.#goal ?? this.#fed;
  }

  get isOver() {
    return this.#fed === this.#steps.length && this.#page.next === undefined && !playback.busy;
  }

  get isPlaying() {
    return !this.paused && !this.isOver;
  }

  /** Whether `advance` has more to do, and need not wait for a page. */
  get isMoving() {
    return !this.#loading && (this.#goal !== undefined || this.isPlaying);
  }

  rewind() {
    playback.push({ ...this.#opening, type: "battle_start_sync" });
    this.#fed = 0;
  }

  /** Pauses or plays. One that is over plays from the start. */
  toggle() {
    this.paused = this.isPlaying;
    if (this.isOver) {
      this.seek(0);
    }
    redraw();
  }

  /** @param {number} step */
  seek(step) {
    this.#goal = step;
    redraw();
  }

  /**
   * Call it every frame.
   * @param {number} elapsedMs
   */
  advance(elapsedMs) {
    if (this.#goal !== undefined) {
      this.#approach(this.#goal);
    } else if (!this.paused) {
      playback.update(elapsedMs);
      if (!playback.busy) {
        this.#feed();
      }
    }
  }

  /** @param {number} goal */
  #approach(goal) {
    if (goal < this.#fed) {
      this.rewind();
    }
    do {
      playback.skip();
    } while (this.#fed < goal && this.#feed());

    this.#goal = this.#fed < goal && this.#loading ? goal : undefined;
    redraw();
  }

  /** Returns whether there was a step at hand. */
  #feed() {
    const step = this.#steps[this.#fed];
    if (step === undefined) {
      this.#load();
      return false;
    }

    this.#fed++;
    playback.push({ ...step, type: "battle_turn_result", battle: this.#opening.battle });
    return true;
  }

  async #load() {
    const after = this.#page.next;
    if (after === undefined || this.#loading) {
      return;
    }

    this.#loading = true;
    const page = await this.#fetchPage(after);
    this.#loading = false;
    if (page === undefined) {
      this.paused = true;
      this.#goal = undefined;
    } else {
      this.#page = page;
      this.#steps.push(...page.steps);
    }
    redraw();
  }
}
