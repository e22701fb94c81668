// Shows a battle at the pace of its animations, so that the displayed state trails the received one.

import { Emitter } from "./emitter.js";
import { applyEvent, battleOf } from "./state.js";

/** @import * as Protocol from "../types/protocol.js" */

/**
 * @typedef {object} PlaybackEvents
 * @property {Protocol.Battle} start Draw the battle afresh: it has begun, or been resumed.
 * @property {{event: Protocol.BattleEvent, durationMs: number, skipped: boolean}} event
 *   Animate it. It is already in the state. If `skipped`, only redraw.
 * @property {undefined} idle All that was received has been shown.
 * @property {Protocol.BattleEndSync | Protocol.BattleWatchEnd} end
 */

/**
 * @typedef {object} PlaybackOptions
 * @property {(event: Protocol.BattleEvent) => number} [duration] How many milliseconds an event
 *   takes at normal speed. By default 400 for an action, 300 for damage and healing, else 0.
 * @property {number} [maxBacklog] How many results may wait; older ones are skipped. 8.
 */

const SPEED_MIN = 0.5;
const SPEED_MAX = 2;

/** @type {Record<string, number | undefined>} */
const DURATIONS_MS = { action: 400, damage: 300, heal: 300 };

/** @extends {Emitter<PlaybackEvents>} */
export class Playback extends Emitter {
  /**
   * The battle as far as it has been shown.
   * @type {Protocol.Battle | null}
   */
  state = null;

  #duration;
  #maxBacklog;
  /** @type {(Protocol.BattleTurnResult | PlaybackEvents["end"])[]} */
  #queue = [];
  #nextEvent = 0;
  #waitMs = 0;
  #busy = false;
  #speed = 1;

  /** @param {PlaybackOptions} [options] */
  constructor({ duration = (event) => DURATIONS_MS[event.kind] ?? 0, maxBacklog = 8 } = {}) {
    super();
    this.#duration = duration;
    this.#maxBacklog = maxBacklog;
  }

  /** From 0.5 to 2; other values are brought within that. */
  get speed() {
    return this.#speed;
  }

  set speed(speed) {
    this.#speed = Math.min(SPEED_MAX, Math.max(SPEED_MIN, speed || 0));
  }

  /** Whether something is being shown, or waits to be. */
  get busy() {
    return this.#busy;
  }

  /** How many results have not been shown to their end. */
  get backlog() {
    return this.#queue.filter((message) => message.type === "battle_turn_result").length;
  }

  /**
   * Takes any message from the server, and ignores those that are not for showing. A start first
   * skips through all that waits, so that the last battle's `end` is never lost.
   * @param {Protocol.Push} message
   */
  push(message) {
    const { type } = message;
    if (type === "battle_start_sync") {
      this.#catchUp();
      this.state = battleOf(message);
      this.#busy = false;
      this.emit("start", this.state);
    } else if (
      type === "battle_end_sync" ||
      type === "battle_watch_end" ||
      (type === "battle_turn_result" && message.battle === this.state?.battle)
    ) {
      this.#queue.push(message);
      this.#busy = true;
      while (this.backlog > this.#maxBacklog) {
        this.#showNext(true);
      }
    }
  }

  /**
   * Lets time pass. Call it every frame.
   * @param {number} elapsedMs
   */
  update(elapsedMs) {
    this.#waitMs -= this.#waitMs > 0 ? elapsedMs * this.#speed : 0;
    while (this.#waitMs <= 0 && this.#queue.length > 0) {
      this.#showNext(false);
    }

    if (this.#waitMs <= 0 && this.#busy) {
      this.#waitMs = 0;
      this.#busy = false;
      this.emit("idle", undefined);
    }
  }

  /** Catches up with all that was received, at once. */
  skip() {
    this.#catchUp();
    this.update(0);
  }

  #catchUp() {
    while (this.#queue.length > 0) {
      this.#showNext(true);
    }
    this.#waitMs = 0;
  }

  /** @param {boolean} skipped */
  #showNext(skipped) {
    const message = this.#queue[0];
    const state = /** @type {Protocol.Battle} */ (this.state);
    if (message.type !== "battle_turn_result") {
      this.#queue.shift();
      this.emit("end", message);
      return;
    }

    const event = message.events[this.#nextEvent++];
    if (this.#nextEvent >= message.events.length) {
      this.#queue.shift();
      this.#nextEvent = 0;
      state.step = message.step;
    }
    if (event !== undefined) {
      const durationMs = skipped ? 0 : this.#duration(event);
      applyEvent(state, event);
      this.#waitMs += durationMs;
      this.emit("event", { event, durationMs: durationMs / this.#speed, skipped });
    }
  }
}
