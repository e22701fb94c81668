// What the server forgets at a drop or a restart, and the client must tell it again.

/** @import * as Protocol from "../types/protocol.js" */
/** @import { State } from "./state.js" */

export class Memory {
  /**
   * The battle that the player watches.
   * @type {string | undefined}
   */
  watched;

  /** @type {string | undefined} */
  #zone;
  /** @type {Set<Protocol.ChatListenRequest["channel"]>} */
  #leftChannels = new Set();
  /** @type {{battle: string, prompt: number, byUnit: Map<number, Protocol.Command>} | undefined} */
  #accepted;

  /**
   * Notes a request that the server has accepted, here and in the state.
   * @param {Protocol.Request} request
   * @param {State} state
   */
  note(request, state) {
    if (request.type === "zone_enter" || request.type === "zone_leave") {
      this.#zone = request.type === "zone_enter" ? request.zone : undefined;
    } else if (request.type === "chat_listen") {
      this.#leftChannels[request.on ? "delete" : "add"](request.channel);
    } else if (request.type === "battle_watch") {
      this.watched = request.battle;
    } else if (request.type === "battle_unwatch") {
      state.battle = state.battle?.spectator ? null : state.battle;
      this.watched = undefined;
    } else if (request.type === "battle_action_send") {
      const { battle, prompt, actions } = request;
      if (this.#accepted?.battle !== battle || this.#accepted.prompt !== prompt) {
        this.#accepted = { battle, prompt, byUnit: new Map() };
      }
      for (const action of actions) {
        this.#accepted.byUnit.set(action.unit, action);
      }
      if (state.prompt?.battle === battle && state.prompt.prompt === prompt) {
        markChosen(state.prompt, actions);
      }
    }
  }

  /**
   * The requests that return a new connection to its channels and its zone.
   * @returns {Protocol.Request[]}
   */
  audiences() {
    /** @type {Protocol.Request[]} */
    const requests = [];
    this.#leftChannels.forEach((channel) => {
      requests.push({ type: "chat_listen", channel, on: false });
    });
    if (this.#zone !== undefined) {
      requests.push({ type: "zone_enter", zone: this.#zone });
    }
    return requests;
  }

  /**
   * The commands that the server had accepted for this prompt, and now asks for again.
   * @param {Protocol.BattlePrompt} asked
   * @returns {Protocol.Command[]}
   */
  lostCommands({ battle, prompt, units }) {
    if (this.#accepted?.battle !== battle || this.#accepted.prompt !== prompt) {
      return [];
    }
    const { byUnit } = this.#accepted;
    return units.flatMap(({ unit, chosen }) => (chosen ? [] : (byUnit.get(unit) ?? [])));
  }
}

/**
 * @param {Protocol.BattlePrompt} prompt
 * @param {Protocol.Command[]} actions
 */
export function markChosen(prompt, actions) {
  for (const { unit, ...chosen } of actions) {
    const asked = prompt.units.find((each) => each.unit === unit);
    if (asked !== undefined) {
      asked.chosen = chosen;
    }
  }
}
