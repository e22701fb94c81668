// The battle screen shows what is so: places, areas, turns, the log, results and presence.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  changeNetwork,
  fight,
  gather,
  health,
  logOf,
  skillOf,
  skipTo,
  unitOf,
} from "./support/battle.js";
import {
  PHONE,
  UNHURRIED,
  answer,
  arrive,
  buttonOf,
  enter,
  meet,
  openTab,
  overflows,
  playUntil,
  press,
  sendToBackground,
  turnStorageOff,
} from "./support/browser.js";
import { ADMIN_TOKEN, joinParty } from "./support/lobby.js";
import { keepPlaying, logIn } from "./support/player.js";
import { startServer, until } from "./support/server.js";

const FOREST = "Whispering Forest";
const TOLERANCE_M = 0.05;

/** Where a unit's feet are on the screen, and on the ground that areas are drawn on. */
function feetOf(unit) {
  return unit.evaluate((sprite) => {
    const { left, top, width, height } = sprite.getBoundingClientRect();
    const screen = new DOMPoint(left + width / 2, top + height * 0.94);
    const under = (selector) =>
      screen.matrixTransform(document.querySelector(selector).getScreenCTM().inverse());
    const aimed = document.querySelector(".aimed > *");
    return {
      screen: screen.toJSON(),
      ground: under(".marks > g").toJSON(),
      isAimedAt: aimed?.isPointInFill(under(".aimed")),
    };
  });
}

/** The names that can be seen on the field, and whether each runs into another. */
function namesShown(page) {
  return page.locator(".unit .name:visible").evaluateAll((names) => {
    const boxes = names.map((name) => {
      const { top, bottom } = name.getBoundingClientRect();
      const { left, right } = name.firstChild.getBoundingClientRect();
      return { text: name.textContent, top, bottom, left, right };
    });
    const touch = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.map((box) => ({ ...box, overlaps: boxes.some((other) => touch(box, other)) }));
  });
}

async function watch(watcher, player) {
  const { players } = await watcher.request("player_list", { scope: "zone" });
  await watcher.request("battle_watch", { battle: players.find(({ id }) => id === player).battle });
  return watcher.hears("battle_start_sync");
}

test("in a crowd, units stand where they are, and a bomb hits those in its area", async (t) => {
  const { page, bob, id: ann, grant } = await gather(t);
  await grant({ items: [{ item: "fire_bomb", count: 1 }] });
  await fight(page, FOREST, 4);
  const { units } = await watch(bob, ann);

  for (const size of [PHONE.viewport, page.viewportSize()]) {
    await page.setViewportSize(size);
    await press(page, "Escape");
    assert.equal(await overflows(page), false);
    for (const { id, x, y } of units) {
      const { ground } = await feetOf(page.locator(`#unit-${id}`));
      assert.ok(Math.hypot(ground.x - x, ground.y - y) < TOLERANCE_M, `unit ${id}`);
    }
  }

  await skillOf(page, "Fire Bomb").click();
  const { screen } = await feetOf(unitOf(page, "Wolf"));
  await page.mouse.move(screen.x, screen.y);
  await until(async () => !(await feetOf(unitOf(page, "Toadstool"))).isAimedAt);
  assert.ok((await feetOf(unitOf(page, "Slime"))).isAimedAt);
  await page.mouse.click(screen.x, screen.y);

  // The one bomb is spoken for.
  await skillOf(page, "Fire Bomb").getByText("None left").waitFor();
  await press(page, "Enter");
  const { events } = await bob.hears("battle_turn_result");
  const { targets } = events.find(({ skill }) => skill === "use_fire_bomb");
  const hit = units.filter(({ id }) => targets.includes(id)).map(({ name }) => name);
  assert.deepEqual(hit.sort(), ["Slime", "Wolf"]);
});

test("in a huddle on a phone, names give way to the player's own", async (t) => {
  const { page, bob, id: ann } = await gather(t, { device: PHONE });
  await fight(page, FOREST);
  const state = await watch(bob, ann);
  state.units.forEach((unit, at) => Object.assign(unit, { x: at / 5, y: 0 }));
  state.units.at(-1).x = 2.5;

  // The huddle is drawn with the shared view alone, and the page's own battle goes on out of sight.
  await page.evaluate(
    async ([huddle, me]) => {
      const { View } = await import("./shared/battle/view.js");
      const { scene } = await import("./shared/battle/field.js");
      const view = new View(huddle, me);
      view.showFrom(huddle);
      const stage = document.querySelector("#scene");
      stage.after(Object.assign(stage.cloneNode(), { hidden: true }));
      stage.id = "";
      stage.replaceChildren(scene(view));
    },
    [state, ann],
  );

  const names = await namesShown(page);
  assert.equal(names[0].text, "Frost Knight");
  assert.ok(names.length > 1 && names.length < state.units.length, JSON.stringify(names));
  assert.ok(!names.some(({ overlaps }) => overlaps), JSON.stringify(names));
});

