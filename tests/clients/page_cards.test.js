// The page plays a game of cards, of which it knows nothing but what the server tells it.
import assert from "node:assert/strict";
import { test } from "node:test";

import { fight, gather, skillOf, skipTo, unitOf } from "./support/battle.js";
import { press } from "./support/browser.js";
import { inCheckout } from "./support/paths.js";
import { until } from "./support/server.js";

function pilesOf(page) {
  return page.locator("#commands .chip.pile b").allTextContents();
}

test("a hand is shown with the piles' counts, and a command names the card that was clicked", async (t) => {
  const { page, link } = await gather(t, { flags: ["--content", inCheckout("content/games/cards")] });
  await fight(page, "The Back Lanes");
  const hand = page.locator(".skill.in-hand");
  assert.equal(await hand.count(), 5);
  assert.deepEqual(await pilesOf(page), ["5", "5", "0"]);

  // Of the ten cards, seven are these two, so any hand has one.
  const card = hand.filter({ hasText: /Swing|Shutter/ }).last();
  const isAimed = (await card.textContent()).includes("Swing");
  await card.click();
  if (isAimed) {
    await unitOf(page, "Gutter Wolf").click();
  }
  await until(async () => {
    await press(page, "Escape");
    return (await pilesOf(page)).join() === "5,4,1";
  });
  const [command] = link.sent.flatMap(({ actions = [] }) => actions);
  assert.equal(command.skill, isAimed ? "swing" : "shutter");
  assert.ok(command.instance > 1);

  await skillOf(page, "End turn").click();
  await skipTo(page, 2);
  assert.deepEqual(await pilesOf(page), ["0", "5", "5"]);
});

test("a card that is offered in a pick says what it does", async (t) => {
  const { page } = await gather(t, { flags: ["--content", inCheckout("content/games/cards")] });
  await fight(page, "The Back Lanes");

  // The first two hands are the whole deck.
  if ((await skillOf(page, "Rummage").count()) === 0) {
    await skillOf(page, "End turn").click();
    await skipTo(page, 2);
  }
  await skillOf(page, "Rummage").click();
  const offered = page.locator(".candidate", { hasText: /Swing|Shutter/ }).first();
  assert.match(await offered.locator(".rules").textContent(), /^(Deal 6|Gain 5 Ward)\.$/);
});
