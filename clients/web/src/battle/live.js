// A view of a battle as a player has it: with the connection behind it, and an ending.

import { listed } from "../../shared/battle/sentences.js";
import { View } from "../../shared/battle/view.js";
import { ask, client, toast } from "../session.js";

/** @import { Battle, BattlePrompt, Command, Presence } from "../../shared/sdk/types/protocol.js" */
/** @import { Ending } from "./endings.js" */

/** @type {Partial<Record<Presence, string>>} */
const ABSENCES = {
  auto: "The AI is playing for you.",
  idle: "You were away, so the AI is playing for you.",
};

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

  get waitingHint() {
    if (this.prompt === null) {
      return ABSENCES[this.presence];
    }
    const slow = this.state.players
      .filter((player) => player.presence === "playing" && player.id !== this.me)
      .filter(({ id }) => !client.state.ready.includes(id))
      .map(({ name }) => name);
    return `Waiting for ${(this.state.mode === "rounds" && listed(slow)) || "the others"}…`;
  }

  get takeBack() {
    const isAway = this.isLive && this.presence !== "playing";
    return isAway ? () => ask("battle_auto", { on: false }) : undefined;
  }

  /**
   * @param {BattlePrompt} answered
   * @param {Command} command
   */
  send({ battle, prompt }, command) {
    this.lastEnding = undefined;
    return ask("battle_action_send", { battle, prompt, actions: [command] });
  }

  /** @param {Command & {skill: string}} command */
  async cutIn(command) {
    this.lastEnding = undefined;
    if (await ask("battle_queue_send", { battle: this.state.battle, ...command })) {
      toast(`${this.names.of(command.unit)} will cut in as soon as it can.`);
    }
  }
}
