// One battle for any SDKs together, on a real server that is killed in the middle of it.
import assert from "node:assert/strict";

import { parseAsLua } from "./lua.js";
import { keepPlaying, logIn } from "./player.js";
import { startServer, until } from "./server.js";

/**
 * The JavaScript SDK leads a party of up to five programs to victory, across a `kill -9`.
 *
 * Each starter takes the server and returns what `start` does. Its program logs in, prints its
 * player's id, accepts an invitation, and makes a basic attack with each unit that has no `chosen`.
 * Its last line is `{outcome, battle}` in JSON, with the state that its reducer has arrived at.
 */
export async function fightThroughCrash(t, starters) {
  const server = await startServer(t, "--party-size", "6");
  const ann = await logIn(t, server.tcp, "Ann");
  const mates = await Promise.all(starters.map((starter) => starter(server)));
  for (const mate of mates) {
    await ann.request("party_invite_send", { player: await mate.firstLine() });
  }
  await until(() => ann.state.party?.members.length === mates.length + 1);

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
    assert.deepEqual(parseAsLua((await mate.finished()).at(-1)), expected);
  }
}
