// The battle on screen, which the other files in this folder draw and change.

import { client, myId } from "../session.js";
import { Camera } from "./camera.js";
import { Log } from "./log.js";
import { Names } from "./names.js";

/** @import { Battle, Unit } from "../../sdk/types/protocol.js" */
/** @import { Ending } from "./endings.js" */
/** @import { Replay } from "./replay.js" */

export class View {
  /** @type {Ending | undefined} */
  ending;
  /** @type {Ending | undefined} That of the battle before, if this one began on top of it. */
  lastEnding;
  /** @type {number | undefined} The unit whose action is being shown. */
  actor;
  /** @type {number | "battle" | undefined} What the player has asked about: a unit, or the rest. */
  inspected;
  /** @type {string[]} The players who vote to surrender. */
  surrendering = [];

  /**
   * @param {Battle} state As far as it has been shown.
   * @param {Replay} [replay]
   */
  constructor(state, replay) {
    this.state = state;
    this.replay = replay;
    /** @type {"fight" | "watch" | "replay"} */
    this.role = replay ? "replay" : state.spectator ? "watch" : "fight";
    this.side = state.side ?? 0;
    this.camera = new Camera(this.side);
    this.names = new Names(state.players);
    this.log = new Log(this);
  }

  /**
   * Shows this state of the battle: as it opens, after a lost connection, or as a replay rewinds.
   * @param {Battle} state
   */
  showFrom(state) {
    this.state = state;
    this.ending = this.actor = undefined;
    this.surrendering = [];
    this.names.learn(state.units);
    this.log.resume();
  }

  /** Whether it is still being fought, which may end well before that has been shown. */
  get isLive() {
    return client.state.battle?.battle === this.state.battle;
  }

  /** The battle as the server last told it, which is what a prompt speaks of. */
  get latest() {
    return (this.isLive && client.state.battle) || this.state;
  }

  /** The player's own, in a fight. */
  get presence() {
    return this.state.players.find(({ id }) => id === myId())?.presence ?? "playing";
  }

  /** The prompt that the player may answer, also while earlier steps are still being shown. */
  get prompt() {
    return this.isLive && this.presence === "playing" ? client.state.prompt : null;
  }

  /** @param {number | undefined} id */
  unit(id) {
    return this.state.units.find((unit) => unit.id === id);
  }

  /** @param {Unit} unit */
  isMine(unit) {
    return unit.owner === myId();
  }

  /** @param {Unit} unit */
  statusesOf(unit) {
    return this.state.statuses.filter((status) =>
      status.holder === "slot"
        ? status.side === unit.side && status.slot === unit.slot
        : status.target === unit.id,
    );
  }

  /** The statuses of the battle, of a side or of a player. */
  get sharedStatuses() {
    return this.state.statuses.filter(({ holder }) => holder !== "unit" && holder !== "slot");
  }

  /** The living units in the order of their coming turns. */
  get order() {
    return this.state.order
      .flatMap((id) => this.unit(id) ?? [])
      .filter((unit) => unit.alive && unit.slot > 0);
  }
}
