// A client whose sockets, clock and randomness belong to the test.
import { Client } from "../../../clients/js/src/index.js";

export const PLAYER = { id: "guest:ann", name: "Ann", level: 1, portrait: "" };

function fakeClock() {
  const timers = new Set();
  let nowMs = 0;

  return {
    timers,
    now: () => nowMs,
    after(delayMs, action) {
      const timer = { atMs: nowMs + delayMs, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    advance(elapsedMs) {
      const endMs = nowMs + elapsedMs;
      for (;;) {
        const [due] = [...timers].sort((one, other) => one.atMs - other.atMs);
        if (due === undefined || due.atMs > endMs) {
          break;
        }
        timers.delete(due);
        nowMs = due.atMs;
        due.action();
      }
      nowMs = endMs;
    },
  };
}

function fakeSocket(address, handlers) {
  const socket = {
    address,
    sent: [],
    closed: false,
    send: (text) => socket.sent.push(JSON.parse(text)),
    close: () => (socket.closed = true),
    open: handlers.open,
    drop: () => handlers.close("dropped"),
    write: handlers.message,
    push: (type, fields) => handlers.message(JSON.stringify({ type, ...fields })),
    accept: (fields) => socket.push("ok", { id: socket.sent.at(-1).id, ...fields }),
    refuse: (code) => socket.push("error", { id: socket.sent.at(-1).id, code, message: "No." }),
    types: () => socket.sent.map(({ type }) => type),
  };
  return socket;
}

export function fakeWorld(options = {}) {
  const clock = fakeClock();
  const sockets = [];
  const connect = (address, handlers) => sockets[sockets.push(fakeSocket(address, handlers)) - 1];
  const client = new Client({
    address: "wss://home:7401/ws",
    sockets: { transport: "web", connect },
    random: () => 1,
    clock,
    ...options,
  });

  /** Opens the newest socket, and accepts its login. */
  const welcome = (fields) => {
    const socket = sockets.at(-1);
    socket.open();
    socket.accept({ player: PLAYER, ...fields });
    return socket;
  };
  const reconnect = () => {
    sockets.at(-1).drop();
    clock.advance(250);
    return welcome();
  };
  return { client, clock, sockets, welcome, reconnect };
}

export function onlineWorld(options) {
  const world = fakeWorld(options);
  world.client.login({ name: "Ann" });
  return { ...world, socket: world.welcome({ token: "secret" }) };
}
