// The JavaScript SDK as a user gets it, and its adapters on the real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import tls from "node:tls";

import WebSocket from "ws";

import { nodeSockets, webSockets, wechatSockets } from "../../clients/js/src/index.js";
import { readmeExample } from "./support/examples.js";
import { inCheckout } from "./support/paths.js";
import { formParty, keepPlaying, logIn } from "./support/player.js";
import { start, startServer, temporaryFolder, until } from "./support/server.js";

const TYPED_USE = `
import { Client, webSockets, type BattleEvent } from "turnstone-client";

const client = new Client({ address: "ws://localhost/ws", sockets: webSockets(WebSocket) });
const gold: number = (await client.request("profile_get")).profile.gold;
client.on("battle_prompt", ({ units }) => client.act([{ unit: units[0].unit, skill: "guard" }]));
const amount = (event: BattleEvent): number => (event.kind === "damage" ? event.amount : 0);

// @ts-expect-error
client.request("party_kick");
// @ts-expect-error
client.request("party_dance");
// @ts-expect-error
client.on("party_sync", ({ units }) => units);
`;

test("the packed SDK installs outside the checkout, has types, and runs its example", async (t) => {
  const server = await startServer(t);
  const cwd = temporaryFolder(t);
  const run = (command, ...parameters) => start(t, command, parameters, { cwd }).finished();
  fs.writeFileSync(path.join(cwd, "package.json"), "{}");
  fs.writeFileSync(path.join(cwd, "example.mjs"), readmeExample("js"));
  fs.writeFileSync(path.join(cwd, "typed.mts"), TYPED_USE);

  await run(inCheckout("clients/js/package.sh"), cwd);
  const archive = fs.readdirSync(cwd).find((name) => name.endsWith(".tgz"));
  await run("npm", "install", "--offline", "--no-audit", `./${archive}`);
  const lines = await run(process.execPath, "example.mjs", server.tcp);
  assert.match(lines.at(-1), /^victory: [1-9]\d* gold$/);

  const tsc = inCheckout("tests/clients/node_modules/.bin/tsc");
  await run(
    tsc,
    "--strict",
    "--noEmit",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "typed.mts",
  );
});

/** What WeChat offers, on top of a real WebSocket. */
function fakeWechat(Socket) {
  return {
    connectSocket({ url }) {
      const socket = new Socket(url);
      socket.binaryType = "arraybuffer";
      return {
        send: ({ data }) => socket.send(data),
        close: () => socket.close(),
        onOpen: (listener) => socket.on("open", listener),
        onMessage: (listener) => socket.addEventListener("message", listener),
        onError: (listener) => socket.on("error", ({ message }) => listener({ errMsg: message })),
        onClose: (listener) => socket.on("close", listener),
      };
    },
  };
}

test("players on wss, WeChat's API and TLS share a party and win", async (t) => {
  const folder = temporaryFolder(t);
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const rest = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key];
  await start(t, "openssl", [...request.split(" "), ...rest]).finished();

  const server = await startServer(t, "--tls-cert", cert, "--tls-key", key);
  const address = `wss://${server.web}/ws`;
  const ca = fs.readFileSync(cert);
  class TrustingSocket extends WebSocket {
    constructor(url) {
      super(url, { ca });
    }
  }

  await assert.rejects(logIn(t, address, "Eve", webSockets(WebSocket)), /self.signed certificate/);
  await assert.rejects(logIn(t, server.tcp, "Eve"), /speaks only TLS/);
  const players = [
    await logIn(t, address, "Ann", webSockets(TrustingSocket)),
    await logIn(t, address, "小明", wechatSockets(fakeWechat(TrustingSocket))),
    await logIn(t, server.tcp, "Cy", nodeSockets(tls, { ca })),
  ];
  await formParty(...players);
  players.forEach((player) => keepPlaying(player));
  await players[0].request("battle_start_send", { stage: "forest" });

  for (const player of players) {
    assert.equal((await player.hears("battle_end_sync")).outcome, "victory");
  }
});

