// The Godot add-on, from its zip, in real Godot.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import { COMMON, TRANSCRIPTS } from "../clients/support/conformance.js";
import { corpusFile, mutantsFile } from "../clients/support/corpus.js";
import { fightThroughCrash } from "../clients/support/crash.js";
import { readmeExample } from "../clients/support/examples.js";
import { inCheckout } from "../clients/support/paths.js";
import { logIn } from "../clients/support/player.js";
import { defer, start, startServer, temporaryFolder } from "../clients/support/server.js";
import { makeGodotProject, startGodotTeammate } from "./engines.js";

const { WebSocketServer } = createRequire(inCheckout("tests/clients/package.json"))("ws");

const ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const NOISES = 100;

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** Godot remarks on a string that is not UTF-8, and mends it. */
const withoutRemarks = (lines) => lines.filter((line) => !line.startsWith("Unicode parsing"));

/** What visit.gd prints of a good visit. */
const visited = (unit, compact = false) => ({
  name: "月 Ann",
  level: "1",
  first_unit: sha256(unit),
  reason: "logout",
  compact,
});

async function visit(t, project, certificate, ...addresses) {
  const lines = await project.run(t, "visit.gd", certificate, ...addresses);
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}

async function isStrict(t, project) {
  const [count, ...complaints] = await project.run(t, "load_all.gd");
  assert.deepEqual(complaints, []);
  assert.ok(Number(count) > 20, count);

  project.write("addons/turnstone/untyped.gd", "extends Node\nvar loose = 1\n");
  assert.match((await project.run(t, "load_all.gd")).join(), /"loose" has no static type/);
  project.write("addons/turnstone/untyped.gd", "extends Node\n");
}

async function conforms(t, project) {
  const names = TRANSCRIPTS.flatMap((file) => Object.keys(JSON.parse(fs.readFileSync(file))));
  const lines = await project.run(t, "conformance.gd", path.dirname(COMMON));
  assert.deepEqual(lines, [`${names.length} passed`]);
}

async function decodes(t, project, makeFile) {
  const file = await makeFile(t);
  const frames = fs.readFileSync(file, "utf8").split("\n").filter(Boolean).length;
  assert.deepEqual(withoutRemarks(await project.run(t, "decode.gd", file)), [`${frames} passed`]);
  t.diagnostic(`${frames} frames`);
}

async function usesEveryTransport(t, project) {
  const plain = await startServer(t);
  const ann = await logIn(t, plain.tcp, "Ann");
  const good = visited((await ann.request("catalog_get")).tables.units[0].name, true);
  const named = (address) => address.replace("127.0.0.1", "localhost");
  const addresses = [plain.tcp, plain.ws, named(plain.tcp), named(plain.ws)];
  assert.deepEqual(await visit(t, project, "", ...addresses), [good, good, good, good]);

  const [cert, key] = ["cert", "key"].map((name) => path.join(temporaryFolder(t), `${name}.pem`));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
  await start(t, "openssl", [...request.split(" "), "-out", cert, "-keyout", key]).finished();
  const secure = await startServer(t, "--tls-cert", cert, "--tls-key", key);
  const unnamed = [`tls://${secure.tcp}`, `wss://${secure.web}/ws`];
  assert.deepEqual(await visit(t, project, cert, ...unnamed.map(named)), [good, good]);

  ann.close();
  await plain.stop();
  const failures = [
    ...(await visit(t, project, cert, unnamed[0])),
    ...(await visit(t, project, "", ...unnamed.map(named), plain.tcp, plain.ws, "nonsense")),
  ];
  assert.deepEqual(
    failures.map(({ error }) => error.split(": ").at(-1)),
    [
      ...Array(3).fill("the TLS handshake failed."),
      ...Array(2).fill("the connection failed."),
      "an address is HOST:PORT, or begins with tls://, ws:// or wss://.",
    ],
  );
}

async function takesLargeMessages(t, project) {
  const unit = "月".repeat(400_000);
  const answer = (request) => {
    const { type, id } = JSON.parse(request);
    const replies = {
      login: { type: "ok", id, player: { name: "月 Ann", level: 1 } },
      catalog_get: { type: "ok", id, tables: { units: [{ name: unit }] } },
      logout: { type: "goodbye", reason: "logout" },
    };
    return JSON.stringify(replies[type] ?? { type: "ok", id });
  };

  const tcp = net.createServer((socket) => {
    socket.on("data", (request) => socket.write(`${answer(request)}\n`)).on("error", () => {});
  });
  const web = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", (socket) => {
    socket.on("message", (request) => {
      // In fragments, the last of which waits for the answer to a ping.
      const reply = Buffer.from(answer(request));
      socket.send(reply.subarray(0, 20), { fin: false, binary: false });
      socket.once("pong", () => socket.send(reply.subarray(20))).ping();
    });
  });
  await Promise.all([once(tcp.listen(0, "127.0.0.1"), "listening"), once(web, "listening")]);
  defer(t, () => [tcp, web].forEach((server) => server.close()));

  const addresses = [`127.0.0.1:${tcp.address().port}`, `ws://127.0.0.1:${web.address().port}/ws`];
  const seen = await visit(t, project, "", ...addresses, `browser+${addresses[1]}`);
  assert.deepEqual(seen, Array(3).fill(visited(unit)));
}

