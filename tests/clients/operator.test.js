// The operator's page in Chromium, and the routes behind it against docs/openapi.json.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { apiOf, operations } from "./support/api.js";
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
} from "./support/browser.js";
import { ADMIN_TOKEN, startOperatedServer } from "./support/lobby.js";
import { formParty, keepPlaying, logIn } from "./support/player.js";
import { startServer, temporaryFolder, until } from "./support/server.js";

const MARKUP = "<img src=x>";

/** A server on which two players, one with markup for a name, have begun a long battle. */
async function startWithBattle(t) {
  const tokenFile = path.join(temporaryFolder(t), "admin-token");
  fs.writeFileSync(tokenFile, ADMIN_TOKEN);
  const server = await startServer(t, "--admin-token-file", tokenFile);

  const ann = await logIn(t, server.tcp, "Ann");
  const other = await logIn(t, server.tcp, MARKUP);
  await formParty(ann, other);
  await ann.request("battle_start_send", { stage: "training" });
  const { battle } = await ann.hears("battle_prompt");
  await other.hears("battle_prompt");

  for (const player of [ann, other]) {
    const stop = keepPlaying(player);
    stop();
  }
  await ann.hears("battle_turn_result");
  return { server, tokenFile, ann, other, battle };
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
  const confirm = () => page.click("#confirm-yes");

  await page.fill("#token", "not-the-token");
  await press("Sign in");
  await sees("That is not a current token.");
  await page.fill("#token", ADMIN_TOKEN);
  await press("Sign in");

  await press(`Mute ${MARKUP}`);
  await page.fill("#reason", "<b>spam</b>");
  await confirm();
  await follow("Mutes");
  await sees("<b>spam</b>");
  await assert.rejects(other.request("party_chat", { text: "hi" }), { code: "forbidden" });

  await follow("Battles");
  await follow("Watch");
  await sees(new RegExp(`^${MARKUP}'s .* uses `));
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
  assert.equal((await ann.hears("goodbye")).reason, "kicked");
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
  for (const key of ["Enter", "Tab", "Enter"]) {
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

test("every admin route answers as the OpenAPI file says", async (t) => {
  const { server, tokenFile, ann, other, battle } = await startWithBattle(t);
  const api = apiOf(server, ADMIN_TOKEN);
  const terms = { duration_ms: 60_000, reason: "spam" };

  await api.expect(200, "mutePlayer", { player: ann.id, body: terms });
  await api.expect(200, "banPlayer", { player: other.id, body: {} });
  await api.expect(400, "banPlayer", { player: ann.id, body: { duration_ms: 0 } });
  await api.expect(400, "banPlayer", { player: ann.id, body: { duration: 60_000 } });
  await api.expect(200, "watchBattle", { battle, query: "step=0" });
  await api.expect(202, "drain");
  await api.expect(200, "cancelDrain");

  for (const { operationId, tags, responses } of operations.values()) {
    if (tags.includes("admin") && 200 in responses) {
      await api.expect(200, operationId, { player: other.id, battle, name: "a" });
    }
    if (tags.includes("admin") && 404 in responses) {
      await api.expect(404, operationId, { player: "nobody", battle: "none" });
    }
  }

  fs.rmSync(tokenFile);
  await api.expect(422, "reload");
});
