// The compact encoding's decoders in JavaScript and Lua, and its framing over TCP.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Decoder } from "../../clients/js/src/compact.js";
import { nodeSockets } from "../../clients/js/src/index.js";
import { REFUSED, corpusFile, edges, examples, games, mutantsFile } from "./support/corpus.js";
import { INTERPRETERS, startLua } from "./support/lua.js";
import { defer } from "./support/server.js";

/** The game owns each message, so nothing that it does to one may show in the next. */
function scribbleOn(value) {
  if (typeof value === "object" && value !== null) {
    Object.values(value).forEach(scribbleOn);
    value[0] = "scribble";
  }
}

function assertDecodes(connections) {
  for (const frames of connections) {
    const decoder = new Decoder();
    for (const [hex, json] of frames) {
      const decode = () => decoder.decode(Buffer.from(hex, "hex"));
      if (json === REFUSED) {
        assert.throws(decode, /a compact frame|URI malformed/, hex);
      } else {
        const message = decode();
        assert.equal(JSON.stringify(message) ?? "", json && JSON.stringify(JSON.parse(json)));
        scribbleOn(message);
      }
    }
  }
}

test("JavaScript decodes the format's examples, and keeps to its rules and limits", () => {
  assert.ok(examples().length > 0);
  assertDecodes([examples(), ...edges()]);
});

test("JavaScript decodes every message of the random games to its JSON", async (t) => {
  const connections = await games(t);
  assert.ok(connections.flat().length > 1000);
  assertDecodes(connections);
});

for (const [claim, fileOf] of [
  ["decodes every message of the random games to its JSON", corpusFile],
  ["decodes or refuses each damaged frame as JavaScript does", mutantsFile],
]) {
  test(`Lua ${claim}`, async (t) => {
    const file = await fileOf(t);
    for (const interpreter of INTERPRETERS) {
      const [summary] = await startLua(t, interpreter, "decode.lua", file).finished();
      assert.match(summary, /^\d{4,} passed$/);
    }
  });
}

test("lines and frames are told apart over TCP, however the stream is cut", async (t) => {
  const pieces = [
    ...["7b", "7d0a02", "0a", "7bfb", `00${"7b".repeat(123)}7b7d0a80`, "80"],
    `08${"0a".repeat(131_072)}`,
    "81808008",
  ];
  const server = net.createServer({ noDelay: true }, async (socket) => {
    socket.on("error", () => {});
    for (const hex of pieces) {
      socket.write(Buffer.from(hex, "hex"));
      await sleep(5);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(t, () => server.close());
  const address = `127.0.0.1:${server.address().port}`;
  const expected = ["line 3", "frame 2", "frame 123", "line 3", "frame 131072"];
  expected.push("what answered is not a Turnstone server");

  const heard = [];
  await new Promise((resolve) => {
    const socket = nodeSockets(net).connect(address, {
      open() {},
      message: (data) =>
        heard.push(`${typeof data === "string" ? "line" : "frame"} ${data.length}`),
      close(cause) {
        heard.push(cause);
        socket.close();
        resolve();
      },
    });
  });
  assert.deepEqual(heard.slice(0, expected.length), expected);
  for (const interpreter of INTERPRETERS) {
    assert.deepEqual(await startLua(t, interpreter, "stream.lua", address).finished(), expected);
  }
});
