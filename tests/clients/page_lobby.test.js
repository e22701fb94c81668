// The page between battles shows what is so, and lets players find each other.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import {
  DESKTOP,
  UNHURRIED,
  answer,
  arrive,
  buttonOf,
  compose,
  enter,
  meet,
  openTab,
  toastOf,
} from "./support/browser.js";
import { annInTown, joinParty, restart } from "./support/lobby.js";
import { inCheckout } from "./support/paths.js";
import { logIn } from "./support/player.js";
import { startServer, temporaryFolder, until } from "./support/server.js";

const MARKUP = "<img src=x onerror=f()>";

const cardOf = (page, name) =>
  page.locator(".card", { has: page.getByText(name, { exact: true }) });
const gone = (locator) => locator.waitFor({ state: "detached" });

function copyOfGame(t) {
  const content = temporaryFolder(t);
  fs.cpSync(inCheckout("tests/clients/game"), content, { recursive: true });
  return content;
}

test("invitations come one at a time, and players' text stays text", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await arrive(t, server, "Ann");
  const eve = await logIn(t, server.tcp, MARKUP);
  const bob = await logIn(t, server.tcp, "Bob");
  const player = await meet(eve);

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

test("news of friends does not spend the page's rate limit", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await openTab(t, DESKTOP);
  let reads = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => (reads += payload.includes('"requests"') ? 1 : 0)),
  );
  await enter(page, server, "Ann");
  const eve = await logIn(t, server.tcp, "Eve");
  const player = await meet(eve);

  const PESTERINGS = 100;
  const requests = Array.from({ length: PESTERINGS }, () => ["friend_add", "friend_remove"]).flat();
  await Promise.all([...requests, "friend_add"].map((type) => eve.request(type, { player })));
  await eve.request("chat_send", { channel: "world", text: "Done." });
  await page.getByText("Done.").waitFor();
  await page.locator('[data-badge="1"]').waitFor();
  assert.ok(reads < PESTERINGS / 2, `${reads} reads`);
});

