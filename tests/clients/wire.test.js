// Plays every request, push and kind of event through the real server. support/player.js holds each
// message to the schema, and both SDKs' reducers are held to `battle_get`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { SignJWT } from "jose";

import { applyEvent } from "../../clients/js/src/index.js";
import { apiOf } from "./support/api.js";
import { startOperatedServer } from "./support/lobby.js";
import { INTERPRETERS, parseAsLua, startLua } from "./support/lua.js";
import { inCheckout } from "./support/paths.js";
import { commandFor, formParty, keepPlaying, logIn } from "./support/player.js";
import { assertFits, events, pushes, requests, seen } from "./support/schema.js";
import { startServer, temporaryFolder, until } from "./support/server.js";

const TEST_GAME = ["--content", inCheckout("tests/clients/game")];
const SAMPLE_PROMPTS_MAX = 25;

// `ask` leads to a choice, which the second `poke` answers.
const REPERTOIRE =
  "poke miss hex ward dance volley call vanish echo ask poke tonic fell raise smite";

async function gather(t, flags, ...names) {
  const server = await startServer(t, "--turn-timeout", "10m", ...flags);
  return Promise.all(names.map((name) => logIn(t, server.tcp, name)));
}

function writeTables(folder, tables) {
  for (const [name, rows] of Object.entries(tables)) {
    fs.writeFileSync(path.join(folder, `${name}.json`), JSON.stringify(rows));
  }
}

/** The player's units that the battle waits for; or nothing, once it is over for them. */
async function nextDecision(player, battle) {
  const { state } = player;
  const isOver = () => state.result?.battle === battle;
  const isOut = () =>
    state.battle?.units.every(({ owner, alive }) => owner !== player.id || !alive);
  await until(() => isOver() || isOut() || state.prompt?.units.some(({ chosen }) => !chosen));

  if (!isOver() && isOut()) {
    await player.request("battle_leave").catch(({ code }) => assert.equal(code, "not_in_battle"));
    await until(isOver);
  }
  return isOver() ? undefined : state.prompt.units;
}

/**
 * Fights a stage to its end, or until `choose` gives no skill. At each decision both reducers must
 * have arrived at the server's state.
 */
async function fightAndCompare(t, player, stage, choose) {
  const [heard, states] = [[], []];
  const stop = player.on("message", (message) => heard.push(JSON.stringify(message)));
  const { battle } = await player.request("battle_start_send", { stage });

  for (let asked; (asked = await nextDecision(player, battle));) {
    const { state } = await player.request("battle_get");
    states.push({ ...state, resumed: false });
    assert.deepEqual(player.state.battle, states.at(-1));

    const usable = ({ skills }) => skills.filter(({ disabled }) => !disabled);
    const skills = asked.map((unit) => choose(usable(unit), states.length));
    await (skills.includes(undefined)
      ? player.request("battle_leave").then(() => until(() => player.state.result))
      : player.act(skills.map((skill, at) => commandFor(asked[at].unit, skill))));
  }
  stop();

  const file = path.join(temporaryFolder(t), "messages");
  fs.writeFileSync(file, heard.join("\n"));
  for (const interpreter of [INTERPRETERS[0], INTERPRETERS.at(-2)]) {
    const lines = await startLua(t, interpreter, "reduce.lua", file).finished();
    const decisions = lines.slice(0, states.length); // One more may have crossed `battle_leave`.
    assert.deepEqual(decisions.map(parseAsLua), parseAsLua(JSON.stringify(states)));
  }
  return player.state.result;
}

for (const mode of ["rounds", "turns", "timeline"]) {
  test(`in ${mode}, events of every kind lead from state to state`, async (t) => {
    const [ann] = await gather(t, TEST_GAME, "Ann");
    const script = [...REPERTOIRE.split(" "), "flee"];
    const next = (skills) =>
      skills.some(({ skill }) => skill === script[0])
        ? skills.find(({ skill }) => skill === script[0] && script.shift())
        : skills[0];

    const { outcome, spent } = await fightAndCompare(t, ann, mode, next);
    assert.deepEqual([outcome, spent.items, script], ["fled", [{ item: "tonic", count: 1 }], []]);
  });
}

test("so they do in the sample game's stages, with companions and dice", async (t) => {
  const [ann] = await gather(t, [], "Ann");
  for (let companions = 0; companions < 4; companions++) {
    await ann.request("party_add_bot");
  }

  const inTurn = (skills, count) => {
    const staying = skills.filter(({ skill }) => skill !== "flee");
    return count < SAMPLE_PROMPTS_MAX ? staying[count % staying.length] : undefined;
  };
  for (const stage of ["forest", "bridge", "ruins", "tower"]) {
    await fightAndCompare(t, ann, stage, inTurn);
  }
});

