// Made from the JSDoc in src/ by `./dev types`.
export { Client } from "./client.js";
export { TurnstoneError } from "./error.js";
export { Playback } from "./playback.js";
export type ClientEvents = import("./client.js").ClientEvents;
export type Credentials = import("./client.js").Credentials;
export type Clock = import("./link.js").Clock;
export type ClientOptions = import("./client.js").ClientOptions;
export type Status = import("./client.js").Status;
export type PlaybackEvents = import("./playback.js").PlaybackEvents;
export type PlaybackOptions = import("./playback.js").PlaybackOptions;
export type RequestType = import("./client.js").RequestType;
export type Socket = import("./sockets.js").Socket;
export type SocketHandlers = import("./sockets.js").SocketHandlers;
export type Sockets = import("./sockets.js").Sockets;
export type State = import("./state.js").State;
/**
 * What a request of that type takes.
 */
export type FieldsOf<Type extends RequestType> = import("./client.js").Fields<Type>;
/**
 * What it resolves to.
 */
export type ReplyTo<Type extends RequestType> = import("./client.js").Reply<Type>;
export { nodeSockets, webSockets, wechatSockets } from "./sockets.js";
export { applyEvent, emptyState, reduce } from "./state.js";
export * from "./protocol.js";
