// A player's session, which outlives any one connection.

import { Emitter } from "./emitter.js";
import { TurnstoneError } from "./error.js";
import { HEARTBEAT_ID, Link } from "./link.js";
import { Memory, markChosen } from "./memory.js";
import { correctDeadline, emptyState, reduce } from "./state.js";

/** @import * as Protocol from "../types/protocol.js" */
/** @import { LinkOptions } from "./link.js" */

/**
 * @typedef {object} SessionOptions
 * @property {() => Promise<string | undefined> | string | undefined} [freshTicket] Gets a ticket
 *   from the game's backend when the token has expired. If it fails or gives nothing, it is called
 *   again after a wait.
 */

/** @typedef {LinkOptions & SessionOptions} ClientOptions */
/**
 * @typedef {{name: string, portrait?: string} | {token: string} | {ticket: string}
 *   | {transfer_code: string, transfer_key?: string}} Credentials
 */
/** @typedef {"closed" | "connecting" | "online" | "reconnecting"} Status */
/** @typedef {Exclude<Protocol.Request["type"], "login">} RequestType */

/**
 * @template {RequestType} Type
 * @typedef {Omit<Extract<Protocol.Request, {type: Type}>, "type" | "id">} Fields
 */

/**
 * @template {RequestType} Type
 * @typedef {Type extends keyof Protocol.Replies ? Protocol.Replies[Type] : Protocol.Ok} Reply
 */

/**
 * Each push under its type; `message` for every push, known or not; and `status`, with the reason
 * when a connection has ended. The state is up to date by the time a listener runs.
 * @typedef {{[Push in Protocol.Push as Push["type"]]: Push}
 *   & {message: Protocol.Push, status: {status: Status, reason?: string}}} ClientEvents
 */

/**
 * @typedef {object} Pending
 * @property {Record<string, any>} message
 * @property {boolean} sent On the present connection.
 * @property {(reply: any) => void} resolve
 * @property {(error: TurnstoneError) => void} reject
 * @property {() => void} cancelTimeout
 */

const PROTOCOL = 1;
const FINAL_GOODBYES = ["replaced", "kicked", "logout"];
const PASSING_REFUSALS = ["unavailable", "rate_limited"];
const TOO_LATE = ["stale_prompt", "not_in_battle"];

/** @extends {Emitter<ClientEvents>} */
export class Client extends Emitter {
  /** @type {Status} */
  status = "closed";
  /** What the server has said so far. Read it; the client changes it in place. */
  state = emptyState();
  /**
   * Store this, and log in with it to return to the account.
   * @type {string | undefined}
   */
  token;

  #link;
  #timeoutMs;
  #freshTicket;
  /** @type {Credentials | undefined} */
  #credentials;
  /**
   * A fresh one, which the next login sends in place of the token.
   * @type {string | undefined}
   */
  #ticket;
  /**
   * The refusal of the token, while the game is being asked for a ticket.
   * @type {Protocol.Refusal | undefined}
   */
  #expiry;
  /** Lets this client, and no other, repeat a transfer whose reply was lost. */
  #transferKey = `${Math.random()} ${Math.random()}`;
  #cancelTicketTimeout = () => {};
  #loginUsedToken = false;
  /** @type {Pick<Pending, "resolve" | "reject"> | undefined} */
  #firstLogin;
  /**
   * Set while a cluster moves the player or asks a login to wait: until when the game is not told.
   * @type {number | undefined}
   */
  #detourEndsAt;
  /** After a move, until the new node has had its chance to speak of the party. */
  #partyInDoubt = false;
  /**
   * Of the login that awaits its reply.
   * @type {number | undefined}
   */
  #loginId;
  /**
   * Of the request that returns to the watched battle.
   * @type {number | undefined}
   */
  #rewatchId;
  #lastId = HEARTBEAT_ID;
  /** From the latest login. With a request's id, it makes a key that nobody has used. */
  #keyPrefix = "";
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #memory = new Memory();

