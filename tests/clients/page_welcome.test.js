// The page's first screen, and the accounts that it remembers.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  WIDEST_NAME,
  answer,
  buttonOf,
  compose,
  focusOf,
  openTab,
  overflows,
  press,
} from "./support/browser.js";
import { annInTown, startOperatedServer } from "./support/lobby.js";
import { logIn } from "./support/player.js";

async function playAs(page, name) {
  await page.getByLabel("Your name").fill(name);
  await buttonOf(page, "Play").click();
}

test("returning is the main path, and saved accounts are told apart and removed", async (t) => {
  const { page, link, grant } = await annInTown(t);
  const exit = () => buttonOf(page, "Exit").click();
  const saved = buttonOf(page, "Continue as Ann");
  await grant({ gold: 77 });
  await page.getByText("77 gold").waitFor();

  await exit();
  await saved.waitFor();
  assert.equal(await focusOf(page), "Continue as Ann");
  await playAs(page, " ann ");
  await page.getByText("You have played as Ann before.").waitFor();
  await press(page, "Enter");
  await page.locator(".purse", { hasText: "77 gold" }).waitFor();
  assert.equal(link.sent.filter(({ name }) => name).length, 1);

  await exit();
  await playAs(page, "Ann");
  await answer(page, "Start a new player");
  await exit();
  await saved.nth(1).waitFor();
  const [newer, older] = await saved.allTextContents();
  assert.match(newer, /#\w{4} · Level 1 · 0 gold/);
  assert.match(older, /#\w{4} · Level 1 · 77 gold/);

  await buttonOf(page, "Remove Ann").first().click();
  await answer(page, "Cancel");
  await buttonOf(page, "Remove Ann").first().click();
  await answer(page, "Remove for good");
  await page.reload();
  await saved.click();
  await page.locator(".purse", { hasText: "77 gold" }).waitFor();
});

test("an account that release 1.0.0 saved still opens, beside a damaged one", async (t) => {
  const server = await startOperatedServer(t);
  const { token } = await logIn(t, server.tcp, WIDEST_NAME);
  const page = await openTab(t, PHONE);
  await page.goto(server.url);
  const stored = JSON.stringify([null, { token, name: WIDEST_NAME }]);
  await page.evaluate((text) => localStorage.setItem("turnstone.accounts", text), stored);
  await page.reload();

  await buttonOf(page, `Continue as ${WIDEST_NAME}`).waitFor();
  assert.equal(await overflows(page), false);
  await buttonOf(page, `Continue as ${WIDEST_NAME}`).tap();
  await page.getByText("On your own").waitFor();
});

test("a name comes through an input method, and problems are in a player's words", async (t) => {
  const server = await startOperatedServer(t);
  const page = await openTab(t);
  const sees = (words) => page.getByRole("alert").getByText(words, { exact: true }).waitFor();
  await page.goto(server.url);

  await playAs(page, `${WIDEST_NAME}W`);
  await sees("Choose a name of 1 to 24 visible characters.");

  await page.getByLabel("Your name").clear();
  const pick = await compose(page, "xiaoming");
  await press(page, "Enter");
  await pick("小明");
  await buttonOf(page, "Play").click();
  await page.locator(".me", { hasText: "小明" }).waitFor();

  const { players } = await server.api.expect(200, "listPlayers");
  await server.api.expect(200, "kickPlayer", { player: players[0].id });
  await sees("The server's operator disconnected you.");
  await buttonOf(page, "Continue as 小明").click();
  await page.locator(".me", { hasText: "小明" }).waitFor();

  const body = { duration_ms: 3 * 86_400_000 };
  await server.api.expect(200, "banPlayer", { player: players[0].id, body });
  await sees("This account is banned.");
  await buttonOf(page, "Continue as 小明").click();
  await sees("This account is banned for another 3 days.");
  await server.kill();
  await buttonOf(page, "Continue as 小明").click();
  await sees("The server cannot be reached.");
});
