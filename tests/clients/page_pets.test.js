// The page plays a game of pets, of which it knows nothing but what the server tells it.
import assert from "node:assert/strict";
import { test } from "node:test";

import { fight, skillOf } from "./support/battle.js";
import { PHONE, answer, buttonOf, overflows, press, toastOf } from "./support/browser.js";
import { annInTown } from "./support/lobby.js";
import { inCheckout } from "./support/paths.js";
import { until } from "./support/server.js";

const flags = ["--content", inCheckout("content/games/pets")];

const cardOf = (page, name) => page.locator(".card", { has: buttonOf(page, `Fight: ${name}`) });
const wareOf = (page, name) => page.locator(`.ware:has(b:text-is("${name}"))`);
const shows = (place, words) => place.getByText(words).first().waitFor();

async function openPets(t, device) {
  const town = await annInTown(t, { flags, device });
  const { server, id: player } = town;
  const roster = async () => (await server.api.expect(200, "getRoster", { player })).profile;
  const setVariables = (variables) =>
    server.api.expect(200, "setVariables", { player, body: { variables } });
  return { ...town, roster, setVariables };
}

/** Skips animations until this is shown. */
function skipUntil(page, selector) {
  return until(async () => {
    await press(page, "Escape");
    return page.locator(selector).isVisible();
  });
}

/** Lets the AI fight, and returns the text of the result. */
async function fightOnAuto(page, stage) {
  await fight(page, stage);
  await buttonOf(page, "Auto").click();
  await skipUntil(page, "#result");
  return page.locator("#result").textContent();
}

const leave = (page) => page.locator("#result").getByRole("button").first().click();

/** A cake is offered before the cub can bite, so each round catches one. */
async function catchTwoSlimes(page) {
  await fight(page, "The Hedgerow");
  for (const left of [2, 1]) {
    await skipUntil(page, `#battle:has(#round:text-is("Round ${3 - left}")) .skills`);
    await skillOf(page, "Honey Cake").click();
    const slime = page.locator('.unit[aria-label^="Moss Slime"]').last();
    await slime.click();
    await skillOf(page, "Nip").click();
    await slime.click();
  }
  await skipUntil(page, "#result");
}

/** Takes the daily gift, crafts a charm, and draws on the last try before pity. */
async function visitMarket(page, setVariables) {
  await buttonOf(page, "Market").click();
  await buttonOf(page, "Morning Basket: Free").click();
  await shows(wareOf(page, "Morning Basket"), "You got 2 × Berry, 40 gold, 1 × Moonstone.");
  await shows(wareOf(page, "Morning Basket"), "Left today: 0 of 1");
  assert.doesNotMatch(await wareOf(page, "Morning Basket").textContent(), /Eggs since/);
  await buttonOf(page, "Carve a Charm: 60 gold · 4 × Amber").click();
  await shows(wareOf(page, "Carve a Charm"), "New: Amber Charm");
  await shows(wareOf(page, "Carve a Charm"), "You need another 4 × Amber");
  await setVariables({ "since_whelp:egg": 9, "stars:brook": 3 });
  await shows(wareOf(page, "Speckled Egg"), "1 × Storm Whelp 100%");
  await buttonOf(page, "Speckled Egg: 3 × Moonstone").click();
  await shows(wareOf(page, "Speckled Egg"), "New: Storm Whelp");
  await shows(wareOf(page, "Speckled Egg"), "1 × Storm Whelp 5%");
}

