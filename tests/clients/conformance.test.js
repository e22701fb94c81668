// Replays clients/conformance against the JavaScript SDK, and tries what only this language has.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { Client, Playback } from "../../clients/js/src/index.js";
import { COMMON, TRANSCRIPTS } from "./support/conformance.js";

const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const common = read(COMMON);
const FRAME_MS = 1000;

function matches(value, pattern) {
  if (pattern === "*") {
    return value !== undefined && value !== null;
  }
  if (pattern === null || typeof pattern !== "object") {
    return (value ?? null) === pattern;
  }
  return (
    typeof value === "object" &&
    value !== null &&
    (!Array.isArray(pattern) || value.length === pattern.length) &&
    Object.entries(pattern).every(([key, part]) => matches(value[key], part))
  );
}

class Clock {
  timers = new Set();
  nowMs = 0;
  now = () => this.nowMs;

  after(delayMs, action) {
    const timer = { atMs: this.nowMs + delayMs, action };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  jump(elapsedMs) {
    this.nowMs += elapsedMs;
    for (const timer of [...this.timers].sort((one, other) => one.atMs - other.atMs)) {
      if (timer.atMs <= this.nowMs && this.timers.delete(timer)) {
        timer.action();
      }
    }
  }
}

class World {
  logs = { dialed: [], sent: [], statuses: [], heard: [], outcomes: [], asked: [], shown: [] };
  clock = new Clock();
  open = new Set();
  ids = {};

  constructor({ random = 1, tickets, ...options } = {}, more = {}) {
    const { logs } = this;
    const freshTicket = () => {
      logs.asked.push("ticket");
      return new Promise((resolve) => (this.giveTicket = resolve));
    };
    this.client = new Client({
      address: "wss://home:7401/ws",
      sockets: { transport: "web", binary: true, connect: (...given) => this.connect(...given) },
      clock: this.clock,
      random: () => random,
      retryMaxMs: options.retry_max_ms,
      requestTimeoutMs: options.request_timeout_ms,
      compact: options.compact,
      freshTicket: tickets && freshTicket,
      ...more,
    });
    this.client.on("status", (change) => logs.statuses.push(change));
    this.client.on("message", (message) => logs.heard.push(message));
    this.client.on("message", (message) => this.playback.push(message));

    this.playback = new Playback({ maxBacklog: options.max_backlog });
    this.playback.on("event", (all) => logs.shown.push({ ...all, duration_ms: all.durationMs }));
    for (const name of ["start", "idle", "end"]) {
      this.playback.on(name, () => logs.shown.push(name));
    }
  }

  connect(address, handlers) {
    this.logs.dialed.push(address);
    this.open.add((this.socket = handlers));
    queueMicrotask(handlers.open);
    const send = (text) => {
      const message = JSON.parse(text);
      this.ids[message.type] = message.id;
      this.logs.sent.push(message);
    };
    return { send, close: () => this.open.delete(handlers) };
  }

  track(label, promise, name = "reply") {
    promise.then(
      (value) => this.logs.outcomes.push({ label, [name]: value }),
      (error) => this.logs.outcomes.push({ label, error }),
    );
  }

  observe(what) {
    const { status, token, state } = this.client;
    const values = { status, token, state, open: this.open.size, playback: this.playback };
    return what in values ? values[what] : this.logs[what].splice(0);
  }

  async run(steps) {
    for (const [verb, ...given] of steps) {
      await VERBS[verb](this, ...given);
      await settle();
    }
  }
}

const VERBS = {
  options: () => {},
  do: (world, name) => world.run(common[name]),
  login: (world, credentials) => world.track("login", world.client.login(credentials)),
  request: (world, label, type, fields) => world.track(label, world.client.request(type, fields)),
  act: (world, label, actions) => world.track(label, world.client.act(actions), "accepted"),
  reconnect: (world) => world.client.reconnect(),
  close: (world) => world.client.close(),
  ticket: (world, ticket) => world.giveTicket(ticket ?? undefined),
  receive: (world, message) => world.socket.message(JSON.stringify(message)),
  reply: (world, type, message) => VERBS.receive(world, { ...message, id: world.ids[type] }),
  text: (world, text) => world.socket.message(text),
  bytes: (world, hex) => world.socket.message(new Uint8Array(Buffer.from(hex, "hex"))),
  drop: (world) => world.socket.close("dropped"),
  async wait(world, elapsedMs) {
    for (let leftMs = elapsedMs; leftMs > 0; leftMs -= FRAME_MS) {
      await world.run([["sleep", Math.min(leftMs, FRAME_MS)]]);
    }
  },
  sleep: (world, elapsedMs) => world.clock.jump(elapsedMs),
  play: (world, elapsedMs) => world.playback.update(elapsedMs),
  skip: (world) => world.playback.skip(),
  speed: (world, speed) => (world.playback.speed = speed),
  expect(world, what, pattern) {
    const value = world.observe(what);
    const complaint = `${what} is ${JSON.stringify(value)}, not ${JSON.stringify(pattern)}`;
    assert.ok(matches(value, pattern), complaint);
  },
};

for (const [name, steps] of TRANSCRIPTS.flatMap((file) => Object.entries(read(file)))) {
  test(name, async () => {
    const world = new World(steps[0][0] === "options" ? steps[0][1] : {});
    await world.run(steps);
    world.client.close();
    assert.equal(world.clock.timers.size, 0, "A timer outlives the client.");
  });
}

test("a client without sockets is refused with advice", () => {
  assert.throws(() => new Client({ address: "ws://home/ws" }), /webSockets\(WebSocket\)/);
});

test("a listener may close the client as it begins to connect", async () => {
  const { client, logs } = new World();
  client.on("status", () => client.close());
  await assert.rejects(client.login({ name: "Ann" }), {
    name: "TurnstoneError",
    code: "disconnected",
  });
  assert.deepEqual(logs.dialed, []);
});

test("a removed listener hears no more, and a socket that was given up is not heard", async () => {
  const world = new World();
  await world.run(common["log in"]);
  const [heard, old] = [[], world.socket];
  const stop = world.client.on("weather", ({ day }) => heard.push(day));

  await world.run(common["drop and return"]);
  old.message('{"type":"weather","day":1}');
  VERBS.receive(world, { type: "weather", day: 2 });
  stop();
  VERBS.receive(world, { type: "weather", day: 3 });
  assert.deepEqual(heard, [2]);
});

test("sockets that carry only text are not sent frames", async () => {
  const connect = (...given) => world.connect(...given);
  const world = new World({}, { sockets: { transport: "web", connect } });
  await world.run([["login", { name: "Ann" }]]);
  VERBS.expect(world, "sent", [{ type: "login", encoding: null }]);
});

test("it pings on return from the background even if its timers stood still", async () => {
  const world = new World();
  await world.run(common["log in"]);
  world.clock.nowMs += 20_000;
  await world.run([
    ["receive", { type: "weather" }],
    ["receive", { type: "weather" }],
    ["expect", "sent", [{ type: "ping" }]],
  ]);
});

test("a source of tickets that throws is asked again", async () => {
  const world = new World({}, { freshTicket: () => assert.fail("The backend is down.") });
  await world.run([...common["log in"], ...common["have the token refused"], ["wait", 500]]);
  VERBS.expect(world, "sent", [{ token: "secret" }]);
});
