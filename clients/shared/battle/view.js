// The battle on screen, which the other files in this folder draw. None of them needs a connection.

import { redraw } from "../frames.js";
import { Camera } from "./camera.js";
import { animate } from "./effects.js";
import { Log } from "./log.js";
import { Names } from "./names.js";

/** @import { Battle, Unit } from "../sdk/types/protocol.js" */
/** @import { PlaybackEvents } from "../sdk/src/index.js" */
/** @import { Replay } from "./replay.js" */

export class View {
  /** @type {number | undefined} The unit whose action is being shown. */
  actor;
  /** @type {number | "battle" | undefined} What the player has asked about: a unit, or the rest. */
  inspected;

  /**
   * @param {Battle} state As far as it has been shown.
   * @param {string} [me] The player who looks on.
   * @param {Replay} [replay]
   */
  constructor(state, me, replay) {
    this.me = me;
    this.state = state;
    this.replay = replay;
    /** @type {"fight" | "watch" | "replay"} */
    this.role = replay ? "replay" : state.spectator ? "watch" : "fight";
    this.side = state.side ?? 0;
    this.camera = new Camera(this.side);
    this.names = new Names(state.players, me);
    this.log = new Log(this);
  }

  /**
   * Shows this state of the battle: as it opens, after a lost connection, or as a replay rewinds.
   * @param {Battle} state
   */
  showFrom(state) {
    this.state = state;
    this.actor = undefined;
    this.names.learn(state.units);
    this.log.resume();
  }

  /** @param {PlaybackEvents["event"]} shown */
  show({ event, durationMs, skipped }) {
    if (event.kind === "skip" || (event.kind === "action" && event.by !== "trigger")) {
      this.actor = event.unit;
    }
    if (event.list === "units") {
      this.names.learn(this.state.units);
    }
    this.log.tell(event);
    if (!skipped) {
      animate(this, event, durationMs);
    }
    redraw();
  }

  /** @param {number | undefined} id */
  unit(id) {
    return this.state.units.find((unit) => unit.id === id);
  }

  /** @param {Unit} unit */
  isMine(unit) {
    return unit.owner !== undefined && unit.owner === this.me;
  }

  /** @param {Unit} unit */
  statusesOf(unit) {
    return this.state.statuses.filter((status) =>
      status.holder === "slot"
        ? status.side === unit.side && status.slot === unit.slot
        : status.target === unit.id || (status.x === unit.x && status.y === unit.y),
    );
  }

  /** The statuses of the battle, of a side or of a player; and one of each kind of terrain. */
  get sharedStatuses() {
    const { statuses } = this.state;
    return statuses.filter((each) =>
      each.holder === "square"
        ? each ===
          statuses.find(({ holder, status }) => holder === "square" && status === each.status)
        : each.holder !== "unit" && each.holder !== "slot",
    );
  }

  /** The living units in the order of their coming turns. */
  get order() {
    return this.state.order
      .flatMap((id) => this.unit(id) ?? [])
      .filter((unit) => unit.alive && unit.slot > 0);
  }
}
