// The battle screen does what was meant, and no more, by mouse, keyboard and finger.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { changeNetwork, fight, gather, logOf, skillOf, skipTo, unitOf } from "./support/battle.js";
import {
  PHONE,
  answer,
  buttonOf,
  clickTwice,
  isOnScreen,
  overflows,
  playUntil,
  press,
} from "./support/browser.js";
import { inCheckout } from "./support/paths.js";
import { temporaryFolder, until } from "./support/server.js";

const FOREST = "Whispering Forest";

function commandsOn(link) {
  return link.sent.flatMap(({ actions = [] }) => actions);
}

function changeTable(folder, table, edit) {
  const file = path.join(folder, `${table}.json`);
  fs.writeFileSync(file, JSON.stringify(edit(JSON.parse(fs.readFileSync(file, "utf8")))));
}

/** The tests' game, in which the understudy can also cut in with a skill that takes an option. */
function gameWithCutIn(t) {
  const folder = temporaryFolder(t);
  const shout = { id: "shout", aim: "option", options: "high, low", out_of_turn: true };

  fs.cpSync(inCheckout("tests/clients/game"), folder, { recursive: true });
  changeTable(folder, "skills", (rows) => [...rows, shout]);
  changeTable(folder, "units", (rows) =>
    rows.map((row) => (row.id === "understudy" ? { ...row, skills: "wait, shout" } : row)),
  );
  return folder;
}

test("a second click gives no command, fleeing asks first, and Enter leaves a reward up", async (t) => {
  const { page, link } = await gather(t);
  await fight(page, FOREST);
  await clickTwice(skillOf(page, "Guard"));
  await skillOf(page, "Flee").click();
  await answer(page, "Cancel");
  await clickTwice(unitOf(page, "Wolf"));
  await skipTo(page, 2);
  assert.deepEqual(
    commandsOn(link).map(({ skill }) => skill),
    ["guard", "bite"],
  );

  await playUntil([page], ".result.victory");
  await press(page, "Enter");
  await press(page, "Enter");
  await page.locator(".result:focus", { hasText: "40 gold" }).waitFor();
  await press(page, "Tab");
  await press(page, "Enter");
  await page.getByText("On your own").waitFor();
});

test("a quick second key, or click on the ground, commands no other unit", async (t) => {
  const { page, link, field, grant } = await gather(t);
  await field({ unit: "pyromancer" }, { unit: "frost_knight" });
  await grant({ items: [{ item: "fire_bomb", count: 2 }] });
  await fight(page, "Training Yard");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const draw = () => page.clock.runFor(16);
  const choose = async (name) => {
    await page.clock.runFor(1000);
    await page.keyboard.press(await skillOf(page, name).getAttribute("aria-keyshortcuts"));
    await draw();
  };
  const ground = { position: { x: 20, y: 200 }, force: true };

  // The page's clock stands still, so all that follows the first command comes right after it.
  await choose("Flame Field");
  await page.locator(".scene").click(ground);
  await page.locator("[data-resting]:not([data-waiting])").waitFor();
  await draw();
  await page.keyboard.press("Enter");
  await page.keyboard.press(await skillOf(page, "Guard").getAttribute("aria-keyshortcuts"));
  await skillOf(page, "Fire Bomb").dispatchEvent("click");
  await draw();
  await page.locator(".scene.aiming").click(ground);

  await choose("Frost Thrust");
  await page.keyboard.press("Enter");
  await until(() => commandsOn(link).length > 1);
  assert.deepEqual(
    commandsOn(link).map(({ skill }) => skill),
    ["flame_field", "frost_thrust"],
  );
});

test("nothing that is pressed during a cut is carried out after it", async (t) => {
  const { page, link } = await gather(t);
  await fight(page, FOREST);
  link.isCut = true;
  await buttonOf(page, "Auto").click();
  await page.getByText("Reconnecting…").waitFor();

  for (const control of [skillOf(page, "Guard"), unitOf(page, "Wolf"), buttonOf(page, "Leave")]) {
    await control.click({ force: true });
  }
  await page.locator("#battle").press("Enter");
  link.isCut = false;
  await changeNetwork(page);
  await page.getByText("Reconnecting…").waitFor({ state: "hidden" });

  await skillOf(page, "Frost Thrust").click();
  await unitOf(page, "Slime").click();
  await page.locator(".unit-tab.answered small").waitFor();
  const asked = ["battle_auto", "battle_leave", "battle_action_send"].map(link.count);
  assert.deepEqual(asked, [0, 0, 1]);
});