  /** @param {ClientOptions} options */
  constructor(options) {
    super();
    if (typeof options?.address !== "string" || options.sockets?.connect === undefined) {
      throw new TypeError("A Client needs an address, and sockets such as webSockets(WebSocket).");
    }

    this.#timeoutMs = options.requestTimeoutMs ?? 30_000;
    this.#freshTicket = options.freshTicket;
    this.#link = new Link(options, {
      open: () => this.#sendLogin(),
      message: (message) => this.#receive(message),
      caughtUp: (reply) => correctDeadline(this.state, reply, this.#link.clock.now(), Infinity),
      lost: (cause) => this.#lose(cause),
    });
  }

  /**
   * Connects and logs in, or fails. Once it has succeeded, the client reconnects by itself.
   * @param {Credentials} credentials
   * @returns {Promise<Protocol.LoginReply>}
   */
  login(credentials) {
    return new Promise((resolve, reject) => {
      if (this.status !== "closed") {
        throw new TurnstoneError({ code: "forbidden", message: "Close the client first." });
      }

      const isTransfer = "transfer_code" in credentials;
      this.#credentials = isTransfer
        ? { ...credentials, transfer_key: credentials.transfer_key ?? this.#transferKey }
        : credentials;
      this.#firstLogin = { resolve, reject };
      this.token = "token" in credentials ? credentials.token : undefined;
      this.status = "connecting";
      this.emit("status", { status: this.status });
      if (this.status === "connecting") {
        this.#link.dial();
      }
    });
  }

  /**
   * Sends a request, at once or as soon as the client is online, and waits for its reply.
   * @template {RequestType} Type
   * @param {Type} type
   * @param {{} extends Fields<Type> ? [fields?: Fields<Type>] : [fields: Fields<Type>]} fields
   * @returns {Promise<Reply<Type>>} Rejects with a TurnstoneError.
   */
  request(type, ...fields) {
    return this.#enqueue({ ...fields[0], type });
  }

  /**
   * Answers the open prompt. The commands are sent again if a drop or a restart loses them.
   * @param {Protocol.Command[]} actions
   * @returns {Promise<boolean>} False if the prompt had closed. Rejects if a command is illegal.
   */
  async act(actions) {
    if (this.state.prompt === null) {
      return false;
    }

    const { battle, prompt } = this.state.prompt;
    try {
      await this.request("battle_action_send", { battle, prompt, actions });
      return true;
    } catch (error) {
      if (TOO_LATE.includes(/** @type {TurnstoneError} */ (error).code)) {
        return false;
      }
      throw error;
    }
  }

  /**
   * For when the game comes to the front, or the network changes. Cuts short the wait before the
   * next attempt; or, if the client seems to be online, finds out quickly whether it is, and
   * how long the open prompt really has left.
   */
  reconnect() {
    if (this.status === "reconnecting" && this.#expiry === undefined) {
      this.#link.dial();
    } else if (this.status === "online" && this.#detourEndsAt === undefined) {
      this.#link.probe();
    }
  }

  /** Disconnects. The token stays valid, unlike after the request `logout`. */
  close() {
    this.#end("closed", disconnected("the client was closed"));
  }

  /**
   * @param {Record<string, any>} fields
   * @returns {Promise<any>}
   */
  #enqueue(fields) {
    return new Promise((resolve, reject) => {
      if (this.status === "closed") {
        throw disconnected("the client is not logged in");
      }

      const id = ++this.#lastId;
      const expire = () => {
        this.#pending.delete(id);
        reject(new TurnstoneError({ code: "timeout", message: `No reply to ${fields.type}.` }));
      };
      const cancelTimeout = isCommand(fields)
        ? () => {}
        : this.#link.clock.after(this.#timeoutMs, expire);

      this.#pending.set(id, {
        message: { ...fields, id },
        sent: false,
        resolve,
        reject,
        cancelTimeout,
      });
      this.#flush();
    });
  }

  /**
   * Repeats a request that the server has forgotten. Nobody waits for the answer.
   * @param {Protocol.Request} request
   * @returns {number} Its id.
   */
  #restore(request) {
    this.#link.send({ ...request, id: ++this.#lastId });
    return this.#lastId;
  }

  #flush() {
    for (const pending of this.#pending.values()) {
      if (this.status === "online" && this.#detourEndsAt === undefined && !pending.sent) {
        pending.sent = true;
        if (isKeyed(pending.message)) {
          pending.message.key ??= `${this.#keyPrefix}-${pending.message.id}`;
        }
        this.#link.send(pending.message);
      }
    }
  }

  #sendLogin() {
    const { token } = this;
    const usual = token === undefined ? this.#credentials : { token };
    const credentials = this.#ticket === undefined ? usual : { ticket: this.#ticket };
    this.#loginUsedToken = token !== undefined && this.#ticket === undefined;
    this.#ticket = undefined;
    this.#loginId = ++this.#lastId;
    const login = { type: "login", id: this.#loginId, protocol: PROTOCOL, ...this.#link.encoding };
    this.#link.send({ ...credentials, ...login });
  }

  /** @param {Protocol.ServerMessage} message */
  #receive(message) {
    if (this.#partyInDoubt && message.type !== "party_sync" && message.type !== "goodbye") {
      this.state.party = null;
    }
    this.#partyInDoubt = false;

    if (message.type === "battle_end_sync" && message.battle === this.state.result?.battle) {
      return; // Repeated by the login that follows a move.
    }

    const askedAt = message.type === "battle_prompt" ? this.#link.awaySince : undefined;
    reduce(this.state, message, askedAt ?? this.#link.clock.now());
    if (message.type === "ok" || message.type === "error") {
      this.#receiveReply(message);
      return;
    }

    if (message.type === "battle_prompt") {
      this.#repeatCommands(message);
    } else if (message.type === "battle_watch_end" && message.battle === this.#memory.watched) {
      this.#memory.watched = undefined;
    } else if (message.type === "goodbye") {
      this.#leave(message);
    }

    this.emit("message", message);
    this.emit(message.type, message);
  }

  /** @param {Protocol.Ok | Protocol.Refusal} reply */
  #receiveReply(reply) {
    // A request that the server could not read is refused without an id, but in its turn.
    const id =
      reply.id ?? this.#loginId ?? Array.from(this.#pending).find(([, { sent }]) => sent)?.[0];
    if (id === undefined) {
      return;
    }

    const { watched } = this.#memory;
    if (id === this.#loginId) {
      this.#finishLogin(/** @type {Protocol.LoginReply | Protocol.Refusal} */ (reply));
    } else if (id === this.#rewatchId && reply.type === "error" && watched !== undefined) {
      this.#receive({ type: "battle_watch_end", battle: watched, reason: "unavailable" });
    } else {
      this.#settle(id, reply);
    }
  }

  /** @param {Protocol.LoginReply | Protocol.Refusal} reply */
  #finishLogin(reply) {
    this.#loginId = undefined;
    if (reply.type === "error") {
      this.#refuseLogin(reply);
      return;
    }

    const moved = this.status === "online";
    const lostQueue =
      this.status === "reconnecting" && reply.queue === undefined ? this.state.queue : null;
    this.token = reply.token ?? this.token;
    this.#keyPrefix = reply.key_prefix ?? "";
    Object.assign(this.state, moved ? {} : emptyState(), { player: reply.player });
    this.#partyInDoubt = moved;
    this.#detourEndsAt = undefined;
    this.status = "online";
    this.#link.succeed();

    this.#memory.audiences().forEach((request) => this.#restore(request));
    if (this.#memory.watched !== undefined) {
      this.#rewatchId = this.#restore({ type: "battle_watch", battle: this.#memory.watched });
    }
    this.#flush();

    this.#firstLogin?.resolve(reply);
    this.#firstLogin = undefined;
    if (!moved) {
      this.emit("status", { status: this.status });
    }
    if (lostQueue !== null) {
      this.#receive({ type: "match_sync", queue: lostQueue, state: "left", reason: "offline" });
    }
  }

  /** @param {Protocol.Refusal} refusal */
  #refuseLogin(refusal) {
    if (refusal.code === "unavailable" && this.#takeDetour()) {
      this.#link.retry();
    } else if (this.#firstLogin === undefined && PASSING_REFUSALS.includes(refusal.code)) {
      this.#lose(refusal.code);
    } else if (mayHaveExpired(refusal) && this.#loginUsedToken && this.#freshTicket) {
      this.#askForTicket(refusal, this.#freshTicket);
    } else {
      this.#end(refusal.code, new TurnstoneError(refusal));
    }
  }

  /**
   * @param {Protocol.Refusal} refusal
   * @param {NonNullable<SessionOptions["freshTicket"]>} freshTicket
   */
  async #askForTicket(refusal, freshTicket) {
    this.#expiry = refusal;
    if (this.status === "online") {
      this.#lose(refusal.code);
    }
    if (this.#expiry !== refusal) {
      return; // A listener has closed the client.
    }

    this.#link.close();
    this.#cancelTicketTimeout = this.#link.clock.after(this.#timeoutMs, () =>
      this.#useTicket(refusal, undefined),
    );
    this.#useTicket(refusal, await (async () => freshTicket())().catch(() => undefined));
  }

  /**
   * @param {Protocol.Refusal} refusal
   * @param {string | undefined} ticket
   */
  #useTicket(refusal, ticket) {
    if (this.#expiry !== refusal) {
      return;
    }

    this.#expiry = undefined;
    this.#cancelTicketTimeout();
    if (ticket) {
      this.#ticket = ticket;
      this.#link.dial();
    } else if (this.#firstLogin === undefined) {
      this.#link.retry();
    } else {
      this.#end(refusal.code, new TurnstoneError(refusal));
    }
  }

  /** Starts a detour, or goes on with one. Returns whether it still has time. */
  #takeDetour() {
    const now = this.#link.clock.now();
    this.#detourEndsAt ??= now + this.#timeoutMs;
    return now < this.#detourEndsAt;
  }

  /**
   * @param {number} id
   * @param {Protocol.Ok | Protocol.Refusal} reply
   */
  #settle(id, reply) {
    const pending = this.#pending.get(id);
    if (pending === undefined) {
      return;
    }

    this.#pending.delete(id);
    pending.cancelTimeout();
    if (reply.type === "error") {
      pending.reject(new TurnstoneError(reply));
    } else {
      this.#memory.note(/** @type {Protocol.Request} */ (pending.message), this.state);
      pending.resolve(reply);
    }
  }

  /**
   * A restarted server asks its open prompt again, having forgotten the commands that it took.
   * @param {Protocol.BattlePrompt} asked
   */
  #repeatCommands(asked) {
    const { battle, prompt } = asked;
    const unanswered = Array.from(this.#pending.values(), (pending) => pending.message)
      .filter((sent) => isCommand(sent) && sent.battle === battle && sent.prompt === prompt)
      .flatMap((sent) => sent.actions);
    markChosen(asked, unanswered);

    const actions = this.#memory.lostCommands(asked);
    if (actions.length > 0) {
      this.#restore({ type: "battle_action_send", battle, prompt, actions });
      markChosen(asked, actions);
    }
  }

  /** @param {Protocol.Goodbye} goodbye */
  #leave(goodbye) {
    const { reason } = goodbye;
    if (FINAL_GOODBYES.includes(reason)) {
      this.#end(reason, disconnected(`the server said goodbye: ${reason}`));
    } else if (reason === "moved" && this.#takeDetour()) {
      // Replies come ahead of a goodbye, so what is unanswered was not carried out.
      this.#pending.forEach((pending) => (pending.sent = false));
      this.#link.follow(goodbye);
    } else {
      this.#lose(reason);
    }
  }

  /** @param {string} reason */
  #lose(reason) {
    if (this.#firstLogin !== undefined) {
      if (this.#detourEndsAt !== undefined && this.#takeDetour()) {
        this.#link.retry();
      } else {
        this.#end(reason, disconnected(reason));
      }
      return;
    }

    // Only these two kinds are safe to repeat without knowing whether they arrived.
    for (const [id, pending] of this.#pending) {
      if (pending.sent && !isCommand(pending.message) && !isKeyed(pending.message)) {
        this.#abandon(id, disconnected(reason));
      }
      pending.sent = false;
    }

    this.#detourEndsAt = undefined;
    this.status = "reconnecting";
    this.#link.retry();
    this.emit("status", { status: this.status, reason });
  }

  /**
   * @param {number} id
   * @param {TurnstoneError} error
   */
  #abandon(id, error) {
    this.#pending.get(id)?.cancelTimeout();
    this.#pending.get(id)?.reject(error);
    this.#pending.delete(id);
  }

  /**
   * @param {string} reason
   * @param {TurnstoneError} error
   */
  #end(reason, error) {
    if (this.status === "closed") {
      return;
    }

    this.#link.close();
    this.#firstLogin?.reject(error);
    this.#pending.forEach((_, id) => this.#abandon(id, error));
    this.#firstLogin = this.#detourEndsAt = this.#ticket = this.#expiry = undefined;
    this.#cancelTicketTimeout();
    this.#memory = new Memory();
    this.status = "closed";
    this.emit("status", { status: this.status, reason });
  }
}

/**
 * A reason says that the account has moved or been deleted, which a ticket must not undo.
 * @param {Protocol.Refusal} refusal
 */
function mayHaveExpired(refusal) {
  return refusal.code === "bad_credentials" && refusal.reason === undefined;
}

/** @param {string} cause */
function disconnected(cause) {
  return new TurnstoneError({ code: "disconnected", message: `Disconnected: ${cause}.` });
}

/** @param {Record<string, any>} request */
function isCommand(request) {
  return request.type === "battle_action_send";
}

/** @param {Record<string, any>} request */
function isKeyed(request) {
  return request.type === "exchange_make";
}
