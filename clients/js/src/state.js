// The reducer: what a client knows, kept up from the server's messages.

/** @import * as Protocol from "../types/protocol.js" */

/**
 * @typedef {object} State
 * @property {Protocol.Player | null} player Who is logged in.
 * @property {Protocol.Party | null} party
 * @property {string | null} queue The matchmaking queue that the player waits in.
 * @property {Protocol.Battle | null} battle The one being fought or watched, as last received.
 * @property {Protocol.BattlePrompt | null} prompt The open prompt.
 * @property {number} deadline When it closes, by the client's clock.
 * @property {string[]} ready The players who have answered it.
 * @property {Protocol.BattleEndSync | null} result How the last battle ended.
 */

/** @returns {State} */
export function emptyState() {
  return {
    player: null,
    party: null,
    queue: null,
    battle: null,
    prompt: null,
    deadline: 0,
    ready: [],
    result: null,
  };
}

/**
 * A deep copy, so that changing a state never changes the messages that it came from.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function copy(value) {
  return typeof value === "object" ? JSON.parse(JSON.stringify(value)) : value;
}

/**
 * @param {Record<string, any>} into
 * @param {Record<string, any>} patch
 */
function merge(into, patch) {
  for (const [key, value] of Object.entries(patch)) {
    into[key] = key === "values" ? { ...into.values, ...value } : copy(value);
  }
}

/**
 * Changes a battle's state by one event, of any kind, known or not.
 * @param {Protocol.BattleState} state
 * @param {Protocol.BattleEvent} event
 */
export function applyEvent(state, event) {
  const { hp, target, list, id, remove, set = {} } = /** @type {Record<string, any>} */ (event);
  const unit = hp === undefined ? undefined : state.units.find((each) => each.id === target);
  if (unit !== undefined) {
    unit.hp = hp;
  }
  if (list === undefined) {
    merge(state, set);
    return;
  }

  const lists = /** @type {Record<string, any>} */ (state);
  /** @type {{id: number}[]} */
  const entries = (lists[list] ??= []);
  const found = entries.findIndex((entry) => entry.id >= id);
  const at = found < 0 ? entries.length : found;
  if (entries[at]?.id !== id) {
    entries.splice(at, 0, { id });
  }

  if (remove) {
    entries.splice(at, 1);
  } else {
    merge(entries[at], set);
  }
}

/**
 * The battle that a `battle_start_sync` describes, as a state of its own.
 * @param {Protocol.BattleStartSync} message
 * @returns {Protocol.Battle}
 */
export function battleOf(message) {
  const battle = /** @type {Protocol.Battle & {type?: string}} */ (copy(message));
  delete battle.type;
  return battle;
}

/**
 * Takes the reply to a ping. One that has waited in the socket overstates the time that is left.
 * @param {State} state
 * @param {Protocol.ServerMessage} reply
 * @param {number} now
 * @param {number} latest The deadline is not put off past this.
 */
export function correctDeadline(state, reply, now, latest) {
  const { battle, prompt, time_left_ms: leftMs } = /** @type {Protocol.PingReply} */ (reply);
  if (leftMs !== undefined && battle === state.prompt?.battle && prompt === state.prompt?.prompt) {
    state.deadline = Math.min(latest, now + leftMs);
  }
}

/**
 * Changes a state by one message from the server.
 * @param {State} state
 * @param {Protocol.ServerMessage} message
 * @param {number} now In milliseconds.
 */
export function reduce(state, message, now) {
  switch (message.type) {
    case "ok":
      correctDeadline(state, message, now, state.deadline);
      break;
    case "party_sync":
      state.party = message.party;
      break;
    case "party_disband":
      state.party = null;
      break;
    case "match_sync":
      state.queue = message.state === "queued" ? message.queue : null;
      break;
    case "battle_start_sync":
      Object.assign(state, { battle: battleOf(message), prompt: null, ready: [], result: null });
      break;
    case "battle_prompt":
      Object.assign(state, { prompt: message, deadline: now + message.time_left_ms, ready: [] });
      break;
    case "battle_ready":
      if (message.battle === state.prompt?.battle && message.prompt === state.prompt.prompt) {
        state.ready = message.players;
      }
      break;
    case "battle_presence":
      if (message.battle === state.battle?.battle) {
        const fighter = state.battle.players.find((each) => each.id === message.player);
        Object.assign(fighter ?? {}, { presence: message.presence });
      }
      break;
    case "battle_turn_result":
      if (message.battle === state.battle?.battle) {
        for (const event of message.events) {
          applyEvent(state.battle, event);
        }
        state.battle.step = message.step;
        Object.assign(state, { prompt: null, ready: [] });
      }
      break;
    case "battle_end_sync":
    case "battle_watch_end":
      if (message.battle === state.battle?.battle) {
        Object.assign(state, { battle: null, prompt: null, ready: [] });
      }
      if (message.type === "battle_end_sync") {
        state.result = message;
      }
      break;
  }
}