test("the page's policy lets it follow a move to another node", async (t) => {
  const home = await startServer(t);
  const other = await startServer(t, "--origins", `http://${home.web}`);
  const page = await openTab(t, DESKTOP);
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

test("a reload of the tables changes the price shown, and no other price is charged", async (t) => {
  const content = copyOfGame(t);
  const { server, page, link } = await annInTown(t, { flags: ["--content", content] });
  const skills = path.join(content, "skills.json");
  const original = fs.readFileSync(skills, "utf8");
  const reprice = (gold) => {
    fs.writeFileSync(skills, original.replace('"gold": 10', `"gold": ${gold}`));
    return server.api.expect(200, "reload");
  };
  await buttonOf(page, "Heroes").click();
  await buttonOf(page, "Upgrade · 10 gold").waitFor();

  await reprice(20);
  await buttonOf(page, "Upgrade · 20 gold").waitFor();

  // The page has not heard of this reload when the player clicks.
  link.isCut = true;
  await reprice(30);
  await until(() => link.lost.some(({ type }) => type === "tables_sync"));
  link.isCut = false;
  await buttonOf(page, "Upgrade · 20 gold").click();
  await toastOf(page, "The game has just been updated. Look at the price again.");
  await buttonOf(page, "Upgrade · 30 gold").click();
  await page.locator(".purse", { hasText: /^70 gold$/ }).waitFor();
});

test("a skill's text follows its level", async (t) => {
  const { page, grant } = await annInTown(t);
  const thrust = page.locator(".line", { hasText: "Frost Thrust" });
  await grant({ items: [{ item: "skill_point", count: 1 }] });
  await buttonOf(page, "Heroes").click();
  await thrust.getByText("1/5").waitFor();
  const [first, next] = await thrust.locator("small").allTextContents();

  await thrust.getByRole("button").click();
  await thrust.getByText("2/5").waitFor();
  const second = await thrust.locator("small").first().textContent();
  assert.notEqual(second, first);
  assert.equal(next, `Next level: ${second}`);
});

test("the player says who makes room for a fourth hero", async (t) => {
  const { page, grant } = await annInTown(t);
  const fielded = () => page.locator(".tile.fielded b").allTextContents();
  await grant({ gold: 9000 });
  await buttonOf(page, "Heroes").click();
  await page.getByText("heroes 1/3").waitFor();

  for (let added = 0; added < 3; added++) {
    await page.locator(".tile.locked").first().click();
    await page.getByRole("button", { name: "Unlock" }).click();
    await buttonOf(page, "Put in the line-up").click();
    await page.getByText(`heroes ${Math.min(added + 2, 3)}/3`).waitFor();
  }
  const before = await fielded();
  const newcomer = await page.locator(".hero h3").textContent();
  await page.getByText(`Who makes room for ${newcomer}?`).waitFor();
  await answer(page, before[1]);

  await buttonOf(page, "Take out of the line-up").waitFor();
  assert.deepEqual((await fielded()).sort(), [before[0], newcomer, ...before.slice(2)].sort());
});

test("a search says why it ended", async (t) => {
  const { server, page } = await annInTown(t);
  const search = async () => {
    await buttonOf(page, "Find a match: Duel").click();
    await buttonOf(page, "Searching… Cancel").waitFor();
  };

  await search();
  await restart(server, page);
  await cardOf(page, "Duel").getByText("The search ended: a connection was lost.").waitFor();
  await search();
  await buttonOf(page, "Add a bot").click();
  await cardOf(page, "Duel").getByText("The search ended: your party changed.").waitFor();
});

test("a rating, the wait after leaving, and the replays follow a battle", async (t) => {
  const { page, guest } = await annInTown(t, { flags: ["--rate-limit", "1000"] });
  const bob = await guest("Bob");
  const duel = cardOf(page, "Duel");
  await duel.getByText("Rating 1000").waitFor();
  await buttonOf(page, "Find a match: Duel").click();
  await buttonOf(page, "Replays").click();
  await page.getByText("None yet.").waitFor();

  await bob.request("match_join", { queue: "duel" });
  await buttonOf(page, "Leave").click();
  await answer(page, "Leave");
  await buttonOf(page, "Continue").click();
  await page.locator("#lobby .outcome.fled").waitFor();

  await buttonOf(page, "Adventure").click();
  await duel.getByText("Rating 984").waitFor();
  await duel.getByText(/^You left a ranked battle. You can search again in \d+ /).waitFor();
  assert.ok(await duel.getByRole("button").isDisabled());
});

test("a challenge with stakes shows its cost to both sides", async (t) => {
  const content = copyOfGame(t);
  const stages = JSON.parse(fs.readFileSync(path.join(content, "stages.json"), "utf8"));
  stages.push({ id: "pit", name: "Pit", mode: "turns", cost: { gold: 5 }, challenge_stakes: true });
  fs.writeFileSync(path.join(content, "stages.json"), JSON.stringify(stages));
  const { page, id, guest } = await annInTown(t, { flags: ["--content", content] });
  const bob = await guest("Bob");

  await bob.request("challenge_send", { player: id });
  await page.getByText("Bob challenges you: Pit (costs 5 gold).").waitFor();
  await buttonOf(page, "Decline").click();
  await buttonOf(page, "More for Bob").click();
  await answer(page, "Challenge");
  await answer(page, "Pit (costs 5 gold)");
  assert.equal((await bob.hears("challenge_recv")).stage, "pit");
});

test("dead invitations, challenges, friend requests and recruit notices leave the screen", async (t) => {
  const { server, page, id, guest } = await annInTown(t);
  const [bob, cy] = [await guest("Bob"), await guest("Cy")];
  const join = buttonOf(page, "Join 1/5");

  await bob.request("friend_add", { player: id });
  await page.locator(".tab[data-badge]").waitFor();
  await bob.request("friend_remove", { player: id });
  await gone(page.locator(".tab[data-badge]"));

  await bob.request("party_invite_send", { player: id });
  await bob.request("challenge_send", { player: id });
  await bob.request("chat_send", { channel: "recruit", text: "Come" });
  await page.getByText("1 more waiting").waitFor();
  await join.waitFor();
  await bob.request("player_block", { player: id, on: true });
  await gone(page.locator(".offer"));
  bob.close();
  await gone(join);

  await cy.request("party_invite_send", { player: id });
  await cy.request("chat_send", { channel: "recruit", text: "Come" });
  await join.waitFor();
  await restart(server, page);
  assert.equal(await page.locator(".offer").or(join).count(), 0);
});

test("a party of one is invited like anyone else", async (t) => {
  const { page, id, guest } = await annInTown(t);
  const bob = await guest("Bob");
  await buttonOf(page, "Add a bot").click();
  await page.getByRole("button", { name: "Remove" }).click();
  await page.getByText("On your own").waitFor();

  await joinParty(page, id, bob);
  await bob.request("party_kick", { player: id });
  await buttonOf(page, "Invite Bob").click();
  await bob.hears("party_invite_recv");
  await bob.request("party_accept_send", { player: id });
  await buttonOf(page, "Promote Bob").waitFor();
});

test("everyone in a crowded town is found, by page or by name", async (t) => {
  const { page, guest } = await annInTown(t);
  const crowd = Array.from({ length: 110 }, (_, at) => `Guest ${at}`);
  await Promise.all(crowd.map(guest));
  await guest("小明");
  const names = page.locator("#around .person bdi");
  const search = page.getByLabel("Search the town");

  await page.reload();
  await page.getByText("Page 1").waitFor();
  const seen = await names.allTextContents();
  for (let number = 2; await buttonOf(page, "Next").isEnabled(); number++) {
    await buttonOf(page, "Next").click();
    await page.getByText(`Page ${number}`).waitFor();
    seen.push(...(await names.allTextContents()));
  }
  assert.deepEqual(seen.sort(), [...crowd, "小明"].sort());

  await search.fill("guest 10");
  await until(async () => (await names.count()) === 11 && page.getByText("Page").isHidden());
  await search.clear();
  await (
    await compose(page, "ming")
  )("明");
  await until(async () => `${await names.allTextContents()}` === "小明");
  await search.fill("nobody");
  await page.getByText("Nobody in town has such a name.").waitFor();
});

test("names are in the language that the player picks, in battle too", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await arrive(t, server, "Ann");
  await page.getByLabel("Language of names").selectOption("zh");
  await cardOf(page, "低语森林").waitFor();

  await page.reload();
  await buttonOf(page, "Fight: 低语森林").click();
  await page.locator(".unit", { hasText: "史莱姆" }).first().waitFor();
  await page.getByRole("button", { name: "寒霜突刺" }).waitFor();

  await page.getByLabel("Language of names").selectOption("");
  await page.getByRole("button", { name: "Frost Thrust" }).waitFor();
});
