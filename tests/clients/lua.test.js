// The Lua SDK on every interpreter, with LuaSocket and the real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { COMMON, TRANSCRIPTS } from "./support/conformance.js";
import { fightThroughCrash } from "./support/crash.js";
import { readmeExample } from "./support/examples.js";
import { INTERPRETERS, startLua } from "./support/lua.js";
import { inCheckout } from "./support/paths.js";
import { start, startServer, temporaryFolder } from "./support/server.js";

for (const interpreter of INTERPRETERS) {
  for (const script of ["unit_test.lua", "conformance.lua"]) {
    test(`${script} passes on ${interpreter}`, async (t) => {
      const [summary] = await startLua(t, interpreter, script, COMMON, ...TRANSCRIPTS).finished();
      assert.match(summary, /^[1-9]\d* passed$/);
    });
  }
}

test("the README's example wins from the rock, and says when nobody listens", async (t) => {
  const server = await startServer(t);
  const cwd = temporaryFolder(t);
  fs.writeFileSync(path.join(cwd, "example.lua"), readmeExample("lua"));
  await start(t, inCheckout("clients/lua/package.sh"), [cwd]).finished();

  // The rock is plain Lua, so one installation serves every interpreter.
  const rock = fs.readdirSync(cwd).find((name) => name.endsWith(".rock"));
  const install = ["--lua-version=5.1", "--tree=rocks", "install", rock];
  await start(t, "luarocks", install, { cwd }).finished();
  const env = { ...process.env, LUA_PATH: "rocks/share/lua/5.1/?.lua;;" };
  const run = (interpreter) =>
    start(t, interpreter, ["example.lua", server.tcp], { cwd, env }).finished();

  for (const [line] of await Promise.all(INTERPRETERS.map(run))) {
    assert.match(line, /^victory: [1-9]\d* gold$/);
  }
  await server.stop();
  await assert.rejects(run("lua5.4"), /connection refused/);
});

test("every address of a host is tried", async (t) => {
  const server = await startServer(t);
  for (const interpreter of INTERPRETERS) {
    const lines = await startLua(t, interpreter, "addresses.lua", server.tcp).finished();
    assert.deepEqual(lines, ["online", "online", "connection refused"]);
  }
});

test("five interpreters win through a crash, and reach the state that JavaScript does", (t) =>
  fightThroughCrash(
    t,
    INTERPRETERS.map(
      (name) =>
        ({ tcp }) =>
          startLua(t, name, "teammate.lua", tcp, `月 ${name}`),
    ),
  ));
