// The C# SDK, from its package. It runs on Mono, or with CSHARP_RUNTIME=dotnet on .NET.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";

import { COMMON, TRANSCRIPTS } from "./support/conformance.js";
import { corpusFile, mutantsFile, REFUSED } from "./support/corpus.js";
import { fightThroughCrash } from "./support/crash.js";
import { build, filesIn, startCsharp, startTeammate, unityPackage } from "./support/csharp.js";
import { readmeExample } from "./support/examples.js";
import { defer, start, startServer, temporaryFolder, until } from "./support/server.js";

const run = async (t, ...parameters) => (await startCsharp(t, ...parameters)).finished();
const read = (file) => fs.readFileSync(file, "utf8");

function writeFile(t, name, text) {
  const file = path.join(temporaryFolder(t), name);
  fs.writeFileSync(file, text);
  return file;
}

/** The address of a TCP server that gives each connection to the handler. */
async function startMock(t, handler) {
  const mock = net.createServer({ noDelay: true }, (socket) =>
    handler(socket.on("error", () => {})),
  );
  await once(mock.listen(0, "127.0.0.1"), "listening");
  defer(t, () => mock.close());
  return `127.0.0.1:${mock.address().port}`;
}

/** Makes Mono and .NET trust a certificate, in the programs that this test starts. */
async function trust(t, certificate) {
  const home = temporaryFolder(t);
  const hashing = start(t, "openssl", ["x509", "-noout", "-subject_hash", "-in", certificate]);
  fs.cpSync(certificate, `${home}/.mono/new-certs/Trust/${await hashing.finished()}.0`);

  const before = process.env;
  process.env = { ...before, XDG_CONFIG_HOME: home, SSL_CERT_FILE: certificate };
  defer(t, () => (process.env = before));
}

test("it passes the conformance suite", async (t) => {
  const names = TRANSCRIPTS.flatMap((file) => Object.keys(JSON.parse(read(file))));
  assert.deepEqual(await run(t, "conformance", COMMON, ...TRANSCRIPTS), names);
});

test("its tasks, events and types behave as C# expects", async (t) => {
  assert.ok((await run(t, "idiom")).includes("AFrameAllocatesNothing"));
});

test("its JSON is JavaScript's, on mutated texts too", async (t) => {
  const seeds = [
    String.raw`{"type":"ok","a":[1,-2.5,0,1e3,1E-7,0.1,123456789012345678,true,false,null],"b":{}}`,
    String.raw` [ "\"\\\/\b\f\n\r\t\u00e9\uD83D\udc26\ud83d" , "月🐦" , { "a" : [ ] , "a" : 1 } ] `,
    "-1234.5678e+2",
  ];
  const pieces = [...'{}[]",:\\-+.eEu0159 \n\t\0\u00a0\ud83dntf', ""];
  let state = 1;
  const draw = (count) => (state = (state * 48271) % 2147483647) % count;
  const mutate = (text) => {
    const at = draw(text.length + 1);
    const mutant = text.slice(0, at) + pieces[draw(pieces.length)] + text.slice(at + draw(3));
    return draw(2) === 0 ? mutant : mutate(mutant);
  };
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const tooDeep = [nested(65), nested(100_000)];
  const mutants = Array.from({ length: 20_000 }, (_, i) => mutate(seeds[i % seeds.length]));
  const texts = [...seeds, "", nested(64), ...tooDeep, ...mutants];

  const hex = texts.map((text) => `${Buffer.from(text, "utf16le").toString("hex")}\n`).join("");
  const answers = await run(t, "parse", writeFile(t, "texts", hex));
  const finite = (_, value) =>
    Math.abs(value) === Infinity && typeof value === "number" ? assert.fail() : value;
  const normal = (text) => {
    try {
      return JSON.stringify(JSON.parse(text, finite));
    } catch {
      return "!";
    }
  };
  texts.forEach((text, i) => {
    const expected = tooDeep.includes(text) ? "!" : normal(text);
    assert.equal(expected === "!" ? answers[i] : normal(answers[i]), expected, text);
  });
});

test("it decodes the random games, and judges damaged frames as JavaScript does", async (t) => {
  const normal = (json) =>
    json === "" || json === REFUSED ? json : JSON.stringify(JSON.parse(json));
  for (const file of [await corpusFile(t), await mutantsFile(t)]) {
    const lines = read(file).split("\n").slice(0, -1);
    const answers = await run(t, "decode", file);
    assert.equal(answers.length, lines.length);
    lines.forEach((line, i) =>
      assert.equal(normal(answers[i]), normal(line.split("\t")[1] ?? ""), line),
    );
  }
});

test("it talks to the server over TCP and WebSocket, and tries each of a host's addresses", async (t) => {
  const server = await startServer(t);
  const port = server.tcp.split(":")[1];
  for (const address of [server.tcp, server.ws, `localhost:${port}`, `two-addresses:${port}`]) {
    assert.deepEqual(await run(t, "visit", address), ["visited"], address);
  }
});

