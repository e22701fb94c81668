// Made from the JSDoc in src/ by `./dev types`.
/** @import { Goodbye, ServerMessage } from "../types/protocol.js" */
/** @import { Socket, Sockets } from "./sockets.js" */
/**
 * @typedef {object} Clock
 * @property {() => number} now In milliseconds.
 * @property {(delayMs: number, action: () => void) => () => void} after Returns its canceller.
 */
/**
 * @typedef {object} LinkOptions
 * @property {string} address In the form that `sockets` takes.
 * @property {Sockets} sockets
 * @property {boolean} [compact] False asks for JSON, even if the sockets can carry frames.
 * @property {number} [heartbeatMs] Between pings, and how long one may go unanswered. 10,000.
 * @property {number} [retryMinMs] The first wait before reconnecting, which then doubles. 250.
 * @property {number} [retryMaxMs] The longest such wait. 10,000.
 * @property {number} [requestTimeoutMs] How long a request waits for its reply. 30,000.
 * @property {Clock} [clock] In place of `Date.now` and `setTimeout`.
 * @property {() => number} [random] In place of `Math.random`.
 */
/**
 * @typedef {object} LinkHandlers
 * @property {() => void} open
 * @property {(message: ServerMessage) => void} message
 * @property {(reply: ServerMessage) => void} caughtUp The reply to a ping has ended `awaySince`.
 * @property {(cause: string) => void} lost The link is idle until `retry` or `dial`.
 */
/** Pings carry this id, which no other request has. */
export const HEARTBEAT_ID: 0;
export class Link {
    /**
     * @param {LinkOptions} options
     * @param {LinkHandlers} handlers
     */
    constructor(options: LinkOptions, handlers: LinkHandlers);
    /**
     * When the game was suspended, for as long as what is read may have waited in the socket.
     * @type {number | undefined}
     */
    awaySince: number | undefined;
    clock: Clock;
    /** What a login adds to ask for the encoding. */
    encoding: {
        encoding: string;
    } | {
        encoding?: undefined;
    };
    /** Connects now, giving up any connection that it has. */
    dial(address?: string): void;
    /**
     * Connects after a wait that grows with each failure. It is partly random, so that a restarted
     * server's players do not all return at once.
     */
    retry(address?: string): void;
    /**
     * Connects to the node that a `moved` names. If that fails, `retry` goes back to the configured
     * address.
     * @param {Goodbye} goodbye
     */
    follow(goodbye: Goodbye): void;
    /** Pings now, and gives the connection up unless the server answers soon. */
    probe(): void;
    /** Notes that the connection has proved good, so that the next retry is a quick one. */
    succeed(): void;
    /** @param {object} message */
    send(message: object): void;
    close(): void;
    #private;
}
export type Clock = {
    /**
     * In milliseconds.
     */
    now: () => number;
    /**
     * Returns its canceller.
     */
    after: (delayMs: number, action: () => void) => () => void;
};
export type LinkOptions = {
    /**
     * In the form that `sockets` takes.
     */
    address: string;
    sockets: Sockets;
    /**
     * False asks for JSON, even if the sockets can carry frames.
     */
    compact?: boolean | undefined;
    /**
     * Between pings, and how long one may go unanswered. 10,000.
     */
    heartbeatMs?: number | undefined;
    /**
     * The first wait before reconnecting, which then doubles. 250.
     */
    retryMinMs?: number | undefined;
    /**
     * The longest such wait. 10,000.
     */
    retryMaxMs?: number | undefined;
    /**
     * How long a request waits for its reply. 30,000.
     */
    requestTimeoutMs?: number | undefined;
    /**
     * In place of `Date.now` and `setTimeout`.
     */
    clock?: Clock | undefined;
    /**
     * In place of `Math.random`.
     */
    random?: (() => number) | undefined;
};
export type LinkHandlers = {
    open: () => void;
    message: (message: ServerMessage) => void;
    /**
     * The reply to a ping has ended `awaySince`.
     */
    caughtUp: (reply: ServerMessage) => void;
    /**
     * The link is idle until `retry` or `dial`.
     */
    lost: (cause: string) => void;
};
import type { Goodbye } from "../types/protocol.js";
import type { Sockets } from "./sockets.js";
import type { ServerMessage } from "../types/protocol.js";
