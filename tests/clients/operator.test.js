// The operator's page in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  answer,
  buttonOf,
  clickTwice,
  compose,
  focusOf,
  openTab,
  overflows,
  press as pressKey,
  turnStorageOff,
} from "./support/browser.js";
import { ADMIN_TOKEN, startOperatedServer } from "./support/lobby.js";
import { formParty, keepPlaying, logIn } from "./support/player.js";
import { until } from "./support/server.js";

const MARKUP = "<img src=x>";

/** A server on which two players, one with markup for a name, have begun a long battle. */
async function startWithBattle(t) {
  const server = await startOperatedServer(t);

  const ann = await logIn(t, server.tcp, "Ann");
  const other = await logIn(t, server.tcp, MARKUP);
  await formParty(ann, other);
  await ann.request("battle_start_send", { stage: "training" });
  await ann.hears("battle_prompt");
  await other.hears("battle_prompt");

  for (const player of [ann, other]) {
    const stop = keepPlaying(player);
    stop();
  }
  await ann.hears("battle_turn_result");
  return { server, ann, other };
}

async function openOperatorsPage(t, server, device) {
  const page = await openTab(t, device);
  await page.goto(`http://${server.admin}/`);
  return page;
}

async function signIn(t, server, device) {
  const page = await openOperatorsPage(t, server, device);
  await page.fill("#token", ADMIN_TOKEN);
  await buttonOf(page, "Sign in").click();
  return page;
}

test("an operator signs in, moderates, watches, reloads and drains", async (t) => {
  const { server, ann, other } = await startWithBattle(t);
  const page = await openOperatorsPage(t, server);
  const press = (name) => buttonOf(page, name).click();
  const follow = (name) => page.getByRole("link", { name }).first().click();
  const sees = (text) => page.getByText(text).first().waitFor();
  const confirm = () => page.click("dialog .danger");

  await page.fill("#token", "not-the-token");
  await press("Sign in");
  await sees("That is not a current token.");
  await page.fill("#token", ADMIN_TOKEN);
  await press("Sign in");

  await press(`Mute ${MARKUP}`);
  await page.locator("[name=reason]").fill("<b>spam</b>");
  await page.locator("dialog .danger:not([aria-disabled])").waitFor();
  await page.locator("[name=reason]").press("Enter");
  await follow("Mutes");
  await sees("<b>spam</b>");
  await assert.rejects(other.request("party_chat", { text: "hi" }), { code: "forbidden" });

  await follow("Battles");
  await follow("Watch");
  await sees(new RegExp(`^${MARKUP}’s .* uses `));
  assert.equal(await page.locator("#view img").count(), 0);

  await press("Drain");
  await confirm();
  await sees(/^draining$/);
  await press("Cancel drain");
  await sees(/^ready$/);
  await press("Reload");
  await sees("Reloaded");

  await press("Abort training");
  await confirm();
  await sees("ended: aborted");
  assert.equal((await ann.hears("battle_end_sync")).outcome, "aborted");

  await logIn(t, server.tcp, "W".repeat(24));
  await follow("Players");
  await sees("WWW");
  const { x, width } = await page.locator("td button").last().boundingBox();
  assert.ok(x + width <= page.viewportSize().width, "a long name hides the buttons");

  await press("Ban Ann");
  await confirm();
  assert.deepEqual(await ann.hears("goodbye"), { type: "goodbye", reason: "kicked", banned: true });
  await page.fill("#search", ann.id);
  await press("Unban Ann");
  await confirm();
  await sees("Unbanned Ann.");
});

test("a second click unbans nobody else, and the keyboard keeps its place", async (t) => {
  const server = await startOperatedServer(t);
  for (const name of ["Ann", "Bob", "Cy"]) {
    await server.api.expect(200, "banPlayer", {
      player: (await logIn(t, server.tcp, name)).id,
      body: {},
    });
  }
  const banned = async () =>
    (await server.api.expect(200, "listBans")).bans.map(({ name }) => name);
  const [first, ...others] = await banned();
  const page = await signIn(t, server);
  await page.getByRole("link", { name: "Bans" }).click();
  await page.getByRole("cell", { name: "Permanent" }).first().waitFor();

  await clickTwice(buttonOf(page, `Unban ${first}`));
  await clickTwice(buttonOf(page.getByRole("dialog"), "Unban"));
  await buttonOf(page, `Unban ${first}`).waitFor({ state: "detached" });
  assert.deepEqual(await banned(), others);

  await buttonOf(page, `Unban ${others[0]}`).focus();
  for (const key of ["Enter", "Shift+Tab", "Enter"]) {
    await pressKey(page, key);
  }
  await until(async () => (await focusOf(page)) === `Unban ${others[1]}`);
});

