// A ladder and its season, in the game's page and in the operator's.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { PHONE, answer, buttonOf, openTab, overflows } from "./support/browser.js";
import { ADMIN_TOKEN, annInTown } from "./support/lobby.js";
import { inCheckout } from "./support/paths.js";
import { temporaryFolder } from "./support/server.js";

const MARKUP = "<img src=x>";

test("a player climbs the ladder, and is paid when the season ends", async (t) => {
  const content = temporaryFolder(t);
  fs.cpSync(inCheckout("content/sample"), content, { recursive: true });
  const write = (table, rows) =>
    fs.writeFileSync(path.join(content, `${table}.json`), JSON.stringify(rows));
  const [duel] = JSON.parse(fs.readFileSync(path.join(content, "queues.json"), "utf8"));
  write("queues", [{ ...duel, seasons: "spring" }]);
  write("season_rewards", [{ id: "champion", rank: 1, min_battles: 0, assets: { gold: 1000 } }]);
  const endSeasonAt = (unixMs) => {
    const ends = new Date(unixMs).toISOString().replace(/\.\d+/, "");
    write("seasons", [{ id: "spring", ends, rewards: "champion" }]);
  };
  endSeasonAt(Date.now() + 3_600_000);

  const flags = ["--content", content];
  const { server, page, id, guest } = await annInTown(t, { device: PHONE, flags });
  const rival = await guest(MARKUP);
  const rate = (player, rating) =>
    server.api.expect(200, "setRating", { player, queue: "duel", body: { rating } });
  await rate(rival.id, 1100);
  await buttonOf(page, "Ladder").click();
  await page.getByText("Finish a ranked battle to get on the ladder.").waitFor();
  await page.locator("#ladder").getByText(MARKUP).waitFor();
  await page.getByText("First place").waitFor();

  await rate(id, 1200);
  await buttonOf(page, "Among friends").click();
  await page.getByText("You are ranked 1 of 2, with a rating of 1200.").waitFor();
  assert.equal(await page.locator("#ladder li").count(), 1);
  assert.equal(await overflows(page), false);

  const desk = await openTab(t);
  await desk.goto(`http://${server.admin}/`);
  await desk.fill("#token", ADMIN_TOKEN);
  await desk.press("#token", "Enter");
  await desk.getByRole("link", { name: "Ratings of Ann" }).click();
  await desk.getByRole("cell", { name: "1200" }).waitFor();

  await page.bringToFront();
  endSeasonAt(Date.now());
  await server.api.expect(200, "reload");
  await page.getByText(/The season in Duel is over\. Rank 1 .*1,?000 gold/).waitFor();
  await page.getByText(/Your last season: Rank 1/).waitFor();
});

test("a match is found from the ladder, and its opponent reported from the result", async (t) => {
  const { server, page, guest } = await annInTown(t, { device: PHONE });
  const rival = await guest("Bob");
  const name = await page.locator("li.person bdi", { hasText: "Bob" }).boundingBox();
  const invite = await buttonOf(page, "Invite Bob").boundingBox();
  assert.ok(invite.x > name.x + name.width, "A player's buttons stand beside their name.");

  await buttonOf(page, "Ladder").click();
  await page.getByText("Nobody is ranked yet.").waitFor();
  await buttonOf(page, "Find a match: Duel").click();
  await rival.request("match_join", { queue: "duel" });
  await rival.hears("battle_start_sync");
  await rival.request("battle_surrender");

  await buttonOf(page, "Befriend or report").click();
  await answer(page, "Report");
  await answer(page, "Cheating");
  await page.getByText("Reported Bob.").waitFor();
  const [report] = (await server.api.expect(200, "listReports")).reports;
  assert.deepEqual([report.player, report.reason], [rival.id, "Cheating"]);

  await buttonOf(page, "Continue").click();
  await page.getByText("You are ranked 1 of 2, with a rating of 1016.").waitFor();
});
