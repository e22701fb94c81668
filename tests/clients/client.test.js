// The JavaScript SDK's session, with no server.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "../../clients/js/src/index.js";
import { PLAYER, fakeWorld, onlineWorld } from "./support/fake.js";

const STRIKE = { unit: 1, skill: "strike", target: 3 };

function prompt(number, chosen) {
  return { battle: "b", prompt: number, time_left_ms: 30_000, units: [{ unit: 1, chosen }] };
}

test("a client without sockets is refused with advice", () => {
  assert.throws(() => new Client({ address: "ws://home/ws" }), /webSockets\(WebSocket\)/);
});

test("replies settle their own requests, in any order", async () => {
  const { client, socket } = onlineWorld();
  const first = client.request("party_leave");
  const second = client.request("stage_list");

  socket.accept({ stages: [] });
  socket.push("error", { id: socket.sent[1].id, code: "bad_request", field: "x", message: "No." });
  assert.deepEqual((await second).stages, []);
  await assert.rejects(first, { name: "TurnstoneError", code: "bad_request", field: "x" });
});

test("a first login that fails is reported, and not tried again", async () => {
  for (const [fail, code] of [
    [(socket) => socket.drop(), "disconnected"],
    [(socket) => socket.write("HTTP/1.1 400 Bad Request"), "disconnected"],
    [(socket) => socket.refuse("rate_limited"), "rate_limited"],
  ]) {
    const { client, clock, sockets } = fakeWorld();
    const login = client.login({ name: "Ann" });
    sockets[0].open();
    fail(sockets[0]);

    await assert.rejects(login, { code });
    assert.deepEqual([client.status, clock.timers.size], ["closed", 0]);
  }
});

test("it returns with its token, and forgets what the server will say again", () => {
  const { client, socket, reconnect } = onlineWorld();
  const statuses = [];
  client.on("status", ({ status }) => statuses.push(status));
  socket.push("party_sync", { party: { id: "p" } });
  assert.equal(client.state.party.id, "p");

  const [{ token, name }] = reconnect().sent;
  assert.deepEqual([token, name], ["secret", undefined]);
  assert.deepEqual([client.state.party, client.state.player], [null, PLAYER]);
  assert.deepEqual(statuses, ["reconnecting", "online"]);

  socket.push("party_sync", { party: { id: "from the old socket" } });
  assert.equal(client.state.party, null);
});

test("waits double up to a limit, are cut by up to half, and start over after a login", () => {
  for (const chance of [0, 1]) {
    const { clock, sockets, welcome } = onlineWorld({ random: () => chance, retryMaxMs: 1000 });
    const failAndWait = () => {
      sockets.at(-1).drop();
      const waitMs = [...clock.timers][0].atMs - clock.now();
      clock.advance(waitMs);
      return chance === 0 ? waitMs * 2 : waitMs;
    };

    assert.deepEqual([1, 2, 3, 4].map(failAndWait), [250, 500, 1000, 1000]);
    welcome();
    assert.equal(failAndWait(), 250);
  }
});

test("reconnect() cuts the wait short, and leaves a good connection alone", () => {
  const { client, socket, sockets } = onlineWorld();
  client.reconnect();
  assert.equal(sockets.length, 1);

  socket.drop();
  client.reconnect();
  assert.equal(sockets.length, 2);
});

test("reconnect() finds out in 3 s that a connection has died", () => {
  const { client, clock, socket } = onlineWorld();
  client.reconnect();
  socket.accept();
  clock.advance(3000);
  assert.equal(client.status, "online");

  client.reconnect();
  clock.advance(3000);
  assert.equal(client.status, "reconnecting");
});

test("a listener may close the client as it begins to connect", async () => {
  const { client, sockets } = fakeWorld();
  client.on("status", () => client.close());
  await assert.rejects(client.login({ name: "Ann" }), { code: "disconnected" });
  assert.equal(sockets.length, 0);
});

test("it stays away after being replaced or kicked, and returns after a shutdown", () => {
  for (const [reason, count] of Object.entries({
    replaced: 1,
    kicked: 1,
    logout: 1,
    shutdown: 2,
  })) {
    const { clock, socket, sockets } = onlineWorld();
    socket.push("goodbye", { reason });
    socket.drop();
    clock.advance(5000);
    assert.equal(sockets.length, count, reason);
  }
});

