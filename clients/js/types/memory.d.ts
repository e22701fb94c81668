// Made from the JSDoc in src/ by `./dev types`.
/**
 * @param {Protocol.BattlePrompt} prompt
 * @param {Protocol.Command[]} actions
 */
export function markChosen(prompt: Protocol.BattlePrompt, actions: Protocol.Command[]): void;
/** @import * as Protocol from "../types/protocol.js" */
/** @import { State } from "./state.js" */
export class Memory {
    /**
     * The battle that the player watches.
     * @type {string | undefined}
     */
    watched: string | undefined;
    /**
     * Notes a request that the server has accepted, here and in the state.
     * @param {Protocol.Request} request
     * @param {State} state
     */
    note(request: Protocol.Request, state: State): void;
    /**
     * The requests that return a new connection to its channels and its zone.
     * @returns {Protocol.Request[]}
     */
    audiences(): Protocol.Request[];
    /**
     * The commands that the server had accepted for this prompt, and now asks for again.
     * @param {Protocol.BattlePrompt} asked
     * @returns {Protocol.Command[]}
     */
    lostCommands({ battle, prompt, units }: Protocol.BattlePrompt): Protocol.Command[];
    #private;
}
import type * as Protocol from "../types/protocol.js";
import type { State } from "./state.js";
