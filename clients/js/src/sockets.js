// Adapters from each platform's sockets to the little that the SDK needs. The platform's API is
// always handed in, so that this file loads anywhere.

import { FRAME_BYTES_MAX } from "./compact.js";

/**
 * @typedef {object} SocketHandlers None may be called before `connect` has returned.
 * @property {() => void} open
 * @property {(data: string | Uint8Array) => void} message One whole message, or compact frame.
 * @property {(cause: string) => void} close It failed or was closed. Repeats are ignored.
 */

/**
 * @typedef {object} Socket
 * @property {(text: string) => void} send One whole message.
 * @property {() => void} close
 */

/**
 * @typedef {object} Sockets
 * @property {"web" | "tcp"} transport Which of the server's listeners they talk to.
 * @property {boolean} [binary] Whether they deliver compact frames. If not, the client uses JSON.
 * @property {(address: string, handlers: SocketHandlers) => Socket} connect
 */

const OPEN_BRACE = 123;
const NEWLINE = 10;
const LENGTH_BYTES_MAX = 4;

/** @param {unknown} data What a WebSocket delivers: text, or an ArrayBuffer. */
function contentOf(data) {
  return typeof data === "string" ? data : new Uint8Array(/** @type {ArrayBuffer} */ (data));
}

/**
 * For browsers, Cocos Creator, LayaAir, Node.js 22 and the `ws` package. Addresses look like
 * `wss://example.com/ws`.
 * @param {new (address: string) => Socket & {binaryType?: string,
 *   onopen: unknown, onmessage: unknown, onerror: unknown, onclose: unknown}} WebSocketClass
 * @returns {Sockets}
 */
export function webSockets(WebSocketClass) {
  return {
    transport: "web",
    binary: true,
    connect(address, handlers) {
      const socket = new WebSocketClass(address);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => handlers.open();
      socket.onmessage = (/** @type {{data: unknown}} */ event) =>
        handlers.message(contentOf(event.data));
      socket.onerror = (/** @type {{message?: string}} */ event) =>
        handlers.close(event.message || "the connection failed");
      socket.onclose = () => handlers.close("the connection was closed");
      return socket;
    },
  };
}

/**
 * @typedef {object} WechatSocketTask
 * @property {(options: {data: string}) => void} send
 * @property {(options: {}) => void} close
 * @property {(listener: () => void) => void} onOpen
 * @property {(listener: (result: {data: unknown}) => void) => void} onMessage
 * @property {(listener: (result: {errMsg: string}) => void) => void} onError
 * @property {(listener: () => void) => void} onClose
 */

/**
 * For WeChat mini-games, and platforms that copy their `connectSocket`. Addresses look like
 * `wss://example.com/ws`.
 * @param {{connectSocket(options: {url: string, fail: (result: {errMsg: string}) => void}):
 *   WechatSocketTask}} wx
 * @returns {Sockets}
 */
export function wechatSockets(wx) {
  return {
    transport: "web",
    binary: true,
    connect(address, handlers) {
      /** @param {{errMsg: string}} result */
      const fail = (result) => void Promise.resolve(result.errMsg).then(handlers.close);

      const task = wx.connectSocket({ url: address, fail });
      task.onOpen(() => handlers.open());
      task.onMessage((result) => handlers.message(contentOf(result.data)));
      task.onError(fail);
      task.onClose(() => handlers.close("the connection was closed"));
      return { send: (data) => task.send({ data }), close: () => task.close({}) };
    },
  };
}

/**
 * @typedef {object} NodeStream
 * @property {(on: boolean) => unknown} setNoDelay
 * @property {(event: string, listener: (value: any) => void) => unknown} on
 * @property {(text: string) => unknown} write
 * @property {() => unknown} destroy
 */

/**
 * Finds the line or the frame that a TCP stream's unread bytes begin with.
 * @param {Uint8Array} unread
 * @returns {{start: number, end: number} | undefined} Its content, which may not all be there yet.
 *   A line starts at 0.
 */
function findMessage(unread) {
  if (unread[0] === OPEN_BRACE) {
    return { start: 0, end: unread.indexOf(NEWLINE) + 1 || unread.length + 1 };
  }

  let length = 0;
  for (let at = 0; at < Math.min(unread.length, LENGTH_BYTES_MAX); at++) {
    length += (unread[at] % 128) * 128 ** at;
    if (unread[at] < 128) {
      return { start: at + 1, end: at + 1 + length };
    }
  }
  return unread.length < LENGTH_BYTES_MAX ? undefined : { start: 0, end: Infinity };
}

/**
 * @param {SocketHandlers} handlers
 * @returns {(chunk: Uint8Array) => void} Takes a TCP stream's bytes, however they are cut.
 */
function streamReader(handlers) {
  const { Buffer } = /** @type {any} */ (globalThis);
  let unread = Buffer.alloc(0);

  return (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let found = findMessage(unread); found !== undefined; found = findMessage(unread)) {
      if (found.end - found.start > FRAME_BYTES_MAX) {
        handlers.close("what answered is not a Turnstone server");
        return;
      } else if (found.end > unread.length) {
        return;
      }

      const content = unread.subarray(found.start, found.end);
      unread = unread.subarray(found.end);
      handlers.message(found.start === 0 ? content.toString() : content);
    }
  };
}

/**
 * For Node.js, on the server's TCP listener. Addresses look like `example.com:7400`.
 * @param {{connect(options: any): NodeStream}} network The module `node:net`, or `node:tls`.
 * @param {object} [options] More options for its `connect`, such as `ca` and `servername`.
 * @returns {Sockets}
 */
export function nodeSockets(network, options = {}) {
  return {
    transport: "tcp",
    binary: true,
    connect(address, handlers) {
      const [, host, port] = /^\[?([^/\]]+)\]?:(\d+)$/.exec(address) ?? [];
      if (host === undefined) {
        throw new Error("a TCP address is HOST:PORT");
      }

      // Before version 20, Node.js tries only a host's first address unless it is told.
      const stream = network.connect({ autoSelectFamily: true, ...options, host, port: +port });
      stream.setNoDelay(true);
      stream.on("connect", () => handlers.open());
      stream.on("data", streamReader(handlers));
      stream.on("error", (/** @type {Error & {errors?: Error[]}} */ error) =>
        handlers.close((error.errors?.[0] ?? error).message),
      );
      stream.on("close", () => handlers.close("the connection was closed"));
      return { send: (text) => stream.write(`${text}\n`), close: () => stream.destroy() };
    },
  };
}