test("a refused token ends the session, and a busy server does not", () => {
  for (const [code, status] of Object.entries({ banned: "closed", unavailable: "reconnecting" })) {
    const { client, clock, socket, sockets } = onlineWorld();
    socket.drop();
    clock.advance(250);
    sockets[1].open();
    sockets[1].refuse(code);
    assert.equal(client.status, status);
  }
});

test("it follows a move with its unanswered requests, and goes home if the node fails", async () => {
  const { client, clock, socket, sockets, welcome } = onlineWorld();
  const asked = client.request("stage_list");
  socket.push("goodbye", { reason: "moved", tcp: "other:1", web: "other:2" });

  const moved = welcome();
  assert.deepEqual([moved.address, ...moved.types()], ["wss://other:2/ws", "login", "stage_list"]);
  moved.accept();
  await asked;

  moved.push("goodbye", { reason: "moved", web: "wss://third/play" });
  assert.equal(sockets[2].address, "wss://third/play");
  sockets[2].drop();
  clock.advance(500);
  assert.equal(sockets[3].address, "wss://home:7401/ws");
});

test("a move right behind the login, and a node that is not ready, go unnoticed", async () => {
  const { client, clock, sockets, welcome } = fakeWorld();
  const statuses = [];
  client.on("status", ({ status }) => statuses.push(status));
  const refuseAndWait = () => {
    sockets.at(-1).open();
    sockets.at(-1).refuse("unavailable");
    clock.advance(250);
  };

  const login = client.login({ ticket: "signed" });
  refuseAndWait();
  const first = welcome({ token: "secret" });
  await login;
  const purchase = client.request("unit_unlock", { unit: "cleric" });
  first.push("goodbye", { reason: "moved", web: "other:2" });
  client.request("stage_list");
  refuseAndWait();

  const last = welcome();
  assert.deepEqual(last.types(), ["login", "unit_unlock", "stage_list"]);
  assert.deepEqual([last.sent[0].token, sockets.at(-2).types()], ["secret", ["login"]]);
  last.push("ok", { id: last.sent[1].id });
  await purchase;
  assert.deepEqual(statuses, ["connecting", "online"]);
});

test("a move keeps the state, tells no result twice, and drops a party that has gone", () => {
  const { client, socket, welcome } = onlineWorld();
  let results = 0;
  client.on("battle_end_sync", () => results++);
  socket.push("party_sync", { party: { id: "p" } });
  socket.push("battle_end_sync", { battle: "b" });
  socket.push("match_sync", { queue: "duel", state: "queued" });

  socket.push("goodbye", { reason: "moved", web: "other:2" });
  const second = welcome();
  assert.deepEqual([client.state.party.id, client.state.queue], ["p", "duel"]);
  second.push("party_sync", { party: { id: "p" } });
  second.push("battle_end_sync", { battle: "b" });
  assert.deepEqual([client.state.party.id, results], ["p", 1]);

  second.push("goodbye", { reason: "moved", web: "other:3" });
  welcome().push("chat_recv");
  assert.equal(client.state.party, null);
});

test("a first login that is kept waiting fails in the end, with the server's reason", async () => {
  const { client, clock, sockets } = fakeWorld({ requestTimeoutMs: 700 });
  const login = client.login({ name: "Ann" });
  sockets[0].open();
  sockets[0].refuse("unavailable");
  clock.advance(250);
  sockets[1].drop();
  clock.advance(500);
  sockets[2].open();
  sockets[2].refuse("unavailable");

  await assert.rejects(login, { code: "unavailable" });
  assert.deepEqual([client.status, clock.timers.size], ["closed", 0]);
});

test("nodes that pass it back and forth slow it down", () => {
  const { clock, sockets, welcome } = onlineWorld();
  for (let move = 1; move <= 4; move++) {
    sockets.at(-1).push("goodbye", { reason: "moved", web: "other:2" });
    welcome();
  }
  sockets.at(-1).push("goodbye", { reason: "moved", web: "other:2" });
  assert.equal(sockets.length, 5);
  clock.advance(250);
  assert.equal(sockets.length, 6);
});

