// Made from the JSDoc in src/ by `./dev types`.
/** @extends {Emitter<ClientEvents>} */
export class Client extends Emitter<ClientEvents> {
    /** @param {ClientOptions} options */
    constructor(options: ClientOptions);
    /** @type {Status} */
    status: Status;
    /** What the server has said so far. Read it; the client changes it in place. */
    state: import("./state.js").State;
    /**
     * Store this, and log in with it to return to the account.
     * @type {string | undefined}
     */
    token: string | undefined;
    /**
     * Connects and logs in, or fails. Once it has succeeded, the client reconnects by itself.
     * @param {Credentials} credentials
     * @returns {Promise<Protocol.LoginReply>}
     */
    login(credentials: Credentials): Promise<Protocol.LoginReply>;
    /**
     * Sends a request, at once or as soon as the client is online, and waits for its reply.
     * @template {RequestType} Type
     * @param {Type} type
     * @param {{} extends Fields<Type> ? [fields?: Fields<Type>] : [fields: Fields<Type>]} fields
     * @returns {Promise<Reply<Type>>} Rejects with a TurnstoneError.
     */
    request<Type extends RequestType>(type: Type, ...fields: {} extends Fields<Type> ? [fields?: Fields<Type>] : [fields: Fields<Type>]): Promise<Reply<Type>>;
    /**
     * Answers the open prompt. The commands are sent again if a drop or a restart loses them.
     * @param {Protocol.Command[]} actions
     * @returns {Promise<boolean>} False if the prompt had closed. Rejects if a command is illegal.
     */
    act(actions: Protocol.Command[]): Promise<boolean>;
    /**
     * For when the game comes to the front, or the network changes. Cuts short the wait before the
     * next attempt; or, if the client seems to be online, finds out quickly whether it is, and
     * how long the open prompt really has left.
     */
    reconnect(): void;
    /** Disconnects. The token stays valid, unlike after the request `logout`. */
    close(): void;
    #private;
}
export type SessionOptions = {
    /**
     * Gets a ticket
     * from the game's backend when the token has expired. If it fails or gives nothing, it is called
     * again after a wait.
     */
    freshTicket?: (() => Promise<string | undefined> | string | undefined) | undefined;
};
export type ClientOptions = LinkOptions & SessionOptions;
export type Credentials = {
    name: string;
    portrait?: string;
} | {
    token: string;
} | {
    ticket: string;
} | {
    transfer_code: string;
    transfer_key?: string;
};
export type Status = "closed" | "connecting" | "online" | "reconnecting";
export type RequestType = Exclude<Protocol.Request["type"], "login">;
export type Fields<Type extends RequestType> = Omit<Extract<Protocol.Request, {
    type: Type;
}>, "type" | "id">;
export type Reply<Type extends RequestType> = Type extends keyof Protocol.Replies ? Protocol.Replies[Type] : Protocol.Ok;
/**
 * Each push under its type; `message` for every push, known or not; and `status`, with the reason
 * when a connection has ended. The state is up to date by the time a listener runs.
 */
export type ClientEvents = { [Push in Protocol.Push as Push["type"]]: Push; } & {
    message: Protocol.Push;
    status: {
        status: Status;
        reason?: string;
    };
};
export type Pending = {
    message: Record<string, any>;
    /**
     * On the present connection.
     */
    sent: boolean;
    resolve: (reply: any) => void;
    reject: (error: TurnstoneError) => void;
    cancelTimeout: () => void;
};
import { Emitter } from "./emitter.js";
import type * as Protocol from "../types/protocol.js";
import type { LinkOptions } from "./link.js";
import { TurnstoneError } from "./error.js";
