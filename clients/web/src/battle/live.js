// A view of a battle as a player has it: with the connection behind it, and an ending.

import { View } from "../../shared/battle/view.js";
import { client } from "../session.js";

/** @import { Battle } from "../../shared/sdk/types/protocol.js" */
/** @import { Ending } from "./endings.js" */

export class LiveView extends View {
  /** @type {Ending | undefined} */
  ending;
  /** @type {Ending | undefined} That of the battle before, if this one began on top of it. */
  lastEnding;
  /** @type {string[]} The players who vote to surrender. */
  surrendering = [];

  /** @param {Battle} state */
  showFrom(state) {
    super.showFrom(state);
    this.ending = undefined;
    this.surrendering = [];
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
    return this.state.players.find(({ id }) => id === this.me)?.presence ?? "playing";
  }

  /** The prompt that the player may answer, also while earlier steps are still being shown. */
  get prompt() {
    return this.isLive && this.presence === "playing" ? client.state.prompt : null;
  }
}
