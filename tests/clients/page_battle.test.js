// The page's battle screen in Chromium, against the real server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { apiOf } from "./support/api.js";
import { fight, gather, health, unitOf } from "./support/battle.js";
import {
  DESKTOP,
  PHONE,
  UNHURRIED,
  WIDEST_NAME,
  answer,
  arrive,
  buttonOf,
  isOnScreen,
  meet,
  overflows,
  playUntil,
  press,
} from "./support/browser.js";
import { startLua } from "./support/lua.js";
import { inCheckout } from "./support/paths.js";
import { logIn } from "./support/player.js";
import { program, start, startServer, temporaryFolder, until } from "./support/server.js";

const TOKEN = "the-token-of-a-backend";
const VICTORY = ".result.victory";

const inRound = (round) =>
  `#battle:has(#round:text-is("Round ${round}")):has(#skip[data-unavailable]) .skills`;

test("two pages form a party and win, through a reload and a crash of the server", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const bob = await arrive(t, server, "Bob", PHONE);
  const ann = await arrive(t, server, "Ann");
  const pages = [ann, bob];
  await buttonOf(ann, "Invite Bob").click();
  await buttonOf(bob, "Accept").tap();
  await bob.getByText("Your party · 2/5").waitFor();
  assert.equal(await overflows(bob), false);

  await buttonOf(ann, "Fight: Whispering Forest").click();
  await playUntil(pages, inRound(2));
  const before = await health(ann);
  await ann.reload();
  await ann.locator(inRound(2)).waitFor();
  assert.deepEqual(await health(ann), before);
  assert.equal(await overflows(bob), false);

  // The server forgets this command of Bob's, and his page must give it again by itself.
  await bob.locator(".targetable").first().tap();
  await bob.locator(".unit-tab.answered small").waitFor();
  await server.kill();
  await Promise.all(pages.map((page) => page.getByText("Reconnecting…").waitFor()));
  await server.start();
  await Promise.all(
    pages.map((page) => page.getByText("Reconnecting…").waitFor({ state: "hidden" })),
  );

  await playUntil(pages, VICTORY);
  for (const page of pages) {
    await page.locator(".purse", { hasText: /^40 gold$/ }).waitFor();
  }
  const final = await health(ann);
  assert.deepEqual(await health(bob), final);

  await buttonOf(ann, "Watch the replay").click();
  await ann.getByText("Replay · Round").waitFor();
  await playUntil([ann], VICTORY);
  assert.deepEqual(await health(ann), final);
  await buttonOf(ann, "Continue").click();
  await ann.getByText("Your party · 2/5").waitFor();
});

test("a browser, a Lua client and a TCP bot finish one battle", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const lua = startLua(t, "luajit", "teammate.lua", server.tcp, "Luna");
  const script = ["--script", "company", "--players", "1", "--think", "0s", "--policy", "basic"];
  const bot = start(t, program, [
    "bots",
    "--connect",
    server.tcp,
    "--battles",
    "1",
    "--duration",
    "10m",
    "--json",
    ...script,
  ]);

  const page = await arrive(t, server, "Ann");
  await buttonOf(page, "Invite Luna").click();
  await page.getByRole("button", { name: /^Invite (?!Luna$)/ }).click();
  await page.getByText("Your party · 3/5").waitFor();
  await buttonOf(page, "Fight: Whispering Forest").click();
  await playUntil([page], VICTORY);

  const { outcome, battle } = JSON.parse((await lua.finished())[1]);
  assert.deepEqual([outcome, battle.players.length], ["victory", 3]);
  assert.equal(JSON.parse((await bot.finished()).join("")).outcomes.victory, 1);
});

test("a page watches a duel, fights one from the other side, and finds it in its replays", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const [bob, cy] = await Promise.all(["Bob", "Cy"].map((name) => logIn(t, server.tcp, name)));
  await bob.request("zone_enter", { zone: "town" });
  await bob.request("challenge_send", { player: cy.id });
  await cy.request("challenge_accept_send", { player: bob.id });

  const page = await arrive(t, server, "Ann");
  await buttonOf(page, "Watch Bob").click();
  await page.getByText("Watching · Round 1").waitFor();
  await cy.request("battle_surrender");
  await page.getByRole("heading", { name: "Bob wins" }).waitFor();
  await buttonOf(page, "Continue").click();

  await bob.request("challenge_send", { player: await meet(bob) });
  await buttonOf(page, "Accept").click();
  const leftOf = async (selector) => (await page.locator(selector).first().boundingBox()).x;
  assert.ok((await leftOf(".unit.mine")) < (await leftOf(".unit.foe")));
  await buttonOf(page, "Surrender").click();
  await answer(page, "Surrender");
  await buttonOf(page, "Continue").click();

  await buttonOf(page, "Replays").click();
  await buttonOf(page, "Watch").click();
  await playUntil([page], ".result.defeat");

  await buttonOf(page, "Exit").click();
  await page.getByLabel("Your name").fill("Dee");
  await buttonOf(page, "Play").click();
  await page.getByText("On your own").waitFor();
});

