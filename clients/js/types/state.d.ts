// Made from the JSDoc in src/ by `./dev types`.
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
export function emptyState(): State;
/**
 * A deep copy, so that changing a state never changes the messages that it came from.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function copy<T>(value: T): T;
/**
 * Changes a battle's state by one event, of any kind, known or not.
 * @param {Protocol.BattleState} state
 * @param {Protocol.BattleEvent} event
 */
export function applyEvent(state: Protocol.BattleState, event: Protocol.BattleEvent): void;
/**
 * The battle that a `battle_start_sync` describes, as a state of its own.
 * @param {Protocol.BattleStartSync} message
 * @returns {Protocol.Battle}
 */
export function battleOf(message: Protocol.BattleStartSync): Protocol.Battle;
/**
 * Takes the reply to a ping. One that has waited in the socket overstates the time that is left.
 * @param {State} state
 * @param {Protocol.ServerMessage} reply
 * @param {number} now
 * @param {number} latest The deadline is not put off past this.
 */
export function correctDeadline(state: State, reply: Protocol.ServerMessage, now: number, latest: number): void;
/**
 * Changes a state by one message from the server.
 * @param {State} state
 * @param {Protocol.ServerMessage} message
 * @param {number} now In milliseconds.
 */
export function reduce(state: State, message: Protocol.ServerMessage, now: number): void;
export type State = {
    /**
     * Who is logged in.
     */
    player: Protocol.Player | null;
    party: Protocol.Party | null;
    /**
     * The matchmaking queue that the player waits in.
     */
    queue: string | null;
    /**
     * The one being fought or watched, as last received.
     */
    battle: Protocol.Battle | null;
    /**
     * The open prompt.
     */
    prompt: Protocol.BattlePrompt | null;
    /**
     * When it closes, by the client's clock.
     */
    deadline: number;
    /**
     * The players who have answered it.
     */
    ready: string[];
    /**
     * How the last battle ended.
     */
    result: Protocol.BattleEndSync | null;
};
import type * as Protocol from "../types/protocol.js";