test("two slimes are caught, and one grows, evolves and carries its wounds", async (t) => {
  const { page, grant, roster, setVariables } = await openPets(t);
  await shows(page.locator(".meter"), "30/30 Stamina");
  await shows(cardOf(page, "Pebble Brook"), "Locked. Stars at The Hedgerow: 0 of 1.");

  await catchTwoSlimes(page);
  const slimes = (await roster()).units.filter(({ unit }) => unit === "moss_slime");
  assert.deepEqual(
    await page.locator(".news .new small").allTextContents(),
    slimes.map(({ stats }) => `Level 1 · Ferocity ${stats.ferocity} · Vigour ${stats.vigour}`),
  );
  assert.equal(slimes.length, 2);
  assert.match(
    await page.locator("#result").textContent(),
    /3 × Moonstone.*\+3 Stars.*Cub\+12 exp/,
  );
  await leave(page);
  await shows(page.locator(".meter"), /\+1 in \d minutes/);
  await shows(page.locator(".meter"), "26/30 Stamina");
  await cardOf(page, "The Hedgerow").getByLabel("Stars: 3 of 3").waitFor();

  await buttonOf(page, "Heroes").click();
  const slimeTile = page.locator(".tile", { hasText: "Moss Slime" }).last();
  await shows(slimeTile, `Vigour ${slimes[1].stats.vigour}`);
  await slimeTile.click();
  await shows(page.locator(".stats"), `Max HP ${48 + slimes[1].stats.vigour}`);
  await page.getByLabel("Nickname").fill("<b>Mossy");
  await buttonOf(page, "Rename").click();
  await shows(wareOf(page, "Evolve"), "Level: 1 of 5");
  await grant({
    gold: 100,
    items: [
      { item: "berry", count: 3 },
      { item: "amber", count: 6 },
    ],
  });
  for (let exp = 40; exp <= 200; exp += 40) {
    await buttonOf(page, "Feed: 1 × Berry").click();
    await shows(page.locator(".growth"), `${exp}/`);
  }
  await buttonOf(page, "Evolve: 2 × Amber").click();
  await toastOf(page, "<b>Mossy: Now Moss Treant");
  await shows(page.locator(".hero"), "Bramble");
  await buttonOf(page, "Put in the line-up").click();

  await visitMarket(page, setVariables);
  await buttonOf(page, "Heroes").click();
  await buttonOf(page, "Wear").click();
  await shows(page.locator(".hero"), "Charm: Amber Charm");
  await buttonOf(page, "Adventure").click();
  assert.doesNotMatch(await fightOnAuto(page, "The Hedgerow"), /Moonstone|Stars/);
  await leave(page);

  await setVariables({ [`wounds:${slimes[1].id}`]: 25 });
  await fight(page, "Barrow I: The Door");
  const label = await page.locator('.unit[aria-label^="<b>Mossy,"]').getAttribute("aria-label");
  const [hp, most] = label.match(/\d+/g).map(Number);
  assert.equal(most - hp, 25, label);
  await buttonOf(page, "Auto").click();
  await skipUntil(page, "#result");
  await shows(page.locator(".news"), /\+\d+ Wounds/);
  await leave(page);
  await buttonOf(page, "Heroes").click();
  const { variables } = (await roster()).units.find(({ id }) => id === slimes[1].id);
  const wounds = variables.wounds.value;
  await shows(page.locator(".tile", { hasText: "Mossy" }), `Wounds ${wounds}`);
});

test("a phone pages through a thousand units, finds one and releases it", async (t) => {
  const { page, server, id, roster } = await openPets(t, PHONE);
  const slimes = Array.from({ length: 998 }, () => ({ unit: "moss_slime", level: 2 }));
  slimes[500].level = 9;
  const units = [{ unit: "keeper" }, ...slimes, { unit: "dusk_owl", level: 7, name: "Hoot" }];
  await server.api.expect(200, "setRoster", { player: id, body: { units, lineup: ["keeper"] } });
  await shows(cardOf(page, "The Hedgerow"), "Locked. There is no room for more.");

  await buttonOf(page, "Heroes").click();
  await shows(page, "1–24 of 1000");
  await shows(page.locator(".tile", { hasText: "Moss Slime" }).first(), "Lv 9");
  await buttonOf(page, "Next units").click();
  await shows(page, "25–48 of 1000");
  assert.equal(await page.locator(".tile").count(), 24);

  await page.getByLabel("Find a unit").fill("hoo");
  await page.locator(".tile", { hasText: "Hoot" }).click();
  await buttonOf(page, "Find It a Home: Choose").click();
  await answer(page, "Cancel");
  assert.ok(!(await overflows(page)));
  await buttonOf(page, "Release").click();
  await shows(page.getByRole("dialog"), "Give up Hoot, level 7?");
  await answer(page, "Give up for good");
  await page.getByLabel("Find a unit").fill("");
  await shows(page, "1–24 of 999");
  assert.ok((await roster()).units.every(({ name }) => name !== "Hoot"));

  await buttonOf(page, "Market").click();
  await shows(page, "Speckled Egg");
  assert.ok(!(await overflows(page)));
});
