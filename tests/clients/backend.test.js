// The example backend, and the API's bodies and answers against docs/openapi.json.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { SignJWT } from "jose";

import { NOT_UTF8, apiOf, operations } from "./support/api.js";
import { inCheckout } from "./support/paths.js";
import { keepPlaying, logIn } from "./support/player.js";
import { start, startServer, temporaryFolder, until } from "./support/server.js";

const TOKEN = "the-token-of-a-backend";
const TICKET_KEY = "the-key-that-signs-tickets";
const ADMIN_TOKEN = "the-token-of-an-admin";

/** A folder with the secrets and the example, and a server that has the same secrets. */
async function openStudio(t, ...moreFlags) {
  const folder = temporaryFolder(t);
  const secrets = {
    "ticket-key": TICKET_KEY,
    "backend-token": TOKEN,
    "admin-token": ADMIN_TOKEN,
  };
  const flags = Object.entries(secrets).flatMap(([name, secret]) => {
    fs.writeFileSync(path.join(folder, name), `${secret}\n`);
    return [`--${name}-file`, path.join(folder, name)];
  });

  for (const name of ["duel.js", "package.json"]) {
    fs.copyFileSync(inCheckout("clients/backend", name), path.join(folder, name));
  }
  fs.symlinkSync(inCheckout("tests/clients/node_modules"), path.join(folder, "node_modules"));
  return { folder, server: await startServer(t, ...flags, ...moreFlags) };
}

test("the SDK returns to its battle with a fresh ticket once its token has expired", async (t) => {
  const { server } = await openStudio(t, "--session-ttl", "1s");
  const freshTicket = () =>
    new SignJWT({ sub: "ann", aud: "turnstone" })
      .setProtectedHeader({ alg: "HS256" })
      .setExpirationTime("5m")
      .sign(Buffer.from(TICKET_KEY));
  const ann = await logIn(t, server.tcp, { ticket: await freshTicket() }, undefined, {
    freshTicket,
  });
  const { battle } = await ann.request("battle_start_send", { stage: "forest" });
  const { token } = ann;

  await until(async () => {
    await server.kill();
    await server.start();
    await until(() => ann.status === "online");
    return ann.token !== token;
  });
  await until(() => ann.state.prompt?.battle === battle);
});

test("the example collects exactly one result, though it and the server are killed", async (t) => {
  const { folder, server } = await openStudio(t);
  const run = () =>
    start(t, process.execPath, ["duel.js", "match-1", "ann", "bob"], {
      cwd: folder,
      env: { TURNSTONE_API: `http://${server.admin}` },
    });

  const first = run();
  await until(() => first.lines.length === 3);
  const players = [];
  for (const line of first.lines.slice(1)) {
    players.push(await logIn(t, server.tcp, { ticket: line.split(" ")[2] }));
  }
  for (const player of players) {
    await player.hears("battle_prompt");
    keepPlaying(player)();
  }
  await players[0].hears("battle_turn_result");

  first.child.kill("SIGKILL");
  await server.kill();
  const second = run();
  await server.start();
  for (const player of players) {
    await until(() => player.status === "online" && player.state.prompt);
    keepPlaying(player);
  }

  const ends = await Promise.all(players.map((player) => player.hears("battle_end_sync")));
  const lines = await second.finished();
  assert.equal(lines[0], first.lines[0]);
  assert.deepEqual(lines.slice(3), [
    `outcome ann ${ends[0].outcome}`,
    `outcome bob ${ends[1].outcome}`,
  ]);

  await server.kill();
  await server.start();
  assert.deepEqual((await run().finished()).slice(3), lines.slice(3));
  const { results } = JSON.parse(fs.readFileSync(path.join(folder, "books.json"), "utf8"));
  assert.deepEqual(
    results.map(({ battle, metadata }) => [battle, metadata.match]),
    [[ends[0].battle, "match-1"]],
  );
  assert.deepEqual((await apiOf(server, TOKEN).expect(200, "listResults")).results, results);
});

