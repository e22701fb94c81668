// Adapters from each platform's sockets to the little that the SDK needs. The platform's API is
// always handed in, so that this file loads anywhere.

/**
 * @typedef {object} SocketHandlers None may be called before `connect` has returned.
 * @property {() => void} open
 * @property {(text: string) => void} message One whole message.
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
 * @property {(address: string, handlers: SocketHandlers) => Socket} connect
 */

/**
 * For browsers, Cocos Creator, LayaAir, Node.js 22 and the `ws` package. Addresses look like
 * `wss://example.com/ws`.
 * @param {new (address: string) => Socket & {
 *   onopen: unknown, onmessage: unknown, onerror: unknown, onclose: unknown}} WebSocketClass
 * @returns {Sockets}
 */
export function webSockets(WebSocketClass) {
  return {
    transport: "web",
    connect(address, handlers) {
      const socket = new WebSocketClass(address);
      socket.onopen = () => handlers.open();
      socket.onmessage = (/** @type {{data: unknown}} */ event) =>
        handlers.message(String(event.data));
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
    connect(address, handlers) {
      /** @param {{errMsg: string}} result */
      const fail = (result) => void Promise.resolve(result.errMsg).then(handlers.close);

      const task = wx.connectSocket({ url: address, fail });
      task.onOpen(() => handlers.open());
      task.onMessage((result) => handlers.message(String(result.data)));
      task.onError(fail);
      task.onClose(() => handlers.close("the connection was closed"));
      return { send: (data) => task.send({ data }), close: () => task.close({}) };
    },
  };
}

/**
 * @typedef {object} NodeStream
 * @property {(encoding: "utf8") => unknown} setEncoding
 * @property {(on: boolean) => unknown} setNoDelay
 * @property {(event: string, listener: (value: any) => void) => unknown} on
 * @property {(text: string) => unknown} write
 * @property {() => unknown} destroy
 */

/**
 * For Node.js, on the server's TCP listener. Addresses look like `example.com:7400`.
 * @param {{connect(options: any): NodeStream}} network The module `node:net`, or `node:tls`.
 * @param {object} [options] More options for its `connect`, such as `ca` and `servername`.
 * @returns {Sockets}
 */
export function nodeSockets(network, options = {}) {
  return {
    transport: "tcp",
    connect(address, handlers) {
      const [, host, port] = /^\[?([^/\]]+)\]?:(\d+)$/.exec(address) ?? [];
      if (host === undefined) {
        throw new Error("a TCP address is HOST:PORT");
      }

      // Before version 20, Node.js tries only a host's first address unless it is told.
      const stream = network.connect({ autoSelectFamily: true, ...options, host, port: +port });
      let unfinished = "";
      stream.setEncoding("utf8");
      stream.setNoDelay(true);
      stream.on("connect", () => handlers.open());
      stream.on("data", (/** @type {string} */ text) => {
        const lines = text.split("\n");
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? "";
        lines.forEach((line) => handlers.message(line));
      });
      stream.on("error", (/** @type {Error & {errors?: Error[]}} */ error) =>
        handlers.close((error.errors?.[0] ?? error).message),
      );
      stream.on("close", () => handlers.close("the connection was closed"));
      return { send: (text) => stream.write(`${text}\n`), close: () => stream.destroy() };
    },
  };
}
