// The Lua SDK on every interpreter, with LuaSocket and the real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { readmeExample } from "./support/examples.js";
import { INTERPRETERS, parseAsLua, startLua } from "./support/lua.js";
import { inCheckout } from "./support/paths.js";
import { keepPlaying, logIn } from "./support/player.js";
import { start, startServer, temporaryFolder, until } from "./support/server.js";

for (const interpreter of INTERPRETERS) {
  test(`the unit tests pass on ${interpreter}`, async (t) => {
    const [summary] = await startLua(t, interpreter, "unit_test.lua").finished();
    assert.match(summary, /^[1-9]\d* passed$/);
  });
}

test("the README's example wins outside the checkout, and says when nobody listens", async (t) => {
  const server = await startServer(t);
  const cwd = temporaryFolder(t);
  fs.cpSync(inCheckout("clients/lua"), cwd, { recursive: true });
  fs.writeFileSync(path.join(cwd, "example.lua"), readmeExample("lua"));
  const run = (interpreter) =>
    start(t, interpreter, ["example.lua", server.tcp], { cwd }).finished();

  for (const [line] of await Promise.all(INTERPRETERS.map(run))) {
    assert.match(line, /^victory: [1-9]\d* gold$/);
  }
  await server.stop();
  await assert.rejects(run("lua5.4"), /connection refused/);
});

test("five interpreters fight through a crash, and reach the state that JavaScript does", async (t) => {
  const server = await startServer(t, "--party-size", "6");
  const ann = await logIn(t, server.tcp, "Ann");
  const mates = INTERPRETERS.map((name) =>
    startLua(t, name, "teammate.lua", server.tcp, `月 ${name}`),
  );
  for (const mate of mates) {
    await ann.request("party_invite_send", { player: await mate.firstLine() });
  }
  await until(() => ann.state.party?.members.length === 6);

  await ann.request("battle_start_send", { stage: "forest" });
  await until(() => ann.state.ready.length === mates.length);
  const { battle } = ann.state;
  await server.kill();
  await server.start();

  // They have answered this prompt already, so their SDK must do it again for them.
  await until(() => ann.state.battle !== battle && ann.state.ready.length === mates.length);
  const resumed = ann.state.battle;
  keepPlaying(ann);
  await ann.hears("battle_end_sync");

  const expected = parseAsLua(JSON.stringify({ outcome: "victory", battle: resumed }));
  for (const mate of mates) {
    assert.deepEqual(parseAsLua((await mate.finished())[1]), expected);
  }
});