const manual = fs.readFileSync(inCheckout("docs/backend.md"), "utf8");
const fullOrder = JSON.parse(/```json\n(.*?)```/s.exec(manual)[1]);
const [sweep, arena] = [...manual.split("### Resolving")[1].matchAll(/^ {4}(\{".*\})$/gm)].map(
  ([, text]) => JSON.parse(text),
);

async function tourBattles({ expect }) {
  const { battle } = await expect(201, "createBattle", { key: "full", body: fullOrder });
  await expect(409, "createBattle", { key: "busy", body: fullOrder });
  await expect(200, "getBattle", { battle });
  await expect(200, "listBattles");
  await expect(200, "abortBattle", { battle });

  await expect(201, "resolveBattle", { key: "sweep", body: sweep });
  await expect(409, "resolveBattle", { key: "sweep", body: arena });
  const ended = await expect(201, "resolveBattle", { key: "arena", body: arena });
  await expect(409, "abortBattle", { battle: ended.battle });
  await expect(200, "listBattles", { query: "status=ended&limit=1" });

  const locked = { key: "locked", body: { ...sweep, stage: "vault" } };
  await expect(422, "createBattle", locked);
  await expect(422, "resolveBattle", locked);
  await expect(404, "getBattle", { battle: "none" });
  await expect(404, "abortBattle", { battle: "none" });

  assert.equal((await expect(200, "listResults")).results.length, 3);
  await expect(410, "listResults", { query: "after=9-none" });
}

async function tourPlayers({ expect }) {
  const player = "a/b c";
  const body = { units: fullOrder.players[0].units, lineup: ["frost_knight"], name: "Ann" };
  const gift = { player, key: "gift", body: { gold: 5, items: [{ item: "ether", count: 1 }] } };

  await expect(404, "getRoster", { player });
  await expect(404, "grant", gift);
  await expect(404, "getVariables", { player });
  await expect(404, "setVariables", { player, body: { variables: {} } });
  await expect(201, "setRoster", { player, body });
  await expect(200, "setRoster", { player, body });
  await expect(200, "getVariables", { player });
  await expect(200, "setVariables", { player, body: { variables: {} } });
  await expect(201, "grant", gift);
  await expect(409, "grant", { ...gift, body: { exp: 1 } });
  await expect(422, "grant", { player, key: "much", body: { gold: 999_999_999_999_999 } });
  await expect(404, "deduct", { ...gift, player: "nobody", key: "refund" });
  await expect(409, "deduct", gift);
  await expect(201, "deduct", { ...gift, key: "refund" });
  const { lacking } = await expect(422, "deduct", { ...gift, key: "again" });
  assert.deepEqual(lacking.items, gift.body.items);
  assert.equal((await expect(200, "getRoster", { player })).profile.id, player);
  await expect(200, "deletePlayer", { player });
  await expect(404, "deletePlayer", { player });
}

async function tourLadders({ expect }) {
  const rated = { player: "u1", queue: "duel", body: { rating: 1200 } };
  await expect(404, "getRatings", { player: "nobody" });
  await expect(404, "setRating", { ...rated, queue: "arena" });
  await expect(404, "getLeaderboard", { queue: "arena" });
  await expect(200, "setRating", rated);
  assert.equal((await expect(200, "getRatings", { player: "u1" })).ratings[0].rank, 1);
  assert.equal((await expect(200, "getLeaderboard", { queue: "duel" })).players[0].rating, 1200);
}

test("each answer that the OpenAPI file promises a backend comes, and fits", async (t) => {
  const { server } = await openStudio(t);
  const api = apiOf(server, TOKEN);
  await tourBattles(api);
  await tourPlayers(api);
  await tourLadders(api);

  const names = { queue: "duel", battle: "none", player: "u1" };
  for (const { operationId, responses, tags } of operations.values()) {
    if (tags.includes("backend")) {
      await api.expect(400, operationId, { ...names, ...spoiled(operationId) });
      await apiOf(server, "wrong").expect(401, operationId, names);

      const unseen = Object.keys(responses).filter((status) => !api.saw(operationId, status));
      assert.deepEqual(unseen, ["401", "503"], operationId);
    }
  }

  const admin = apiOf(server, ADMIN_TOKEN);
  const { battle } = await api.expect(201, "createBattle", { key: "last", body: sweep });
  await admin.expect(202, "drain");
  await api.expect(503, "resolveBattle", { key: "late", body: sweep });
  await admin.expect(200, "getBattle", { battle });
});

test("so does each operator's route", async (t) => {
  const { folder, server } = await openStudio(t, "--guests", "on");
  const { expect, saw } = apiOf(server, ADMIN_TOKEN);
  const { battle } = await expect(201, "createBattle", { key: "watched", body: sweep });
  const names = { battle, player: "u1", name: "a" };

  await expect(200, "banPlayer", { ...names, body: {} });
  await expect(400, "banPlayer", { ...names, body: { duration_ms: 0 } });
  await expect(400, "banPlayer", { ...names, body: { duration: 60_000 } });
  const fighter = await logIn(t, server.tcp, "Ann");
  await fighter.request("battle_start_send", { stage: "training" });
  const fought = (await fighter.hears("battle_prompt")).battle;
  keepPlaying(fighter)();
  await fighter.hears("battle_turn_result");
  assert.equal(
    (await expect(200, "watchBattle", { battle: fought, query: "step=0" })).steps.length,
    1,
  );

  // With the ban above, this gives each list something to show.
  await expect(200, "mutePlayer", {
    player: fighter.id,
    body: { reason: "spam", duration_ms: 60_000 },
  });
  await fighter.request("player_report", { player: "u1", reason: "rude" });
  names.report = (await expect(200, "listReports")).reports[0].id;
  const bodies = {
    closeReport: {},
    pruneGuests: { older_than_ms: 86_400_000 },
    renamePlayer: { name: "Player" },
  };
  const adminOnly = [...operations.values()].filter(({ tags }) => tags.includes("admin"));
  for (const { operationId, requestBody, responses } of adminOnly) {
    const terms = bodies[operationId] ?? { reason: "spam", duration_ms: 60_000 };
    const body = requestBody && terms;
    await expect(Number(Object.keys(responses)[0]), operationId, { ...names, body });
    await apiOf(server, TOKEN).expect(403, operationId, names);
    if (404 in responses) {
      await expect(404, operationId, { player: "nobody", battle: "none", report: "none", body });
    }
  }
  assert.ok(saw("getStatus", 200) && saw("drain", 202) && saw("cancelDrain", 200));

  fs.rmSync(path.join(folder, "admin-token"));
  await expect(422, "reload");
});

/** What makes a request to the operation a bad one. */
function spoiled(operationId) {
  const { requestBody, path: pattern } = operations.get(operationId);
  if (requestBody) {
    return { key: "bad", body: { misspelt: true } };
  }
  const names = { battle: NOT_UTF8, player: NOT_UTF8, queue: NOT_UTF8 };
  return pattern.includes("{") ? names : { query: "limit=0" };
}