test("a wind-up shows its area, and the log gives each blow to what dealt it", async (t) => {
  const { page, field } = await gather(t);
  await field({ unit: "pyromancer", level: 20 }, { unit: "guardian", level: 20 });
  await fight(page, "Sunken Ruins");

  await playUntil([page], '.skill:has(b:text-is("Flame Field"))');
  await skillOf(page, "Flame Field").click();
  await unitOf(page, "Stone Sentinel").click();
  await playUntil([page], ".area.threat");
  await playUntil([page], '#log :text-is("Stone Sentinel releases Quake.")');

  const log = await logOf(page);
  const burns = /^Stone Sentinel takes \d+ \(Fire\) from Flames \(Pyromancer\)/;
  assert.ok(
    log.some((line) => burns.test(line)),
    log.join("\n"),
  );
  assert.ok(log.some((line) => line.startsWith("Cinder Wisp 3 uses Spark on ")));
  assert.equal(await unitOf(page, "Cinder Wisp 3").locator(".name").textContent(), "Cinder Wisp 3");
});

test("the strip foretells the round, texts go by level, and the log outlasts a reload", async (t) => {
  const { page, field } = await gather(t);
  await field({ unit: "frost_knight", skills: { frost_thrust: 2 } }, { unit: "guardian" });
  await fight(page, FOREST);
  const strip = () =>
    page.locator(".order button").evaluateAll((turns) => turns.map(({ title }) => title));
  assert.deepEqual((await strip()).slice(0, 2), ["Wolf", "Frost Knight"]);

  await skillOf(page, "Frost Thrust").click();
  await page.locator(".hint", { hasText: "130%" }).waitFor();
  await unitOf(page, "Wolf").click();
  await skillOf(page, "Shield Bash").waitFor();
  await unitOf(page, "Toadstool").click();
  await skipTo(page, 2);
  const foretold = await strip();
  assert.deepEqual(foretold.slice(0, 2), ["Frost Knight", "Wolf"]);

  const before = await logOf(page);
  await page.reload();
  await skipTo(page, 2);
  assert.deepEqual(await logOf(page), before);

  await press(page, "Enter");
  await press(page, "Enter");
  await skipTo(page, 3);
  const round = (await logOf(page)).slice(before.length);
  const stoodThrough = (name) => !round.includes(`  ${name} falls.`);
  const acted = round.flatMap((line) => /^(.*) uses /.exec(line)?.[1] ?? []);
  assert.deepEqual(acted.filter(stoodThrough), foretold.filter(stoodThrough));
});

test("a battle is played in a browser whose storage is turned off", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await openTab(t);
  await turnStorageOff(page);
  await enter(page, server, "Ann");
  await fight(page, FOREST);
  await playUntil([page], '#round:text-is("Round 2")');
  assert.ok((await logOf(page)).includes("Round 2"));
});

test("a mate in a background tab sees the victory, though the next battle has begun", async (t) => {
  const { page, bob, id } = await gather(t);
  await joinParty(page, id, bob);
  await bob.request("battle_start_send", { stage: "forest" });
  await buttonOf(page, "Auto").click();
  await page.getByText("The AI is playing for you.").waitFor();

  const bringBack = await sendToBackground(page);
  const stopPlaying = keepPlaying(bob);
  assert.equal((await bob.hears("battle_end_sync")).outcome, "victory");
  stopPlaying();
  await bob.request("battle_start_send", { stage: "training" });
  await bringBack();

  await page.locator(".last-result", { hasText: /Victory.*40 gold/ }).waitFor();
  await page.locator(".purse", { hasText: /^40 gold$/ }).waitFor();
  await page.locator("#battle-bar").getByText("Training Yard").waitFor();
});

test("a replay seeks, and ends as it did for the one who fled", async (t) => {
  const { page, bob, id } = await gather(t);
  await joinParty(page, id, bob);
  await bob.request("battle_start_send", { stage: "forest" });
  await page.locator(".skills").waitFor();
  const atFirst = await health(page);
  await buttonOf(page, "Leave").click();
  await answer(page, "Leave");
  keepPlaying(bob);
  await bob.hears("battle_end_sync");

  await buttonOf(page, "Continue").click();
  await buttonOf(page, "Replays").click();
  await buttonOf(page, "Watch").click();
  await buttonOf(page, "Pause").click();
  const seek = async (key) => {
    await page.getByRole("slider").focus();
    await press(page, key);
    return [await health(page), await logOf(page)];
  };

  assert.deepEqual(await seek("Home"), [atFirst, ["Round 1"]]);
  const afterOne = await seek("ArrowRight");
  assert.notDeepEqual(afterOne[0], atFirst);
  await seek("End");
  await page.locator(".result", { hasText: /^You fledYour side won without you/ }).waitFor();
  await seek("Home");
  assert.deepEqual(await seek("ArrowRight"), afterOne);
  assert.equal(await page.locator(".result").count(), 0);
});

