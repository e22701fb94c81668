// Made from the JSDoc in src/ by `./dev types`.
/**
 * For browsers, Cocos Creator, LayaAir, Node.js 22 and the `ws` package. Addresses look like
 * `wss://example.com/ws`.
 * @param {new (address: string) => Socket & {binaryType?: string,
 *   onopen: unknown, onmessage: unknown, onerror: unknown, onclose: unknown}} WebSocketClass
 * @returns {Sockets}
 */
export function webSockets(WebSocketClass: new (address: string) => Socket & {
    binaryType?: string;
    onopen: unknown;
    onmessage: unknown;
    onerror: unknown;
    onclose: unknown;
}): Sockets;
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
export function wechatSockets(wx: {
    connectSocket(options: {
        url: string;
        fail: (result: {
            errMsg: string;
        }) => void;
    }): WechatSocketTask;
}): Sockets;
/**
 * For Node.js, on the server's TCP listener. Addresses look like `example.com:7400`.
 * @param {{connect(options: any): NodeStream}} network The module `node:net`, or `node:tls`.
 * @param {object} [options] More options for its `connect`, such as `ca` and `servername`.
 * @returns {Sockets}
 */
export function nodeSockets(network: {
    connect(options: any): NodeStream;
}, options?: object): Sockets;
export type WechatSocketTask = {
    send: (options: {
        data: string;
    }) => void;
    close: (options: {}) => void;
    onOpen: (listener: () => void) => void;
    onMessage: (listener: (result: {
        data: unknown;
    }) => void) => void;
    onError: (listener: (result: {
        errMsg: string;
    }) => void) => void;
    onClose: (listener: () => void) => void;
};
export type NodeStream = {
    setNoDelay: (on: boolean) => unknown;
    on: (event: string, listener: (value: any) => void) => unknown;
    write: (text: string) => unknown;
    destroy: () => unknown;
};
/**
 * None may be called before `connect` has returned.
 */
export type SocketHandlers = {
    open: () => void;
    /**
     * One whole message, or compact frame.
     */
    message: (data: string | Uint8Array) => void;
    /**
     * It failed or was closed. Repeats are ignored.
     */
    close: (cause: string) => void;
};
export type Socket = {
    /**
     * One whole message.
     */
    send: (text: string) => void;
    close: () => void;
};
export type Sockets = {
    /**
     * Which of the server's listeners they talk to.
     */
    transport: "web" | "tcp";
    /**
     * Whether they deliver compact frames. If not, the client uses JSON.
     */
    binary?: boolean | undefined;
    connect: (address: string, handlers: SocketHandlers) => Socket;
};
