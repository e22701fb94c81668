// Moving and deleting an account in the page, and the operator's part in it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { PHONE, answer, buttonOf, openTab, overflows } from "./support/browser.js";
import { ADMIN_TOKEN, annInTown, restart, startOperatedServer } from "./support/lobby.js";
import { logIn } from "./support/player.js";

async function moveHere(page, code) {
  await page.getByLabel("Transfer code").fill(code);
  await buttonOf(page, "Move my account here").click();
}

async function arriveByCode(t, server, code) {
  const page = await openTab(t);
  await page.goto(server.url);
  await buttonOf(page, "I have a transfer code").click();
  await moveHere(page, code);
  await page.getByText("On your own").waitFor();
}

test("a guest moves to another browser, and deletes the account there", async (t) => {
  const { server, page, id, grant } = await annInTown(t);
  await grant({ gold: 77 });
  await buttonOf(page, "Account").click();
  await buttonOf(page, "Get a transfer code").click();
  const code = await page.getByText(/^\w{4}(-\w{4}){3}$/).textContent();
  await restart(server, page);

  const phone = await openTab(t, PHONE);
  await phone.goto(page.url());
  await buttonOf(phone, "I have a transfer code").click();
  await moveHere(phone, "0000-0000-0000-0000");
  await phone.getByText("That code is mistyped").waitFor();
  await moveHere(phone, code.toLowerCase().replaceAll("-", " "));
  await phone.locator(".purse", { hasText: "77 gold" }).waitFor({ state: "attached" });

  await page.getByText("This account has moved to another device.").waitFor();
  assert.equal(await buttonOf(page, "Continue as Ann").count(), 0);

  await buttonOf(phone, "Account").click();
  await buttonOf(phone, "Get a transfer code").click();
  await phone.getByText("Write it down now").waitFor();
  await buttonOf(phone, "Get another code").click();
  await phone.getByText("The code above will stop working.").waitFor();
  await answer(phone, "Cancel");
  assert.equal(await overflows(phone), false);
  await buttonOf(phone, "Delete my account").click();
  await answer(phone, "Delete for good");
  await phone.getByText("Your account has been deleted.").waitFor();
  await phone.reload();
  await phone.getByLabel("Your name").waitFor();
  assert.equal(await buttonOf(phone, "Continue as Ann").count(), 0);
  await server.api.expect(404, "getPlayer", { player: id });
});

test("a device that was away learns of the move when it returns", async (t) => {
  const { server, page } = await annInTown(t, { flags: ["--deletion", "off"] });
  await buttonOf(page, "Account").click();
  await buttonOf(page, "Get a transfer code").click();
  const code = await page.getByText(/^\w{4}(-\w{4}){3}$/).textContent();
  assert.equal(await buttonOf(page, "Delete my account").count(), 0);
  await buttonOf(page, "Exit").click();

  await arriveByCode(t, server, code);
  await buttonOf(page, "Continue as Ann").click();
  await page.getByText("This account has moved to another device.").waitFor();
  assert.equal(await buttonOf(page, "Continue as Ann").count(), 0);
});

test("an operator exports a player, deletes them, and prunes guests", async (t) => {
  const server = await startOperatedServer(t);
  const ann = await logIn(t, server.tcp, "Ann");
  const page = await openTab(t);
  await page.goto(`http://${server.admin}/`);
  await page.fill("#token", ADMIN_TOKEN);
  await buttonOf(page, "Sign in").click();

  const saving = page.waitForEvent("download");
  await buttonOf(page, "Export Ann").click();
  const held = JSON.parse(fs.readFileSync(await (await saving).path(), "utf8"));
  assert.equal(held.players[0].name, "Ann");

  await buttonOf(page, "Delete Ann").click();
  await answer(page, "Delete");
  await page.getByText("Deleted Ann.").waitFor();
  await server.api.expect(404, "getPlayer", { player: ann.state.player.id });

  (await logIn(t, server.tcp, "Bob")).close();
  await page.getByText("Nobody is online.").waitFor();
  await buttonOf(page, "Prune guests").click();
  await page.getByRole("spinbutton").fill("0");
  await answer(page, "Prune guests");
  await page.getByText("Guests pruned: 1.").waitFor();
});