test("and where skills are granted and a unit is transformed", async (t) => {
  const folder = temporaryFolder(t);
  const tables = {
    game: [{ id: "game", starter_units: "mimic" }],
    stages: [{ id: "mirror", mode: "turns", waves: [{ units: "toad" }] }],
    units: [
      { id: "mimic", kind: "hero", skills: "learn, copy" },
      { id: "toad", skills: "croak" },
    ],
    skills: [
      { id: "croak", aim: "none" },
      { id: "learn", aim: "none", effects: [{ kind: "grant", target: "owner", skill: "croak" }] },
      { id: "copy", effects: [{ kind: "transform", target: "owner", copy_of: "aim" }] },
    ],
  };
  writeTables(folder, tables);

  const [ann] = await gather(t, ["--content", folder], "Ann");
  const offers = [];
  await fightAndCompare(t, ann, "mirror", (skills) => {
    offers.push(skills.map(({ skill }) => skill).join());
    return skills.find(({ skill }) => skill === ["learn", "copy"][offers.length - 1]);
  });
  assert.deepEqual(offers, ["learn,copy", "learn,copy,croak", "croak"]);
});

test("a pet is caught, named, listed and released", async (t) => {
  const folder = temporaryFolder(t);
  const tables = {
    game: [{ id: "game", starter_units: "keeper" }],
    stages: [{ id: "pond", waves: [{ units: "toad" }], rewards: { ring: 1 } }],
    gear_slots: [{ id: "hand" }],
    items: [{ id: "ring", gear_slot: "hand", rolls: { speed: "roll(9)" } }],
    units: [
      { id: "keeper", kind: "hero", skills: "lasso" },
      { id: "toad", kind: "pet", rolls: { speed: "1 + roll(9)" }, exp_needed: "10 * level" },
    ],
    skills: [{ id: "lasso", effects: [{ kind: "capture" }] }],
  };
  writeTables(folder, tables);

  const [ann] = await gather(t, ["--content", folder], "Ann");
  await fightAndCompare(t, ann, "pond", (skills) => skills[0]);
  await ann.request("unit_rename", { unit: "toad", name: "Hops" });
  assert.equal((await ann.request("unit_get", { unit: "toad" })).level, 1);
  const { units, pieces } = await ann.request("collection_list");
  assert.deepEqual([units[1].name, units[1].next_exp], ["Hops", 20]);
  await ann.request("gear_equip", { unit: "toad", item: pieces[0].id });
  const { made, released } = await ann.request("collection_release", { ids: ["toad"] });
  assert.deepEqual([made, released], [pieces, ["toad"]]);
});

test("the profile and the catalog", async (t) => {
  const [ann] = await gather(t, TEST_GAME, "Ann");
  await ann.request("ping");
  await ann.request("profile_set", { name: "Anne", portrait: "mage" });
  await ann.request("unit_unlock", { unit: "newt" });
  await ann.request("lineup_set", { units: ["conjurer", "newt"] });
  await ann.request("skill_upgrade", { unit: "conjurer", skill: "poke" });
  await ann.request("gear_equip", { unit: "conjurer", item: "hat" });
  assert.equal((await ann.request("profile_get")).profile.gold, 80);

  const { exchanges } = await ann.request("exchange_list");
  assert.deepEqual([exchanges[0].odds[0].per_billion, exchanges[1].locked.reason], [1e9, "price"]);
  const dip = await ann.request("exchange_make", { exchange: "lucky_dip", times: 2 });
  const again = await ann.request("exchange_make", { exchange: "lucky_dip", times: 2, key: dip.key });
  assert.deepEqual([again.made, again.profile.gold], [dip.made, 70]);

  const first = await ann.request("catalog_get", { limit: 5 });
  assert.ok((await ann.request("catalog_get", { after: first.next })).tables.skills.length > 0);
  await assert.rejects(ann.request("unit_unlock"), { code: "bad_request", field: "unit" });
  await ann.request("logout");
  assert.equal((await ann.hears("goodbye")).reason, "logout");
});

