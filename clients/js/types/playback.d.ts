// Made from the JSDoc in src/ by `./dev types`.
/** @extends {Emitter<PlaybackEvents>} */
export class Playback extends Emitter<PlaybackEvents> {
    /** @param {PlaybackOptions} [options] */
    constructor({ duration, maxBacklog }?: PlaybackOptions);
    /**
     * The battle as far as it has been shown.
     * @type {Protocol.Battle | null}
     */
    state: Protocol.Battle | null;
    set speed(speed: number);
    /** From 0.5 to 2; other values are brought within that. */
    get speed(): number;
    /** Whether something is being shown, or waits to be. */
    get busy(): boolean;
    /** How many results have not been shown to their end. */
    get backlog(): number;
    /**
     * Takes any message from the server, and ignores those that are not for showing. A start first
     * skips through all that waits, so that the last battle's `end` is never lost.
     * @param {Protocol.Push} message
     */
    push(message: Protocol.Push): void;
    /**
     * Lets time pass. Call it every frame.
     * @param {number} elapsedMs
     */
    update(elapsedMs: number): void;
    /** Catches up with all that was received, at once. */
    skip(): void;
    #private;
}
export type PlaybackEvents = {
    /**
     * Draw the battle afresh: it has begun, or been resumed.
     */
    start: Protocol.Battle;
    /**
     *   Animate it. It is already in the state. If `skipped`, only redraw.
     */
    event: {
        event: Protocol.BattleEvent;
        durationMs: number;
        skipped: boolean;
    };
    /**
     * All that was received has been shown.
     */
    idle: undefined;
    end: Protocol.BattleEndSync | Protocol.BattleWatchEnd;
};
export type PlaybackOptions = {
    /**
     * How many milliseconds an event
     * takes at normal speed. By default 400 for an action, 300 for damage and healing, else 0.
     */
    duration?: ((event: Protocol.BattleEvent) => number) | undefined;
    /**
     * How many results may wait; older ones are skipped. 8.
     */
    maxBacklog?: number | undefined;
};
import { Emitter } from "./emitter.js";
import type * as Protocol from "../types/protocol.js";
