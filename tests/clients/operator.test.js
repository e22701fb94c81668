// The operator's page in Chromium, and the routes behind it against docs/openapi.json.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { apiOf, operations } from "./support/api.js";
import { buttonOf, openTab } from "./support/browser.js";
import { formParty, keepPlaying, logIn } from "./support/player.js";
import { startServer, temporaryFolder } from "./support/server.js";

const TOKEN = "the-token-of-an-admin";
const MARKUP = "<img src=x>";

/** A server on which two players, one with markup for a name, have begun a long battle. */
async function startWithBattle(t) {
  const tokenFile = path.join(temporaryFolder(t), "admin-token");
  fs.writeFileSync(tokenFile, TOKEN);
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

async function openOperatorsPage(t, server) {
  const page = await openTab(t);
  await page.goto(`http://${server.admin}/`);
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
  await page.fill("#token", TOKEN);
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

test("every admin route answers as the OpenAPI file says", async (t) => {
  const { server, tokenFile, ann, other, battle } = await startWithBattle(t);
  const api = apiOf(server, TOKEN);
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
      await api.expect(200, operationId, { player: other.id, battle });
    }
    if (tags.includes("admin") && 404 in responses) {
      await api.expect(404, operationId, { player: "nobody", battle: "none" });
    }
  }

  fs.rmSync(tokenFile);
  await api.expect(422, "reload");
});
