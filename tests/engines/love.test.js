// The Lua SDK in LÖVE.
import assert from "node:assert/strict";
import { test } from "node:test";

import { COMMON, TRANSCRIPTS } from "../clients/support/conformance.js";
import { fightThroughCrash } from "../clients/support/crash.js";
import { inCheckout } from "../clients/support/paths.js";
import { startLove } from "./engines.js";

const RUN_SCRIPT = `function love.load(words)
  local script = table.remove(words, 1)
  arg = words
  dofile(script)
  love.event.quit()
end`;

test("it passes the conformance suite", async (t) => {
  const words = [inCheckout("tests/clients/lua/conformance.lua"), COMMON, ...TRANSCRIPTS];
  const [summary] = await startLove(t, words, RUN_SCRIPT).finished();
  assert.match(summary, /^[1-9]\d* passed$/);
});

test("a game wins a battle across a crash", (t) =>
  fightThroughCrash(t, [
    ({ tcp }) => startLove(t, [tcp.replace("127.0.0.1", "localhost"), "Luna"]),
  ]));
