// Keeps one connection alive: heartbeats, backoff, and following a move to another node.

import { Decoder } from "./compact.js";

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
export const HEARTBEAT_ID = 0;

// Nodes that disagree could otherwise pass a client back and forth at full speed.
const QUICK_MOVES_MAX = 4;

const HEARTBEAT_MS = 10_000;
const PROBE_MS = 3000;

// The link looks at the clock this often, and a longer pause than `AWAY_MS` was the background.
const GLANCE_MS = 1000;
const AWAY_MS = 2500;

/** @type {Clock} */
const systemClock = {
  now: () => Date.now(),
  after(delayMs, action) {
    const platform = /** @type {any} */ (globalThis);
    const timer = platform.setTimeout(action, delayMs);
    return () => platform.clearTimeout(timer);
  },
};

export class Link {
  /**
   * When the game was suspended, for as long as what is read may have waited in the socket.
   * @type {number | undefined}
   */
  awaySince;

  #options;
  #handlers;
  /** @type {Socket | undefined} */
  #socket;
  #decoder = new Decoder();
  #cancelTimer = () => {};
  #cancelGlance = () => {};
  /** Infinite unless the socket is open. */
  #awakeAt = Infinity;
  #unansweredPings = 0;
  #heard = false;
  #failures = 0;
  /** Since a connection last lasted a heartbeat. */
  #moves = 0;

  /**
   * @param {LinkOptions} options
   * @param {LinkHandlers} handlers
   */
  constructor(options, handlers) {
    this.#options = options;
    this.#handlers = handlers;
    this.clock = options.clock ?? systemClock;
    /** What a login adds to ask for the encoding. */
    this.encoding =
      options.sockets.binary && options.compact !== false ? { encoding: "compact" } : {};
  }

  /** Connects now, giving up any connection that it has. */
  dial(address = this.#options.address) {
    this.close();
    this.#decoder = new Decoder();
    this.#heard = false;
    this.#beatLater();

    try {
      const socket = this.#options.sockets.connect(address, {
        open: () => this.#socket === socket && this.#open(),
        message: (data) => this.#socket === socket && this.#receive(data),
        close: (cause) => this.#socket === socket && this.#lose(`${address}: ${cause}`),
      });
      this.#socket = socket;
    } catch (error) {
      this.#lose(`${address}: ${/** @type {Error} */ (error).message}`);
    }
  }

  /**
   * Connects after a wait that grows with each failure. It is partly random, so that a restarted
   * server's players do not all return at once.
   */
  retry(address = this.#options.address) {
    const { retryMinMs = 250, retryMaxMs = 10_000, random = Math.random } = this.#options;
    const longestMs = Math.min(retryMaxMs, retryMinMs * 2 ** this.#failures++);

    this.close();
    this.#cancelTimer = this.clock.after((longestMs * (1 + random())) / 2, () =>
      this.dial(address),
    );
  }

  /**
   * Connects to the node that a `moved` names. If that fails, `retry` goes back to the configured
   * address.
   * @param {Goodbye} goodbye
   */
  follow(goodbye) {
    const home = this.#options.address;
    const node = goodbye[this.#options.sockets.transport] || home;
    const address = node.includes("://")
      ? node
      : home.replace(/^(\w+:\/\/)?[^/]*/, (_, scheme = "") => scheme + node);

    if (++this.#moves <= QUICK_MOVES_MAX) {
      this.dial(address);
    } else {
      this.retry(address);
    }
  }

  /** Pings now, and gives the connection up unless the server answers soon. */
  probe() {
    this.#ping(PROBE_MS);
  }

  /** Notes that the connection has proved good, so that the next retry is a quick one. */
  succeed() {
    this.#failures = 0;
  }

  /** @param {object} message */
  send(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  close() {
    const socket = this.#socket;
    this.#socket = this.awaySince = undefined;
    this.#awakeAt = Infinity;
    this.#unansweredPings = 0;
    this.#cancelTimer();
    this.#cancelGlance();
    socket?.close();
  }

  #open() {
    this.#heard = true;
    this.#glance();
    this.#handlers.open();
  }

  #glance() {
    this.#noticeAbsence();
    this.#cancelGlance = this.clock.after(GLANCE_MS, () => this.#glance());
  }

  /** Pings if the game has been suspended. All that waited comes ahead of the reply. */
  #noticeAbsence() {
    const last = this.#awakeAt;
    this.#awakeAt = this.clock.now();
    if (this.#awakeAt - last <= AWAY_MS) {
      return;
    }

    this.awaySince ??= last;
    if (this.#heard) {
      this.#ping();
    } else {
      this.#sendPing();
    }
  }

  /** @param {string | Uint8Array} data */
  #receive(data) {
    let message;
    try {
      message = typeof data === "string" ? JSON.parse(data) : this.#decoder.decode(data);
    } catch {
      message = null;
    }
    if (message !== undefined && typeof message?.type !== "string") {
      this.#lose("what answered is not a Turnstone server");
      return;
    }

    this.#noticeAbsence();
    this.#heard = true;
    const isPong = message?.id === HEARTBEAT_ID && ["ok", "error"].includes(message.type);
    if (isPong && --this.#unansweredPings <= 0 && this.awaySince !== undefined) {
      this.awaySince = undefined;
      this.#handlers.caughtUp(message);
    }
    if (message !== undefined) {
      this.#handlers.message(message);
    }
  }

  /** @param {string} cause */
  #lose(cause) {
    this.close();
    this.#handlers.lost(cause);
  }

  /** @param {number} [patienceMs] */
  #ping(patienceMs) {
    this.#heard = false;
    this.#beatLater(patienceMs);
    this.#sendPing();
  }

  #sendPing() {
    this.#unansweredPings++;
    this.send({ type: "ping", id: HEARTBEAT_ID });
  }

  // Silence is judged by an unanswered ping, not by the time passed, since a suspended game's
  // timers run late.
  #beatLater(delayMs = this.#options.heartbeatMs ?? HEARTBEAT_MS) {
    this.#cancelTimer();
    this.#cancelTimer = this.clock.after(delayMs, () => {
      if (!this.#heard) {
        this.#lose("the server does not answer");
        return;
      }

      this.#moves = 0;
      this.#noticeAbsence();
      if (this.#heard) {
        this.#ping();
      }
    });
  }
}
