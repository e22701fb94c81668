// The JavaScript half of the C# SDK's WebGL bridge, with a stand-in for Emscripten.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import vm from "node:vm";

import { WebSocket, WebSocketServer } from "ws";

import { inCheckout } from "./support/paths.js";
import { defer, startServer, until } from "./support/server.js";

const read = (file) => fs.readFileSync(inCheckout("clients/csharp", file), "utf8");
const KINDS = /enum SocketEventKind[^}]*/
  .exec(read("Runtime/Sockets/ISockets.cs"))[0]
  .match(/\w+(?=,$)/gm);
const POINTER = 8;

/** As Emscripten does, it keeps only each function's text, and the variables that they depend on. */
function link() {
  const library = {};
  vm.runInNewContext(read("Unity/Turnstone.jslib"), {
    mergeInto: Object.assign,
    LibraryManager: { library },
  });

  const heap = Buffer.alloc(2 << 20);
  const UTF8ToString = (at) => heap.toString("utf8", at, heap.indexOf(0, at));
  const variables = {};
  const calls = {};
  for (const [name, code] of Object.entries(library).filter(
    ([, each]) => typeof each === "function",
  )) {
    const scope = { WebSocket, TextEncoder, UTF8ToString, HEAPU8: heap };
    for (const needed of library[`${name}__deps`]) {
      scope[needed.slice(1)] = variables[needed] ??= structuredClone(library[needed]);
    }
    calls[name] = vm.runInNewContext(`(${code})`, scope);
  }

  const marshal = (text) => (heap.write(`${text}\0`, POINTER), POINTER);
  const open = (address) => {
    const handle = calls.TurnstoneOpen(marshal(address));
    const next = async () => {
      await until(() => calls.TurnstonePeek(handle) >= 0);
      const length = calls.TurnstonePeek(handle);
      const kind = KINDS[calls.TurnstoneTake(handle, POINTER)];
      return [kind, heap.toString(kind === "Frame" ? "hex" : "utf8", POINTER, POINTER + length)];
    };
    return { handle, next, send: (text) => calls.TurnstoneSend(handle, marshal(text)) };
  };
  return { calls, open };
}

async function startMock(t) {
  const mock = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  defer(t, () => mock.close());
  await once(mock, "listening");
  return { address: `ws://127.0.0.1:${mock.address().port}`, accepted: once(mock, "connection") };
}

test("it has the functions that C# imports", () => {
  const imports = read("Unity/WebGLSockets.cs").matchAll(/extern \w+ (\w+)\((.*)\)/g);
  assert.deepEqual(
    Object.entries(link().calls).map(([name, call]) => [name, call.length]),
    Array.from(imports, ([, name, parameters]) => [name, parameters.split(",").length]),
  );
});

test("it logs in to the server, and reports the end once", async (t) => {
  const server = await startServer(t);
  const { calls, open } = link();
  const socket = open(server.ws);
  socket.send("too early");
  assert.deepEqual(await socket.next(), ["Opened", ""]);

  socket.send(JSON.stringify({ type: "login", id: 1, protocol: 1, name: "月🐦" }));
  const [kind, text] = await socket.next();
  assert.deepEqual([kind, JSON.parse(text).player.name], ["Text", "月🐦"]);

  await server.kill();
  assert.equal((await socket.next())[0], "Closed");
  assert.equal(calls.TurnstonePeek(socket.handle), -1);
  assert.deepEqual(await open(server.ws).next(), ["Closed", "the connection failed"]);
  assert.equal((await open("no address").next())[0], "Closed");
});

test("frames come whole, and closing reaches the server", async (t) => {
  const { address, accepted } = await startMock(t);
  const { calls, open } = link();
  const socket = open(address);
  const [peer] = await accepted;
  peer.send(Buffer.of(0, 255, 10));
  assert.deepEqual(
    [await socket.next(), await socket.next()],
    [
      ["Opened", ""],
      ["Frame", "00ff0a"],
    ],
  );

  calls.TurnstoneClose(socket.handle);
  await once(peer, "close");
  assert.equal(calls.TurnstonePeek(socket.handle), -1);
});

test("it gives up when too much waits for the game", async (t) => {
  const { address, accepted } = await startMock(t);
  const socket = link().open(address);
  const [peer] = await accepted;
  for (let i = 0; i < 33; i++) {
    peer.send("x".repeat(1 << 20));
  }
  await once(peer, "close");

  for (const kind of ["Opened", ...Array(32).fill("Text")]) {
    assert.equal((await socket.next())[0], kind);
  }
  assert.match((await socket.next()).join(), /^Closed,too much is waiting/);
});