test("frames come by default, and give a battle just as JSON does", async (t) => {
  const server = await startServer(t);
  const join = async (name, address, sockets, options) => {
    const [kinds, results] = [new Set(), []];
    const connect = (to, handlers) => {
      const message = (data) => {
        kinds.add(typeof data);
        handlers.message(data);
      };
      return sockets.connect(to, { ...handlers, message });
    };
    const client = await logIn(t, address, name, { ...sockets, connect }, options);
    client.on("battle_turn_result", (result) => results.push(JSON.stringify(result)));
    keepPlaying(client);
    return Object.assign(client, { kinds, results });
  };
  const plain = await join("Ann", server.tcp, nodeSockets(net), { compact: false });
  const others = [
    await join("Bob", server.tcp, nodeSockets(net)),
    await join("Cy", server.ws, webSockets(WebSocket)),
  ];
  await formParty(plain, ...others);
  await plain.request("battle_start_send", { stage: "forest" });

  await plain.hears("battle_end_sync");
  assert.deepEqual([...plain.kinds], ["string"]);
  for (const player of others) {
    await player.hears("battle_end_sync");
    assert.ok(player.kinds.has("object") && player.results.length > 0);
    assert.deepEqual(player.results, plain.results);
  }
});

test("a client whose clock stands still learns from the server that time has passed", async (t) => {
  const server = await startServer(t);
  const clock = { now: () => 0, after: () => () => {} };
  const ann = await logIn(t, server.tcp, "Ann", undefined, { clock });
  await ann.request("battle_start_send", { stage: "forest" });
  const prompt = await ann.hears("battle_prompt");
  assert.equal(ann.state.deadline, prompt.time_left_ms);

  await until(() => {
    ann.reconnect();
    return ann.state.deadline < prompt.time_left_ms - 100;
  });
  assert.equal(ann.state.prompt, prompt);
});

test("a prompt that came while the game was stopped has its deadline at once", async (t) => {
  const AWAY_MS = 3000;
  const stop = (forMs) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, forMs);
  const server = await startServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  let first;
  ann.on("battle_prompt", () => (first = ann.state.deadline));

  const askedAt = Date.now();
  stop(100);
  const starting = ann.request("battle_start_send", { stage: "forest" });
  stop(AWAY_MS);
  await starting;
  const earliest = askedAt + (await ann.hears("battle_prompt")).time_left_ms;
  assert.ok(first <= earliest && first >= earliest - AWAY_MS, `${first - earliest} ms`);

  // The client has pinged by itself, and the reply gives back what it had to take on trust.
  await until(() => ann.state.deadline > first);
  t.diagnostic(`${first - earliest} ms at first, and then ${ann.state.deadline - earliest} ms`);
});

test("text that is cut in the middle of a character fails its own request, at once", async (t) => {
  const server = await startServer(t);
  const cut = "🐺".slice(0, 1);
  await assert.rejects(logIn(t, server.tcp, cut), { code: "bad_json" });

  const ann = await logIn(t, server.tcp, "Ann");
  const renamings = ["Anna", cut, "Annie"].map((name) =>
    ann.request("profile_set", { name }).then(
      ({ profile }) => profile.name,
      ({ code }) => code,
    ),
  );
  assert.deepEqual(await Promise.all(renamings), ["Anna", "bad_json", "Annie"]);
});

test("an address that cannot be used fails the login with the cause", async (t) => {
  const refusing = {
    connectSocket({ fail }) {
      fail({ errMsg: "url not in domain list" });
      return { close() {}, onOpen() {}, onMessage() {}, onError() {}, onClose() {} };
    },
  };
  await assert.rejects(logIn(t, "ws://127.0.0.1/ws", "Ann"), /a TCP address is HOST:PORT/);
  await assert.rejects(logIn(t, "wss://game/ws", "Ann", wechatSockets(refusing)), /domain list/);
});
