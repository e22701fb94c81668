// The battle on screen, which the other files in this folder draw and change.

import { client, myId } from "../session.js";
import { Camera } from "./camera.js";

/** @import { Battle, BattleEndSync, Unit } from "../../sdk/types/protocol.js" */

/** @typedef {{title: string, outcome: string, result?: BattleEndSync}} Ending */

export class View {
  /** @type {Ending | undefined} */
  ending;
  /** @type {number | undefined} The unit whose action is being shown. */
  actor;
  /** @type {number | undefined} The unit whose details the player asked for. */
  inspected;
  /** @type {number[]} `rounds` has no forecast, so this is the order in which units last acted. */
  lastOrder;

  /**
   * @param {Battle} state As far as it has been shown.
   * @param {"fight" | "watch" | "replay"} role
   */
  constructor(state, role) {
    this.state = state;
    this.role = role;
    this.side = state.side ?? 0;
    this.auto = state.auto ?? false;
    this.camera = new Camera(this.side);
    this.lastOrder = [...state.units]
      .sort((one, other) => (other.values.speed ?? 0) - (one.values.speed ?? 0))
      .map(({ id }) => id);
  }

  /** Whether it is still being fought, which may end well before that has been shown. */
  get isLive() {
    return client.state.battle?.battle === this.state.battle;
  }

  /** @param {number | undefined} id */
  unit(id) {
    return this.state.units.find((unit) => unit.id === id);
  }

  /** @param {number | undefined} id */
  nameOf(id) {
    return this.unit(id)?.name ?? "Something";
  }

  /**
   * The name, with its owner's if another player has a unit of that name.
   * @param {number | undefined} id
   */
  fullNameOf(id) {
    const unit = this.unit(id);
    const isShared = this.state.units.some(
      ({ name, owner }) => name === unit?.name && owner !== unit.owner,
    );
    const owner = unit && isShared ? this.ownerOf(unit) : undefined;
    return owner ? `${owner.name}’s ${this.nameOf(id)}` : this.nameOf(id);
  }

  /** @param {Unit} unit */
  ownerOf(unit) {
    return this.state.players.find(({ id }) => id === unit.owner);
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

  /** @param {number | undefined} actor */
  setActor(actor) {
    const others = this.lastOrder.filter((id) => id !== this.actor && id !== actor);
    this.lastOrder = [...new Set([actor, ...others, this.actor])].filter((id) => id !== undefined);
    this.actor = actor;
  }

  /** The living units in the order of their coming turns. */
  get order() {
    const ids = this.state.mode === "rounds" ? this.lastOrder : this.state.order;
    return ids.flatMap((id) => this.unit(id) ?? []).filter((unit) => unit.alive && unit.slot > 0);
  }
}