test("an operator on a phone finds an offline player by name", async (t) => {
  const server = await startOperatedServer(t);
  const names = Array.from({ length: 51 }, (_, at) => `小明 ${100 + at}`);
  const clients = await Promise.all(names.map((name) => logIn(t, server.tcp, name)));
  clients.forEach((client) => client.close());
  const page = await signIn(t, server, PHONE);
  await page.getByText("Nobody is online.").waitFor();

  await page.focus("#search");
  await (
    await compose(page, "xiao")
  )("小");
  await page.getByRole("link", { name: "Next page" }).click();
  await buttonOf(page, "Ban 小明 150").click();
  await answer(page, "Ban");
  await buttonOf(page, "Unban 小明 150").waitFor();
  assert.equal(await overflows(page), false);
});

test("a cut that leaves the socket open is shown, and holds the operator's buttons", async (t) => {
  const server = await startOperatedServer(t);
  const page = await signIn(t, server);
  await page.getByText(/^ready$/).waitFor();

  await page.route("**/v1/**", () => {});
  await page.getByText("unreachable").waitFor();
  assert.ok(await buttonOf(page, "Drain").isDisabled());
  assert.ok(await buttonOf(page, "Sign out").isEnabled());
  await page.unrouteAll();
  await buttonOf(page, "Reload").click();
  await page.getByText("Reloaded").waitFor();
});

test("an operator signs in with the browser's storage turned off", async (t) => {
  const server = await startOperatedServer(t);
  const page = await openTab(t);
  await turnStorageOff(page);
  await page.goto(`http://${server.admin}/`);
  await page.fill("#token", ADMIN_TOKEN);
  await buttonOf(page, "Sign in").click();
  await page.getByText("Nobody is online.").waitFor();
});

test("a watched battle's last blows are shown, and so is one that was over already", async (t) => {
  const server = await startOperatedServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  await ann.request("battle_start_send", { stage: "forest" });
  const { battle } = await ann.hears("battle_prompt");
  const page = await signIn(t, server);
  await page.goto(`http://${server.admin}/#watch/${battle}`);
  await page.getByText("None yet.").waitFor();

  keepPlaying(ann);
  await page.getByText("Ann wins.").waitFor();
  const monsters = page.locator(".card", { hasText: "Side 1 (monsters)" });
  assert.deepEqual(
    await monsters
      .locator(".unit")
      .evaluateAll((units) => units.map((unit) => unit.matches(".fallen"))),
    [true, true, true],
  );

  await page.reload();
  await page.getByText("Side 0 wins.").waitFor();
  await page
    .getByText(/^Unit #\d falls/)
    .first()
    .waitFor();
});

test("an operator reads a report, mutes its subject and closes it", async (t) => {
  const server = await startOperatedServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  const bob = await logIn(t, server.tcp, "Bob");
  await bob.request("chat_send", { channel: "world", text: MARKUP });
  await ann.hears("chat_recv");
  await ann.request("player_report", { player: bob.state.player.id, reason: "<b>Rude</b>" });
  const page = await signIn(t, server);
  const sees = (text) => page.getByText(text).first().waitFor();

  await page.getByRole("link", { name: "Reports" }).click();
  await sees(MARKUP);
  await sees("<b>Rude</b>");
  await buttonOf(page, "Mute Bob").click();
  await page.click("dialog .danger");
  await sees("Muted Bob.");
  await buttonOf(page, "Rename Bob").click();
  await page.click("dialog .danger");
  assert.equal((await bob.hears("profile_sync")).profile.name, "Player");
  await buttonOf(page, "Close the report on Bob").click();
  await page.locator("[name=note]").fill("For a day");
  await page.click("dialog .danger");
  await sees("There are no open reports.");
  await page.getByRole("link", { name: "Show closed reports" }).click();
  await sees("For a day");

  await assert.rejects(bob.request("chat_send", { channel: "world", text: "Hi" }), {
    reason: "muted",
  });
});
