// Feeds a finished battle to a playback, one step at a time, fetching pages as it needs them.

import { ask } from "../session.js";

/** @import { Playback } from "../../sdk/src/index.js" */
/** @import { Outcome, ReplayGetReply } from "../../sdk/types/protocol.js" */

/** @type {Partial<Record<Outcome, Outcome>>} A replay's outcome is side 0's. */
const FOR_SIDE_1 = { victory: "defeat", defeat: "victory", fled: "victory" };

export class Replay {
  paused = false;

  #battle;
  #page;
  #side;
  #loading = false;

  /**
   * @param {string} battle
   * @param {ReplayGetReply} firstPage
   */
  constructor(battle, firstPage) {
    this.#battle = battle;
    this.#page = firstPage;
    this.#side = firstPage.state?.side;
  }

  /** @returns {Outcome | undefined} The viewer's outcome, once every step has been fed. */
  get outcome() {
    const { steps, next, outcome } = this.#page;
    const own = this.#side === 1 ? (FOR_SIDE_1[outcome] ?? outcome) : outcome;
    return steps.length === 0 && next === undefined ? own : undefined;
  }

  /** @param {Playback} playback */
  async feed(playback) {
    const step = this.#page.steps.shift();
    const after = this.#page.next;

    if (step !== undefined) {
      playback.push({ ...step, type: "battle_turn_result", battle: this.#battle });
    } else if (after !== undefined && !this.#loading) {
      this.#loading = true;
      const page = await ask("replay_get", { battle: this.#battle, after });
      this.#page = page ?? this.#page;
      this.paused ||= page === undefined;
      this.#loading = false;
    }
  }
}
