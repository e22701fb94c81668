// The page plays a game on a grid, by mouse, keyboard and touch.
import assert from "node:assert/strict";
import { test } from "node:test";

import { fight, skillOf, unitOf } from "./support/battle.js";
import { PHONE, UNHURRIED, arrive, buttonOf, overflows, press } from "./support/browser.js";
import { inCheckout } from "./support/paths.js";
import { startServer, until } from "./support/server.js";

const TACTICS = ["--content", inCheckout("content/games/tactics")];

/** Where a square's centre is on the screen. */
function centreOf(page, square) {
  return page
    .locator(".marks > g")
    .evaluate(
      (ground, { x, y }) => new DOMPoint(x, y).matrixTransform(ground.getScreenCTM()).toJSON(),
      square,
    );
}

async function standsOn(page, name, square) {
  const { x, y } = await centreOf(page, square);
  const box = await unitOf(page, name).boundingBox();
  return Math.abs(box.x + box.width / 2 - x) < 2 && Math.abs(box.y + box.height * 0.68 - y) < 2;
}

/** The ranger is the first hero to act. */
async function startWalking(t, stage, device) {
  const server = await startServer(t, ...UNHURRIED, ...TACTICS);
  const page = await arrive(t, server, "Ann", device);
  await fight(page, stage);
  await until(async () => {
    await press(page, "Escape");
    return page.locator(".unit.active[aria-label^='Ranger,']").isVisible();
  });
  await press(page, "2");
  await page.locator(".aim .legal").waitFor();
  return page;
}

test("a click on a legal square walks there, and the unit may still act", async (t) => {
  const page = await startWalking(t, "Reed Ford");
  assert.equal(await page.locator(".terrain").count(), 13);

  const far = await centreOf(page, { x: 9, y: 7 });
  await page.mouse.click(far.x, far.y);
  const near = await centreOf(page, { x: 3, y: 5 });
  await page.mouse.click(near.x, near.y);

  await until(() => standsOn(page, "Ranger", { x: 3, y: 5 }));
  await skillOf(page, "Walk").getByText("Needs 1 Move").waitFor();
});

test("arrows go from square to square, and Enter walks", async (t) => {
  const page = await startWalking(t, "Reed Ford");
  for (const key of ["ArrowDown", "ArrowLeft"].flatMap((each) => Array(6).fill(each))) {
    await page.keyboard.press(key);
  }
  await press(page, "ArrowRight");
  const [column, row] = (await page.locator(".hint .spoken").textContent()).match(/\d+/g);
  assert.equal(column, "2");

  await press(page, "Enter");
  await until(() => standsOn(page, "Ranger", { x: 2, y: Number(row) }));
});

test("on a phone, a tap marks a hexagon and Confirm walks", async (t) => {
  const page = await startWalking(t, "Troll's Barrow", PHONE);
  const { x, y } = await centreOf(page, { x: 2.5, y: 6 });
  await page.touchscreen.tap(x, y);
  await page.getByText("Column 2, row 6 is marked.").waitFor({ state: "attached" });
  assert.ok(await standsOn(page, "Ranger", { x: 1.5, y: 4 }));
  assert.equal(await overflows(page), false);

  await buttonOf(page, "Confirm").tap();
  await until(() => standsOn(page, "Ranger", { x: 2.5, y: 6 }));
});