test("friends, chat and parties", async (t) => {
  const [ann, bob, cy] = await gather(t, [], "Ann", "Bob", "Cy");
  await ann.request("zone_enter", { zone: "town" });
  await ann.request("friend_add", { player: bob.id });
  await bob.request("friend_add", { player: ann.id });
  await cy.request("friend_add", { player: ann.id });
  for (const channel of ["world", "zone", "private", "recruit"]) {
    const player = channel === "private" ? bob.id : undefined;
    await ann.request("chat_send", { channel, text: "Hello", player });
    assert.equal((await ann.hears("chat_recv")).channel, channel);
  }

  await bob.request("party_join_send", { player: ann.id });
  await ann.request("party_invite_send", { player: cy.id });
  await cy.request("party_decline_send", { player: ann.id });
  await formParty(ann, cy);
  await ann.request("party_chat", { text: "Welcome" });
  for (const scope of ["zone", "friends", "requests"]) {
    assert.equal((await ann.request("player_list", { scope })).players.length, 1);
  }
  await ann.request("party_kick", { player: cy.id });
  await ann.request("party_promote", { player: bob.id });
  await ann.request("party_leave");
  await bob.request("party_disband");

  bob.close();
  assert.equal((await ann.hears("friend_presence")).online, false);
  await ann.request("friend_add", { player: cy.id });
  await ann.request("friend_remove", { player: cy.id });
  await cy.hears("friend_remove_recv");
  await ann.request("player_block", { player: cy.id, on: true });
  await ann.request("player_report", { player: cy.id, reason: "Rude" });
  assert.equal((await ann.request("player_list", { scope: "blocked" })).players.length, 1);
  await ann.request("zone_leave");
});

test("a ranked match, with a spectator and a surrender", async (t) => {
  const [ann, bob, cy] = await gather(t, [], "Ann", "Bob", "Cy");
  await ann.request("spectators_allow", { on: true });
  await ann.request("challenge_send", { player: bob.id });
  await bob.request("challenge_decline_send", { player: ann.id });
  await ann.request("match_join", { queue: "duel" });
  await ann.request("match_leave");
  await ann.request("match_join", { queue: "duel" });
  assert.ok((await ann.request("queue_list")).queues.some(({ waiting }) => waiting === 1));
  await bob.request("match_join", { queue: "duel" });

  const { battle } = await ann.hears("battle_prompt");
  await cy.request("battle_watch", { battle });
  const stop = keepPlaying(ann);
  await ann.hears("battle_ready");
  stop();
  await bob.request("battle_auto", { on: true });
  await cy.hears("battle_turn_result");

  const followed = cy.state.battle;
  assert.equal(followed.players.find(({ id }) => id === bob.id).presence, "auto");
  await cy.request("battle_unwatch");
  await cy.request("battle_watch", { battle });
  const told = await until(() => cy.state.battle);
  assert.deepEqual({ ...followed, resumed: told.resumed }, told);

  await ann.request("battle_surrender");
  assert.equal(
    (await cy.hears("battle_watch_end")).winner,
    (await bob.hears("battle_start_sync")).side,
  );
  assert.equal((await bob.hears("rating_sync")).change, 16);
  await ann.request("challenge_send", { player: bob.id });
  await bob.request("challenge_accept_send", { player: ann.id });
});

test("a battle's history, and a replay that leads to the same end", async (t) => {
  const [ann] = await gather(t, [], "Ann");
  await ann.request("catalog_get");
  const { stages } = await ann.request("stage_list");
  const { battle } = await ann.request("battle_start_send", { stage: stages[0].id });
  const [{ unit, skills }] = (await ann.hears("battle_prompt")).units;
  const fought = ann.state.battle;
  await ann.request("battle_queue_send", { battle, ...commandFor(unit, skills[0]) });
  keepPlaying(ann);
  await ann.hears("battle_end_sync");
  await ann.request("battle_ack", { battle });
  assert.equal((await ann.request("battle_history")).battles[0].battle, battle);

  const { state, steps } = await ann.request("replay_get", { battle, limit: 100 });
  steps.flatMap((step) => step.events).forEach((event) => applyEvent(state, event));
  assertFits(state, "Battle");
  const health = ({ units }) => units.map(({ hp }) => hp);
  assert.deepEqual([state.ended, health(state)], [true, health(fought)]);
});

test("a grant from the backend", async (t) => {
  const token = "the-token-of-a-backend";
  const file = path.join(temporaryFolder(t), "token");
  fs.writeFileSync(file, token);
  const server = await startServer(t, "--backend-token-file", file);
  const ann = await logIn(t, server.tcp, "Ann");

  await apiOf(server, token).expect(201, "grant", { player: ann.id, key: "k", body: { gold: 5 } });
  assert.equal((await ann.hears("profile_sync")).reason, "grant");
});