test("a ranked duel warns of the wait for leaving, and says what a walkover pays", async (t) => {
  const { page, bob } = await gather(t, { device: PHONE });
  await page.getByRole("heading", { name: "Turnstone" }).waitFor();
  await buttonOf(page, "Find a match: Duel").tap();
  await bob.request("match_join", { queue: "duel" });
  await buttonOf(page, "Leave").tap();
  await page.getByRole("dialog").getByText("brings a wait before the next").waitFor();
  await answer(page, "Cancel");

  await bob.request("battle_leave");
  await page.locator(VICTORY).getByText("No reward").waitFor();
  await page.locator("#log").getByText("Ann wins as the other side gives up.").waitFor();
});

test("a toast covers no skill on a wide screen", async (t) => {
  const { page } = await gather(t);
  await fight(page, "Whispering Forest");
  const toasts = await page.locator("#toasts").evaluate((box) => box.getBoundingClientRect().top);
  const field = await page.locator("#battle").boundingBox();
  assert.ok(toasts < field.y, `Toasts begin at ${toasts} px, and the battle at ${field.y} px.`);
});

test("a phone makes a friend, gears up, finds a match, cuts in and goes on auto", async (t) => {
  const tokenFile = path.join(temporaryFolder(t), "token");
  fs.writeFileSync(tokenFile, TOKEN);
  const server = await startServer(t, ...UNHURRIED, "--backend-token-file", tokenFile);
  const page = await arrive(t, server, "Ann", PHONE);
  const tap = (name) => page.getByRole("button", { name }).first().tap();
  const rival = await logIn(t, server.tcp, WIDEST_NAME);
  const player = await meet(rival);

  await rival.request("party_invite_send", { player });
  assert.ok(await isOnScreen(page, ".offer"));
  await tap("Decline");
  await rival.request("friend_add", { player });
  await tap("Friends");
  await tap(`Accept ${WIDEST_NAME}`);
  assert.equal((await rival.hears("friend_add_recv")).friends, true);

  const body = { gold: 400, items: [{ item: "iron_sword", count: 1 }] };
  await apiOf(server, TOKEN).expect(201, "grant", { player, body, key: "gift" });
  for (const name of ["Heroes", "Duelist", "Unlock", "Put in the line-up", "Wear Iron Sword"]) {
    await tap(name);
  }
  await page.getByText("Weapon: Iron Sword").waitFor();

  await tap("Adventure");
  await tap("Find a match: Duel");
  await rival.request("match_join", { queue: "duel" });
  await unitOf(page, "Duelist").tap();
  await page.locator(".inspection", { hasText: " 20%" }).waitFor();
  await tap("Close");
  await tap("Cut in: Execution");
  await page.locator(".skills", { hasNotText: "Strike" }).waitFor();
  assert.equal(await page.locator(".suggested.foe").count(), 1);
  await press(page, "Enter");
  await page.getByText("Duelist will cut in").waitFor();

  await page.setViewportSize({ width: 740, height: 360 });
  await until(async () => (await isOnScreen(page, "#field")) && isOnScreen(page, ".skill"));

  await tap("Cut in: Execution");
  await tap("Auto");
  await page.getByText("The AI is playing for you.").waitFor();
  await press(page, "Enter");
  await page.reload();
  await page.getByText("The AI is playing for you.").waitFor();

  await rival.request("battle_surrender");
  await page.getByText("Rating 1016 (+16)").waitFor();
});

test("a skill is upgraded, and every kind of aim is given by keyboard", async (t) => {
  const server = await startServer(t, ...UNHURRIED, "--content", inCheckout("tests/clients/game"));
  const page = await arrive(t, server, "Ann", { ...DESKTOP, reducedMotion: "no-preference" });
  const commands = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => commands.push(...(JSON.parse(payload).actions ?? []))),
  );
  await page.reload();
  await buttonOf(page, "Heroes").click();
  await buttonOf(page, "Upgrade · 10 gold").click();
  await page.getByText("90 gold").waitFor();
  await buttonOf(page, "Adventure").click();
  await buttonOf(page, "Fight: turns").click();

  const give = async (...keys) => {
    await playUntil([page], '.skills:has(b:text-is("poke"))');
    for (const key of keys) {
      await press(page, key);
    }
  };
  await give("1", "ArrowDown", "Enter");
  await give("6", "ArrowUp", "Enter");
  await give("5", "ArrowLeft", "Enter");
  await give("7", "ArrowRight", "Enter");

  const given = Object.fromEntries(commands.map((command) => [command.skill, command]));
  assert.equal(given.poke.target, 4);
  assert.ok(given.volley.direction < 0 && given.dance.position.x < 2, JSON.stringify(given));
  assert.equal(given.call.option, "far");
});
