// Both SDKs in a real cluster. It runs under tests/cluster/with_postgres.sh.
import assert from "node:assert/strict";
import { test } from "node:test";

import WebSocket from "ws";

import { webSockets } from "../../clients/js/src/index.js";
import { parseAsLua, startLua } from "./support/lua.js";
import { keepPlaying, logIn } from "./support/player.js";
import { startServer, until } from "./support/server.js";

const UNHURRIED = ["lease", "turn-timeout", "login-timeout"].flatMap((flag) => [`--${flag}`, "2m"]);

function startNode(t) {
  return startServer(t, "--database", process.env.TURNSTONE_TEST_DATABASE, ...UNHURRIED);
}

/** A node hears of the others' players a little after they arrive. */
function invite(leader, player) {
  const tooSoon = (error) => assert.equal(error.code, "player_offline", error);
  return until(() => leader.request("party_invite_send", { player }).catch(tooSoon));
}

test("they follow an invitation to another node, and its battle back when it stops", async (t) => {
  const [home, other] = [await startNode(t), await startNode(t)];
  const ann = await logIn(t, other.tcp, "Ann");
  const bob = await logIn(t, home.ws, "Bob", webSockets(WebSocket));
  const luna = startLua(t, "luajit", "teammate.lua", home.tcp, "Luna");
  const statuses = [];
  [ann, bob].forEach((client) => client.on("status", (change) => statuses.push(change)));

  await invite(ann, await luna.firstLine());
  await invite(ann, bob.id);
  await bob.hears("party_invite_recv");
  await bob.request("party_accept_send", { player: ann.id });
  assert.equal((await bob.hears("goodbye")).web, other.web);
  await until(() => bob.state.party?.members.length === 3);

  const { battle } = await ann.request("battle_start_send", { stage: "forest" });
  const watcher = await logIn(t, home.tcp, "Wes");
  await watcher.request("battle_watch", { battle });
  await watcher.hears("battle_start_sync");

  // Bob and Luna answer only once, so their SDKs must repeat that to the heir.
  await bob.hears("battle_prompt");
  keepPlaying(bob)();
  await until(() => ann.state.ready.length === 2);
  const before = ann.state.battle;
  await other.stop();
  assert.equal((await ann.hears("goodbye")).tcp, home.tcp);
  await until(() => ann.state.battle !== before && ann.state.ready.length === 2);

  const resumed = ann.state.battle;
  [ann, bob].forEach((client) => keepPlaying(client));
  assert.equal((await bob.hears("battle_end_sync")).outcome, "victory");
  assert.equal((await watcher.hears("battle_watch_end")).reason, "ended");
  await ann.hears("battle_end_sync");

  const expected = parseAsLua(JSON.stringify({ outcome: "victory", battle: resumed }));
  assert.deepEqual(parseAsLua((await luna.finished())[1]), expected);
  assert.deepEqual([statuses, ann.state.party.members.length], [[], 3]);
});

test("a player whose node stops is still in the queue", async (t) => {
  const [heir, other] = [await startNode(t), await startNode(t)];
  const ann = await logIn(t, other.tcp, "Ann");
  await ann.request("match_join", { queue: "duel" });
  await ann.hears("match_sync");
  await other.stop();
  assert.equal((await ann.hears("goodbye")).tcp, heir.tcp);

  const { queues } = await ann.request("queue_list");
  assert.deepEqual([queues.find(({ id }) => id === "duel").waiting, ann.state.queue], [1, "duel"]);
});