test("it talks over TLS, but only to a server that it trusts", async (t) => {
  const [key, certificate] = ["key", "certificate"].map((name) => writeFile(t, name, ""));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1".split(" ");
  await start(t, "openssl", [...request, "-keyout", key, "-out", certificate]).finished();
  const fingerprint = new X509Certificate(read(certificate)).fingerprint.replaceAll(":", "");
  const server = await startServer(t, "--tls-cert", certificate, "--tls-key", key);

  const [tls, wss] = [`tls://${server.tcp}`, `wss://${server.web}/ws`];
  const byName = [tls, wss].map((address) => address.replace("127.0.0.1", "localhost"));
  const visit = async (...parameters) => (await run(t, "visit", ...parameters)).join();
  const refused = /^Disconnected: .*certificate/i;
  assert.equal(await visit(tls, fingerprint), "visited");
  assert.match(await visit(tls, "another"), refused);
  for (const address of byName) {
    assert.match(await visit(address), refused);
  }

  await trust(t, certificate);
  for (const address of byName) {
    assert.equal(await visit(address), "visited");
  }
  for (const underAnotherName of [tls, wss]) {
    assert.match(await visit(underAnotherName), refused);
  }
});

test("TCP is cut into lines and frames wherever it breaks, and a last request leaves", async (t) => {
  const varint = (n) => (n < 128 ? [n] : [128 + (n % 128), ...varint(Math.floor(n / 128))]);
  const string = (text) => [0xe9, ...varint(text.length), ...Buffer.from(text)];
  const frame = (size) => {
    const body = [0xec, 2, ...["type", "note", "text", "\n".repeat(size)].flatMap(string)];
    return Buffer.from([...(body.length === 123 ? [0xfb, 0] : varint(body.length)), ...body]);
  };
  const line = (message) => Buffer.from(`${JSON.stringify(message)}\n`);
  const trickled = [frame(101), Buffer.of(0), line({ type: "note", text: "月" }), frame(200)];
  assert.equal(trickled[0][0], 0xfb);

  const requests = [];
  const address = await startMock(t, (socket) => {
    readline.createInterface(socket).on("line", (text) => requests.push(JSON.parse(text)));
    socket.once("data", async () => {
      socket.write(line({ type: "ok", id: requests[0].id, token: "secret" }));
      for (const byte of Buffer.concat(trickled)) {
        await new Promise((resolve) => socket.write(Buffer.of(byte), resolve));
      }
      socket.write(
        Buffer.concat([frame(70_000), line({ type: "note", text: "x".repeat(70_001) })]),
      );
      socket.write(line({ type: "battle_end_sync", battle: "b", text: "" }));
    });
  });

  const { lines } = await startCsharp(t, "listen", address);
  await until(() => lines.length === 6 && requests.at(-1).type === "battle_ack");
  assert.deepEqual(lines, ["101", "1", "200", "70000", "70001", "0"]);
});

test("a message over the limit ends the connection", async (t) => {
  for (const bytes of [
    Buffer.from("81808008", "hex"),
    Buffer.alloc(9, 128),
    Buffer.alloc(17 << 20, "{"),
  ]) {
    const address = await startMock(t, (socket) => socket.resume().write(bytes));
    assert.match((await run(t, "visit", address)).join(), /a message is too long/);
  }
});

test("a connection ends when too much waits for the game", async (t) => {
  let ended = false;
  const address = await startMock(t, (socket) => {
    socket.on("close", () => (ended = true));
    socket.resume().write(`${"{".repeat(1 << 20)}\n`.repeat(33));
  });
  const signal = await startMock(t, (socket) => until(() => ended).then(() => socket.end()));
  assert.match((await run(t, "neglect", address, signal)).join(), /^too much is waiting/);
});

test("it fights through a crash on both transports, and reaches JavaScript's state", async (t) => {
  await fightThroughCrash(t, [
    (server) => startTeammate(t, server.tcp, "Tess"),
    (server) => startTeammate(t, server.ws, "Webb"),
  ]);
});

test("the README's example and the Unity sample win, and say when nobody listens", async (t) => {
  const example = await build("Example", [writeFile(t, "Example.cs", readmeExample("csharp"))]);
  const server = await startServer(t);
  assert.match((await example(t, server.tcp).finished()).join(), /^victory: [1-9]\d* gold$/);
  assert.match((await run(t, "sample", server.ws)).join(), /^Online. victory: [1-9]\d* gold$/);

  await server.stop();
  await assert.rejects(example(t, server.tcp).finished(), /Disconnected: .*refused/);
});

test("the Unity package has a .meta for each file and no other, and no reflection", async () => {
  const top = await unityPackage();
  const files = filesIn(top).filter((file) => !file.includes("~/"));
  const metas = files.filter((file) => file.endsWith(".meta"));
  const assets = files.flatMap((file) => [file.replace(/\.meta$/, ""), path.dirname(file)]);
  assert.ok(metas.every((meta) => fs.existsSync(meta.replace(/\.meta$/, ""))));
  assert.ok(assets.every((asset) => asset === top || metas.includes(`${asset}.meta`)));
  assert.equal(new Set(metas.map((meta) => /guid: \w+/.exec(read(meta))[0])).size, metas.length);

  for (const file of files.filter((each) => each.endsWith(".cs"))) {
    assert.doesNotMatch(
      read(file),
      /Reflection|Activator|\bdynamic\b|\bGetType\(|\btypeof\(/,
      file,
    );
  }
  const { samples } = JSON.parse(read(`${top}/package.json`));
  assert.ok(samples.every((sample) => fs.existsSync(`${top}/${sample.path}`)));
});