test("it pings, and gives up a connection that has gone silent", () => {
  const { client, clock, socket } = onlineWorld();
  clock.advance(10_000);
  socket.accept();
  clock.advance(10_000);
  assert.deepEqual([client.status, ...socket.types()], ["online", "login", "ping", "ping"]);

  clock.advance(10_000);
  assert.deepEqual([client.status, socket.closed], ["reconnecting", true]);
});

test("a drop fails what was sent, and what comes after waits its turn or times out", async () => {
  const { client, clock, socket, welcome } = onlineWorld({ requestTimeoutMs: 200 });
  const purchase = client.request("unit_unlock", { unit: "cleric" });
  socket.drop();
  await assert.rejects(purchase, { code: "disconnected" });

  const early = client.request("party_leave");
  clock.advance(200);
  await assert.rejects(early, { code: "timeout" });

  client.request("stage_list");
  clock.advance(50);
  assert.deepEqual(welcome().types(), ["login", "stage_list"]);
});

test("an unanswered command is sent again, and being too late is no error", async () => {
  const { client, socket, reconnect } = onlineWorld();
  socket.push("battle_prompt", prompt(1));
  const acted = client.act([STRIKE]);

  const next = reconnect();
  assert.deepEqual(next.sent[1], socket.sent[1]);
  next.refuse("stale_prompt");
  assert.equal(await acted, false);

  next.push("battle_prompt", prompt(2));
  const illegal = client.act([STRIKE]);
  next.refuse("illegal_target");
  await assert.rejects(illegal, { code: "illegal_target" });
});

test("an accepted command is sent again only if the server has forgotten it", async () => {
  const { client, socket, reconnect } = onlineWorld();
  socket.push("battle_prompt", prompt(1));
  const acted = client.act([STRIKE]);
  socket.accept();
  assert.equal(await acted, true);

  const resentOn = (asked) => {
    const next = reconnect();
    next.push("battle_prompt", asked);
    return next.sent[1]?.actions;
  };
  assert.equal(resentOn(prompt(1, { skill: "strike", target: 3 })), undefined);
  assert.deepEqual(resentOn(prompt(1)), [STRIKE]);
  assert.deepEqual(client.state.prompt.units[0].chosen, { skill: "strike", target: 3 });
  assert.equal(resentOn(prompt(2)), undefined);
});

test("it returns to its zone and to the battle that it watches, until those end", () => {
  const { client, socket, reconnect } = onlineWorld();
  client.request("zone_enter", { zone: "town" });
  socket.accept();
  client.request("battle_watch", { battle: "b" });
  socket.accept();

  const next = reconnect();
  assert.deepEqual(next.types(), ["login", "zone_enter", "battle_watch"]);
  next.push("battle_watch_end", { battle: "b" });
  client.request("zone_leave");
  next.accept();
  assert.deepEqual(reconnect().types(), ["login"]);
});

test("a spectator is told if the battle ended during a drop", () => {
  const { client, socket, reconnect } = onlineWorld();
  const ends = [];
  client.on("battle_watch_end", ({ battle, reason }) => ends.push(battle, reason));
  client.request("battle_watch", { battle: "b" });
  socket.accept();

  reconnect().refuse("not_found");
  assert.deepEqual(ends, ["b", "unavailable"]);
  assert.deepEqual(reconnect().types(), ["login"]);
});

test("closing fails what waits, and leaves no timer", async () => {
  const { client, clock, socket } = onlineWorld();
  const asked = client.request("stage_list");
  client.close();

  await assert.rejects(asked, { code: "disconnected" });
  await assert.rejects(client.request("ping"), { code: "disconnected" });
  assert.deepEqual([socket.closed, clock.timers.size], [true, 0]);
});

test("unknown pushes reach listeners, and a removed listener hears no more", () => {
  const { client, socket } = onlineWorld();
  const heard = [];
  const stop = client.on("message", ({ type }) => heard.push(type));

  socket.push("weather");
  stop();
  socket.push("weather");
  assert.deepEqual(heard, ["weather"]);
});