test("the next round is chosen while the last one plays, and the focus stays", async (t) => {
  const { page, link } = await gather(t);
  await fight(page, "Training Yard", 4);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  const give = async (key) => {
    const before = commandsOn(link).length;
    await until(async () => {
      await page.clock.runFor(100);
      return page
        .locator(":root:not([data-resting]) .unit-tab[aria-pressed=true]:not(.answered)")
        .isVisible();
    });
    await page.keyboard.press(key);
    await until(() => commandsOn(link).length > before);
  };

  await skillOf(page, "Strike").focus();
  await give("Enter");
  await give("Enter");
  await until(async () => {
    await page.clock.runFor(16);
    return (await logOf(page)).length > 1 && page.locator(".skills").isVisible();
  });
  await give("Enter");
  assert.equal(link.sent.findLast(({ actions }) => actions).prompt, 2);
  assert.equal(await page.locator("#round").textContent(), "Round 1");
  assert.equal(await page.locator("#battle:focus-within").count(), 1);
});

test("a phone inspects an enemy on its turn, reads a status, and sees an area first", async (t) => {
  const { page, link, field } = await gather(t, { device: PHONE });
  await field({ unit: "frost_knight" }, { unit: "pyromancer" });
  await fight(page, FOREST);
  assert.ok(await isOnScreen(page, ".skill:last-child"));
  await skillOf(page, "Frost Thrust").tap();
  await unitOf(page, "Wolf").tap();

  await skillOf(page, "Flame Field").tap();
  await unitOf(page, "Toadstool").tap();
  await page.locator(".area.aimed").waitFor();
  assert.equal(commandsOn(link).length, 1);
  await buttonOf(page, "Confirm").tap();
  await skipTo(page, 2);
  assert.deepEqual(commandsOn(link)[1].position, { x: 2, y: -1.5 });

  await buttonOf(page, "Inspect").tap();
  await unitOf(page, "Wolf").tap();
  await page.locator(".inspection").getByText("Speed is 20% lower.").waitFor();
  assert.ok(await isOnScreen(page, ".inspection .statuses"));
  assert.equal(await overflows(page), false);
  assert.equal(commandsOn(link).length, 2);
});

test("a cut-in takes an option, and the log says what keeps a unit from acting", async (t) => {
  const flags = ["--content", gameWithCutIn(t)];
  const { page, link } = await gather(t, { flags });
  await fight(page, "turns");
  await buttonOf(page, "Cut in: shout").click();
  await buttonOf(page, "low").click();
  await page.getByText("understudy will cut in").waitFor();

  await press(page, "Enter");
  await playUntil([page], '#log :text-is("understudy uses shout (low).")');
  await playUntil([page], '.skill:has(b:text-is("hex"))');
  await skillOf(page, "hex").click();
  await unitOf(page, "post 2").click();
  await playUntil([page], '#log :text-is("post 2 cannot act: stunned.") >> nth=0');
  assert.equal(link.count("battle_queue_send"), 1);
});

test("some of a group are picked by key, button or figure, and a foe shows its intent", async (t) => {
  const folder = temporaryFolder(t);
  const ask = { kind: "choose", from: "everyone", count: 2, at_least: 1, text: "Who sits out?" };
  const effects = [{ ...ask, choosers: "first(allies).side", effects: [{ kind: "dismiss" }] }];
  const stage = { id: "camp", waves: "posts", statuses: "draft" };
  const draft = { id: "draft", triggers: [{ on: "battle_start", effects }] };

  fs.cpSync(inCheckout("tests/clients/game"), folder, { recursive: true });
  changeTable(folder, "statuses", (rows) => [...rows, draft]);
  changeTable(folder, "stages", () => [stage]);
  const { page, link } = await gather(t, { flags: ["--content", folder] });
  await fight(page, "camp");
  await page.getByText("Pick 1 to 2.").waitFor();

  await press(page, "1");
  await unitOf(page, "understudy").click();
  await skillOf(page, "conjurer").click();
  await page.locator('.candidate[aria-pressed="true"]', { hasText: "understudy" }).waitFor();
  await buttonOf(page, "Confirm").click();
  await page.locator('.unit[aria-label*="will use wait"] .intent').first().waitFor();
  assert.deepEqual(commandsOn(link), [{ unit: 1, picks: [1] }]);
});
