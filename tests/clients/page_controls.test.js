// The page's buttons do only what was meant, and keep the keyboard's place.
import assert from "node:assert/strict";
import { test } from "node:test";

import { answer, buttonOf, clickTwice, focusOf, press, toastOf } from "./support/browser.js";
import { annInTown } from "./support/lobby.js";
import { until } from "./support/server.js";

const SKILL_POINTS = { item: "skill_point", count: 20 };

/** Clicks at once, where Playwright would wait for the button to be enabled. */
const clickAnyway = (control) => control.click({ force: true });

test("a second click buys nothing more, declines nobody else and promotes nobody", async (t) => {
  const { page, link, id, guest, grant } = await annInTown(t);
  const [bob, cy] = [await guest("Bob"), await guest("Cy")];

  await grant({ gold: 5000, items: [SKILL_POINTS] });
  await buttonOf(page, "Heroes").click();
  await clickTwice(page.getByRole("button", { name: "Upgrade" }).first());
  await buttonOf(page, "Adventure").click();

  await bob.request("party_invite_send", { player: id });
  await cy.request("party_invite_send", { player: id });
  await page.getByText("1 more waiting").waitFor();
  await clickTwice(buttonOf(page, "Decline"));
  await page.getByText("Cy invites you").waitFor();
  await buttonOf(page, "Decline").click({ trial: true });
  assert.deepEqual([link.count("skill_upgrade"), link.count("party_decline_send")], [1, 1]);
  await buttonOf(page, "Decline").click();

  for (const client of [bob, cy]) {
    await buttonOf(page, `Invite ${client.state.player.name}`).click();
    await client.hears("party_invite_recv");
    await client.request("party_accept_send", { player: id });
  }
  await page.getByText("Your party · 3/5").waitFor();
  await clickTwice(buttonOf(page, "Remove Bob"));
  await answer(page, "Cancel");
  await buttonOf(page, "Remove Bob").click();
  await clickTwice(buttonOf(page.getByRole("dialog"), "Remove"));
  await page.getByText("Your party · 2/5").waitFor();
  assert.deepEqual([link.count("party_kick"), link.count("party_promote")], [1, 0]);
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("clicks during an outage are not carried out after it", async (t) => {
  const { server, page, link } = await annInTown(t);
  const addBot = buttonOf(page, "Add a bot");

  await server.kill();
  await page.getByText("Reconnecting…").waitFor();
  assert.ok(await addBot.isDisabled());
  await clickAnyway(addBot);
  await clickAnyway(buttonOf(page, "Fight: Whispering Forest"));
  await buttonOf(page, "Heroes").click();
  await buttonOf(page, "Adventure").click();
  await server.start();

  await addBot.click();
  await page.getByText("Your party · 2/5").waitFor();
  assert.deepEqual([link.count("party_add_bot"), link.count("battle_start_send")], [1, 0]);
});

test("a cut that leaves the socket open holds the buttons, and is noticed", async (t) => {
  const { page, link } = await annInTown(t);
  const fight = buttonOf(page, "Fight: Whispering Forest");
  await fight.waitFor();

  link.isCut = true;
  await buttonOf(page, "Add a bot").click();
  assert.ok(await fight.isDisabled());
  await clickAnyway(fight);
  await toastOf(page, "The connection was lost before the server answered.");
  link.isCut = false;
  // A login that fell into the cut would wait out a whole heartbeat.
  await page.evaluate(() => dispatchEvent(new Event("online")));

  await buttonOf(page, "Add a bot").click();
  await page.getByText("Your party · 2/5").waitFor();
  assert.deepEqual([link.count("party_add_bot"), link.count("battle_start_send")], [1, 0]);
});

test("the keyboard keeps its place through every action", async (t) => {
  const { page, link, id, guest, grant } = await annInTown(t);
  const hasFocusOn = (name) => until(async () => name.test(await focusOf(page)));
  const pressOn = async (name) => {
    await page.getByRole("button", { name }).first().focus();
    await press(page, "Enter");
  };
  await hasFocusOn(/^MAIN$/);

  await pressOn("Add a bot");
  await page.getByText("Your party · 2/5").waitFor();
  await hasFocusOn(/^Add a bot$/);
  await pressOn("Remove");
  await page.getByText("On your own").waitFor();
  await hasFocusOn(/^Add a bot$/);

  const bob = await guest("Bob");
  await pressOn("More for Bob");
  await press(page, "Escape");
  await hasFocusOn(/^More for Bob$/);
  await bob.request("party_invite_send", { player: id });
  await pressOn("Decline");
  await hasFocusOn(/^MAIN$/);

  await grant({ gold: 5000, items: [SKILL_POINTS, { item: "iron_sword", count: 1 }] });
  await pressOn("Heroes");
  await pressOn("Wear Iron Sword");
  await hasFocusOn(/^Take off$/);

  // An Enter that is held down buys once.
  const upgrade = page.getByRole("button", { name: "Upgrade" }).first();
  await upgrade.focus();
  await page.keyboard.down("Enter");
  await page.locator(".chip", { hasText: /^2\// }).waitFor();
  await upgrade.click({ trial: true });
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await hasFocusOn(/^Upgrade/);
  await pressOn("Take off");
  await hasFocusOn(/^Wear Iron Sword$/);
  assert.equal(link.count("skill_upgrade"), 1);
});

test("refusals are in a player's words", async (t) => {
  const { server, page, id, grant } = await annInTown(t);
  const say = async (text) => {
    await page.getByLabel("Message").fill(text);
    await buttonOf(page, "Send").click();
  };

  const vault = page.locator(".card", { hasText: "Vault Key" }).getByRole("button");
  await vault.click();
  await toastOf(page, "You cannot enter that stage yet.");
  await grant({ exp: 5000 });
  await vault.click();
  await toastOf(page, "You need another 1 × Vault Key.");
  await say("a".repeat(501));
  await toastOf(page, "A message is one line of 1 to 500 characters.");
  await server.api.expect(200, "mutePlayer", { player: id, body: { duration_ms: 3 * 3_600_000 } });
  await say("Hello");
  await toastOf(page, "You are muted for another 3 hours.");
  assert.equal(await page.getByLabel("Message").inputValue(), "Hello");
});
