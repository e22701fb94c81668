// The JavaScript SDK's reducer and playback queue.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Playback, applyEvent } from "../../clients/js/src/index.js";

function result(step, ...hps) {
  const events = hps.map((hp) => ({ kind: "damage", target: 1, hp }));
  return { type: "battle_turn_result", battle: "b", step, events };
}

function started(options) {
  const playback = new Playback({ duration: () => 100, ...options });
  const story = [];
  playback.on("event", ({ event, skipped }) => story.push(skipped ? -event.hp : event.hp));
  playback.on("idle", () => story.push("idle"));
  playback.on("end", () => story.push("end"));
  playback.push({ type: "battle_start_sync", battle: "b", step: 0, units: [{ id: 1, hp: 10 }] });
  return { playback, story };
}

test("events of any kind insert in order, merge values, and remove", () => {
  const state = { units: [{ id: 2, hp: 5, values: { mp: 1, atk: 2 } }], round: 1 };
  const arrival = { kind: "novel", list: "units", id: 1, set: { hp: 9, values: { mp: 3 } } };
  for (const event of [
    arrival,
    { list: "units", id: 1, set: { values: { mp: 4 } } },
    { list: "units", id: 2, target: 2, hp: 0, set: { values: { mp: 0 } } },
    { list: "weather", id: 7, set: {} },
    { list: "weather", id: 7, remove: true },
    { set: { round: 2 } },
  ]) {
    applyEvent(state, event);
  }

  const units = [
    { id: 1, hp: 9, values: { mp: 4 } },
    { id: 2, hp: 0, values: { mp: 0, atk: 2 } },
  ];
  assert.deepEqual(state, { units, round: 2, weather: [] });
  assert.equal(arrival.set.values.mp, 3);
});

test("the shown state trails by each event's duration, and the end comes last", () => {
  const { playback, story } = started();
  playback.push(result(1, 9, 8));
  playback.push({ type: "battle_end_sync", battle: "b" });
  assert.equal(playback.state.units[0].hp, 10);

  playback.update(5000);
  playback.update(99);
  assert.deepEqual([story, playback.state.units[0].hp, playback.busy], [[9], 9, true]);
  playback.update(1);
  playback.update(100);
  assert.deepEqual([story, playback.state.step, playback.busy], [[9, 8, "end", "idle"], 1, false]);
});

test("speed is from a half to double", () => {
  for (const [speed, eachMs] of [
    [2, 50],
    [9, 50],
    [0.5, 200],
    [0, 200],
  ]) {
    const { playback, story } = started();
    playback.speed = speed;
    playback.push(result(1, 9, 8));
    playback.update(0);
    playback.update(eachMs - 1);
    assert.deepEqual(story, [9]);
    playback.update(1);
    assert.deepEqual(story, [9, 8]);
  }
});

test("skipping catches up at once", () => {
  const { playback, story } = started();
  playback.push(result(1, 9, 8));
  playback.push(result(2));
  playback.update(0);
  playback.skip();
  assert.deepEqual([story, playback.state.step], [[9, -8, "idle"], 2]);
});

test("the backlog is bounded", () => {
  const { playback, story } = started({ maxBacklog: 2 });
  [9, 8, 7, 6].forEach((hp, at) => playback.push(result(at + 1, hp)));
  assert.deepEqual([story, playback.backlog], [[-9, -8], 2]);
});

test("a resumed battle skips what was waiting, and other battles are ignored", () => {
  const { playback, story } = started();
  playback.push(result(1, 9));
  playback.push({ type: "battle_start_sync", battle: "b", step: 4, units: [{ id: 1, hp: 3 }] });
  playback.push({ ...result(5, 2), battle: "other" });
  playback.update(1000);
  assert.deepEqual([story, playback.state.units[0].hp], [[-9], 3]);
});

test("a battle's end is told before the next battle starts, however far behind it was", () => {
  const { playback, story } = started();
  playback.on("start", ({ battle }) => story.push(battle));
  playback.push(result(1, 9, 8));
  playback.push({ type: "battle_end_sync", battle: "b" });
  playback.update(0);
  playback.push({ type: "battle_start_sync", battle: "next", step: 0, units: [] });
  assert.deepEqual([story, playback.busy], [[9, -8, "end", "next"], false]);
});
