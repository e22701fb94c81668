export { Client } from "./client.js";
export { TurnstoneError } from "./error.js";
export { Playback } from "./playback.js";
export { nodeSockets, webSockets, wechatSockets } from "./sockets.js";
export { applyEvent, emptyState, reduce } from "./state.js";

/** @typedef {import("./client.js").ClientEvents} ClientEvents */
/** @typedef {import("./client.js").Credentials} Credentials */
/** @typedef {import("./link.js").Clock} Clock */
/** @typedef {import("./client.js").ClientOptions} ClientOptions */
/** @typedef {import("./client.js").Status} Status */
/** @typedef {import("./playback.js").PlaybackEvents} PlaybackEvents */
/** @typedef {import("./playback.js").PlaybackOptions} PlaybackOptions */
/** @typedef {import("./client.js").RequestType} RequestType */
/** @typedef {import("./sockets.js").Socket} Socket */
/** @typedef {import("./sockets.js").SocketHandlers} SocketHandlers */
/** @typedef {import("./sockets.js").Sockets} Sockets */
/** @typedef {import("./state.js").State} State */

/**
 * @template {RequestType} Type
 * @typedef {import("./client.js").Fields<Type>} FieldsOf What a request of that type takes.
 */

/**
 * @template {RequestType} Type
 * @typedef {import("./client.js").Reply<Type>} ReplyTo What it resolves to.
 */