test("a replay seeks into pages that it has not fetched", async (t) => {
  const ROUNDS = 130;
  const { page, bob } = await gather(t);
  await bob.request("battle_start_send", { stage: "training" });
  await page.reload();
  await buttonOf(page, "Watch Bob").click();
  await page.getByText("Watching · Round 1").waitFor();
  const isLast = () => bob.state.battle.round === ROUNDS;
  keepPlaying(bob, (skills) => skills.find(({ skill }) => skill === (isLast() ? "flee" : "guard")));
  await bob.hears("battle_end_sync");
  await playUntil([page], ".result");

  await buttonOf(page, "Watch the replay").click();
  await buttonOf(page, "Pause").click();
  const slider = page.getByRole("slider");
  const lastStep = Number(await slider.getAttribute("max"));
  await slider.fill(`${lastStep - 1}`);
  await page.getByText(`Replay · Round ${ROUNDS}`).waitFor();
  await buttonOf(page, "Play").click();
  await page.locator(".result", { hasText: "The monsters win" }).waitFor();

  // One that is over has nothing to pause, and plays from the start.
  await buttonOf(page, "Play").click();
  await buttonOf(page, "Pause").click();
  assert.ok(Number(await slider.inputValue()) < lastStep - 1);
  assert.equal(await page.locator(".result").count(), 0);
});

test("a spectator is told who won, even if it happened during a cut", async (t) => {
  const { page, link, bob } = await gather(t);
  await bob.request("battle_start_send", { stage: "forest" });
  await page.reload();
  await buttonOf(page, "Watch Bob").click();
  await page.getByText("Watching · Round 1").waitFor();
  link.isCut = true;
  const stopPlaying = keepPlaying(bob);
  await bob.hears("battle_end_sync");
  stopPlaying();
  await changeNetwork(page);
  await page.getByText("Reconnecting…").waitFor();
  link.isCut = false;
  await changeNetwork(page);
  await page.locator(".result", { hasText: "Bob wins" }).waitFor();

  await bob.request("battle_start_send", { stage: "forest" });
  await page.reload();
  await buttonOf(page, "Watch Bob").click();
  await page.getByText("Watching · Round 1").waitFor();
  keepPlaying(bob, (skills) => skills.find(({ skill }) => skill === "flee"));
  await playUntil([page], '.result :text-is("The monsters win")');
  assert.ok((await logOf(page)).some((line) => line.endsWith("Bob flees.")));
});

test("an idle player is told so and comes back, and sees who else is away", async (t) => {
  const server = await startServer(t, "--turn-timeout", "1s");
  const page = await arrive(t, server, "Ann");
  const bob = await logIn(t, server.tcp, "Bob");
  await joinParty(page, await meet(bob), bob);
  keepPlaying(bob);
  await bob.request("battle_start_send", { stage: "training" });
  await page.getByText("You were away, so the AI is playing for you.").waitFor();

  bob.close();
  await page.locator(".absent", { hasText: "Bob is offline" }).waitFor();
  await buttonOf(page, "Take my units back").click();
  await page.locator(".skills").waitFor();
});

test("a bank of time runs down while the player chooses, and stops when they have", async (t) => {
  const { page, bob } = await gather(t);
  await buttonOf(page, "Find a match: Duel").click();
  await bob.request("match_join", { queue: "duel" });
  const bank = () => page.locator(".bank b").textContent();
  const atFirst = await bank();
  assert.match(atFirst, /^\d+:\d\d$/);
  await until(async () => (await bank()) !== atFirst);

  await press(page, "Enter");
  await press(page, "Enter");
  await page.getByText("Waiting for Bob…").waitFor();
  const left = await bank();
  const seconds = () => page.locator(".countdown").textContent();
  const asAnswered = await seconds();
  await until(async () => (await seconds()) < asAnswered - 1);
  assert.equal(await bank(), left);
});

test("the operator's view tells namesakes apart, and names causes and sides", async (t) => {
  const { server, page, bob } = await gather(t);
  await bob.request("battle_start_send", { stage: "training" });
  await bob.hears("battle_prompt");
  await bob.act([
    { unit: 1, skill: "guard" },
    { unit: 2, skill: "ember", target: 3 },
  ]);
  await page.goto(`http://${server.admin}/`);
  await page.fill("#token", ADMIN_TOKEN);
  await buttonOf(page, "Sign in").click();
  await page.getByRole("link", { name: "Battles" }).click();
  await page.getByRole("link", { name: "Watch" }).click();

  await page.getByText("Side 1 (monsters)").waitFor();
  const burns = /^Training Dummy 1 takes \d+ from Burning \(Bob’s Ember Fox\)/;
  await page.getByText(burns).first().waitFor();
});
