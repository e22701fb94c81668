// The page in Chromium, against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  DESKTOP,
  PHONE,
  buttonOf,
  enter,
  launchBrowser,
  openTab,
  playUntil,
  press,
} from "./support/browser.js";
import { startLua } from "./support/lua.js";
import { inCheckout } from "./support/paths.js";
import { logIn } from "./support/player.js";
import { program, start, startServer } from "./support/server.js";

const UNHURRIED = ["turn-timeout", "invite-timeout", "reconnect-window", "login-timeout"].flatMap(
  (flag) => [`--${flag}`, "10m"],
);
const MARKUP = "<img src=x onerror=f()>";
const VICTORY = ".result.victory";

const browser = await launchBrowser();
after(() => browser.close());

async function arrive(t, server, name, device = DESKTOP) {
  const page = await openTab(t, browser, device);
  await enter(page, server, name);
  return page;
}

const inRound = (round) => `#battle:has(#round:text-is("Round ${round}")) .skills`;

function health(page) {
  return page.locator(".unit .hp").allTextContents();
}

function overflows(page) {
  return page.evaluate((width) => document.body.scrollWidth > width, page.viewportSize().width);
}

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
  await press(ann, "Enter");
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

test("invitations come one at a time, and players' text stays text", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await arrive(t, server, "Ann");
  const eve = await logIn(t, server.tcp, MARKUP);
  const bob = await logIn(t, server.tcp, "Bob");
  await eve.request("zone_enter", { zone: "town" });
  const { players } = await eve.request("player_list", { scope: "zone" });
  const player = players.find(({ name }) => name === "Ann").id;

  await eve.request("chat_send", { channel: "world", text: MARKUP });
  await eve.request("party_invite_send", { player });
  await bob.request("party_invite_send", { player });
  await page.getByText(`${MARKUP} invites you to a party.1 more waiting`).waitFor();
  await page.locator("#chat").getByText(`${MARKUP} ${MARKUP}`).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await buttonOf(page, "Decline").click();
  await eve.hears("party_decline_recv");
  await page.getByText("Bob invites you").waitFor();
  await buttonOf(page, "Accept").click();
  await bob.hears("party_accept_recv");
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
  await page.getByText("Bob wins").waitFor();
  await buttonOf(page, "Continue").click();

  const { players } = await bob.request("player_list", { scope: "zone" });
  await bob.request("challenge_send", { player: players.find(({ id }) => id !== bob.id).id });
  await buttonOf(page, "Accept").click();
  const leftOf = async (selector) => (await page.locator(selector).first().boundingBox()).x;
  assert.ok((await leftOf(".unit.mine")) < (await leftOf(".unit.foe")));
  await buttonOf(page, "Surrender").click();
  await buttonOf(page, "Continue").click();

  await buttonOf(page, "Replays").click();
  await buttonOf(page, "Watch").click();
  await playUntil([page], ".result.defeat");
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

test("the page's policy lets it follow a move to another node", async (t) => {
  const home = await startServer(t);
  const other = await startServer(t, "--origins", `http://${home.web}`);
  const page = await openTab(t, browser, DESKTOP);
  await page.routeWebSocket(home.ws, (socket) =>
    socket.onMessage(() =>
      socket.send(JSON.stringify({ type: "goodbye", reason: "moved", web: other.web })),
    ),
  );

  const bob = await logIn(t, other.tcp, "Bob");
  await bob.request("zone_enter", { zone: "town" });
  await enter(page, home, "Ann");
  await buttonOf(page, "Invite Bob").waitFor();
});