test("an account is moved, linked and deleted", async (t) => {
  const key = "the-key-that-signs-tickets";
  const file = path.join(temporaryFolder(t), "key");
  fs.writeFileSync(file, key);
  const server = await startServer(t, "--ticket-key-file", file, "--guests", "on");
  const ticket = await new SignJWT({ sub: "ann", aud: "turnstone" })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime("5m")
    .sign(Buffer.from(key));

  const guest = await logIn(t, server.tcp, "Ann");
  const { transfer_code } = await guest.request("transfer_code_get");
  const moved = await logIn(t, server.tcp, { transfer_code });
  await moved.request("account_link", { ticket });
  const linked = await logIn(t, server.tcp, { ticket });
  assert.deepEqual([moved.id, linked.id], [guest.id, guest.id]);

  await assert.rejects(linked.request("account_delete"), { code: "forbidden" });
  const other = await logIn(t, server.tcp, "Bob");
  await other.request("account_delete");
  await until(() => other.status === "closed");
});

test("a ladder, and the end of its season", async (t) => {
  const folder = temporaryFolder(t);
  const seasonUntil = (unixMs) => {
    const ends = new Date(unixMs).toISOString().replace(/\.\d+/, "");
    return [{ id: "first", ends, rewards: [{ rank: 1, min_battles: 0, assets: "gold: 7" }] }];
  };
  writeTables(folder, {
    game: [{ id: "game", starter_units: "knight" }],
    units: [{ id: "knight", kind: "hero", skills: [{ id: "wait", aim: "none" }] }],
    stages: [{ id: "pit" }],
    queues: [{ id: "duel", stage: "pit", ranked: true, seasons: "first" }],
    seasons: seasonUntil(Date.now() + 3_600_000),
  });
  const server = await startOperatedServer(t, "--content", folder);
  const ann = await logIn(t, server.tcp, "Ann");
  const rated = { player: ann.id, queue: "duel", body: { rating: 1200 } };
  await server.api.expect(200, "setRating", rated);
  const { players } = await ann.request("leaderboard_get", { queue: "duel" });
  assert.deepEqual([players[0].id, players[0].rank], [ann.id, 1]);

  writeTables(folder, { seasons: seasonUntil(Date.now()) });
  server.reload();

  assert.equal((await ann.hears("season_end_sync")).rewards.gold, 7);
});

test("a reload, and a price that was read before it", async (t) => {
  const folder = temporaryFolder(t);
  fs.cpSync(inCheckout("tests/clients/game"), folder, { recursive: true });
  const server = await startServer(t, "--content", folder);
  const ann = await logIn(t, server.tcp, "Ann");
  const { content } = await ann.request("stage_list");

  const file = path.join(folder, "units.json");
  const units = JSON.parse(fs.readFileSync(file, "utf8"));
  units.find(({ id }) => id === "newt").unlock_cost = { gold: 1000 };
  fs.writeFileSync(file, JSON.stringify(units));
  server.reload();

  const reloaded = await ann.hears("tables_sync");
  const { gold } = (await ann.request("profile_get")).profile;
  const buy = (from) => ann.request("unit_unlock", { unit: "newt", content: from });
  await assert.rejects(buy(content), { code: "stale_tables" });
  await assert.rejects(buy(reloaded.content), {
    reason: "price",
    lacking: { exp: 0, gold: 1000 - gold, items: [] },
  });
});

test("a search that a crash has ended is reported as ended", async (t) => {
  const server = await startServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  await ann.request("match_join", { queue: "duel" });
  await ann.hears("match_sync");

  await server.kill();
  await server.start();

  const { queue, state, reason } = await ann.hears("match_sync");
  assert.deepEqual([queue, state, reason], ["duel", "left", "offline"]);
});

test("a player who has left world chat stays out of it across a crash", async (t) => {
  const server = await startServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  await ann.request("chat_listen", { channel: "world", on: false });

  await server.kill();
  await until(() => ann.status === "reconnecting");
  await server.start();

  await ann.request("chat_send", { channel: "world", text: "Unheard" });
  await ann.request("chat_send", { channel: "recruit", text: "Heard" });
  assert.equal((await ann.hears("chat_recv")).text, "Heard");
});

test("those were all the requests, pushes and events that the schema has", () => {
  for (const [name, known] of Object.entries({ requests, pushes, events })) {
    const unseen = [...known.keys()].filter((key) => !seen[name].has(key));
    assert.deepEqual(unseen, [], `No test has seen these ${name}: ${unseen}`);
  }
});