async function refusesNoise(t, project) {
  const noise = (number) => createHash("sha512").update(String(number)).digest();
  let visits = 0;
  const server = net.createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (request) => {
      const [, key] = /Sec-WebSocket-Key: (\S+)/.exec(request) ?? [];
      const accept = createHash("sha1")
        .update(key + ACCEPT_SUFFIX)
        .digest("base64");
      socket.write(key ? `HTTP/1.1 101 Go on\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n` : "");
      // Every other one begins as a short message does, so as to get further.
      const opening = visits % 2 === 0 ? [] : key ? [0x82, visits % 60] : [visits % 60];
      socket.end(Buffer.concat([Buffer.from(opening), noise(visits++)]));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(t, () => server.close());

  const address = `127.0.0.1:${server.address().port}`;
  const addresses = [address, `ws://${address}`].flatMap((each) => Array(NOISES).fill(each));
  const lines = withoutRemarks(await project.run(t, "visit.gd", "", ...addresses));
  assert.equal(lines.length, addresses.length, lines.join("\n"));
  lines.forEach((line) => assert.match(line, /^\{"error":"Disconnected: /));
}

function survivesCrash(t, project) {
  return fightThroughCrash(t, [
    ({ tcp }) => startGodotTeammate(t, project, tcp, "月 TCP"),
    ({ ws }) => startGodotTeammate(t, project, ws, "月 WebSocket"),
  ]);
}

async function runsReadme(t, project) {
  const server = await startServer(t);
  const example = readmeExample("godot", "gdscript");
  project.write("example.gd", example.replace("ws://127.0.0.1:7401/ws", server.ws));
  project.write(
    "example.tscn",
    `[gd_scene format=3]
     [ext_resource type="Script" path="res://example.gd" id="1"]
     [node name="Example" type="Node"]
     script = ExtResource("1")`,
  );
  const run = async () => (await project.start(t, "example.tscn").finished()).join();

  assert.match(await run(), /^victory: [1-9]\d* gold$/);
  await server.stop();
  assert.match(await run(), /the connection failed/);
}

async function playsDemo(t, project) {
  const server = await startServer(t);
  const lines = await project.run(t, "play_demo.gd", server.ws);
  assert.match(lines.join("\n"), /^Victory! You earn [1-9]\d* gold\.$/);
}

async function aimsByHand(t, project) {
  const lines = await project.run(t, "aim_demo.gd");
  assert.equal(lines.length, 5, lines.join("\n"));
  const [point, square, option, pick, way] = lines.map((line) => JSON.parse(line));
  assert.ok(Math.abs(point.position.x - 1.99) < 0.001, lines[0]);
  assert.deepEqual([square.position, option.option, pick.picks], [{ x: 1, y: 1 }, "blue", [0, 2]]);
  assert.ok(Math.abs(way.direction) > 179, lines[4]);
}

async function endsAwaits(t, project) {
  assert.deepEqual(await project.run(t, "free_client.gd"), ["disconnected", "disconnected"]);
}

test("the add-on", async (t) => {
  const project = await makeGodotProject(t);
  for (const [name, check, input] of [
    ["is typed, and gives no warning", isStrict],
    ["passes the conformance suite", conforms],
    ["decodes every message of the random games", decodes, corpusFile],
    ["judges damaged frames as the JavaScript SDK does", decodes, mutantsFile],
    ["speaks TCP, TLS and WebSocket, and checks certificates", usesEveryTransport],
    ["takes a message of over a megabyte", takesLargeMessages],
    ["gives up on what answers with noise", refusesNoise],
    ["wins a battle across a crash", survivesCrash],
    ["has a README whose example wins, and says when nobody listens", runsReadme],
    ["has a demo that wins by keyboard", playsDemo],
    ["has a demo in which every kind of choice is made by hand", aimsByHand],
    ["ends what is awaited when a client is freed", endsAwaits],
  ]) {
    await t.test(name, (subtest) => check(subtest, project, input));
  }
});
