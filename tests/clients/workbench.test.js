// The workbench in Chromium: the walk-through of docs/adding-a-hero.md, on two games.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { buttonOf, openTab } from "./support/browser.js";
import { defer, program, start, temporaryFolder, until } from "./support/server.js";
import { saveAsExcelDoes, withRows } from "./support/workbook.js";

const BATTLES = "40";

const lancer = ({ power = "180%", status = "exposed", name = "Lancer" } = {}) => ({
  units: [
    {
      id: "lancer",
      name,
      kind: "hero",
      max_hp: "150 + 15 * (level - 1)",
      atk: "24 + 2.4 * (level - 1)",
      def: 15,
      speed: 110,
      max_mp: 40,
      skills: "strike, impale",
      ai: "wild",
    },
  ],
  skills: [
    {
      id: "impale",
      name: "Impale",
      cost: "mp: 10",
      cooldown: 1,
      power,
      effects: "physical_hit, open_wound",
    },
  ],
  effects: [{ id: "open_wound", kind: "apply", status, condition: "chance(50%)" }],
});

const pikeman = (atk) => ({
  units: [
    {
      id: "pikeman",
      name: "Pikeman",
      kind: "hero",
      max_hp: 120,
      atk,
      armour: 4,
      speed: 95,
      skills: "strike, walk, shove, hold",
      passives: "mobile, watchful",
    },
  ],
});

/** A new game as a workbook, the workbench on it, and a tab that shows it. */
async function openWorkbench(t, game, token) {
  const folder = path.join(temporaryFolder(t), "my-game");
  await start(t, program, [
    "content",
    "init",
    folder,
    "--game",
    game,
    "--format",
    "xlsx",
  ]).finished();
  const tokenFile = path.join(folder, "../token");
  fs.writeFileSync(tokenFile, token ?? "");
  const guarded = token ? ["--token-file", tokenFile] : [];
  const running = start(t, program, ["workbench", folder, "--listen", "127.0.0.1:0", ...guarded]);
  const [, link] = (await running.firstLine()).split(" ");
  defer(t, () => running.child.kill("SIGTERM") && running.finished());

  const page = await openTab(t, { viewport: { width: 1400, height: 820 } });
  await page.goto(token ? `${link}#token=${token}` : link);
  await page.locator(".node").first().waitFor();
  const file = path.join(folder, "tables.xlsx");
  const original = fs.readFileSync(file);
  const typed = (rows) => withRows(original, rows);
  return {
    page,
    folder,
    file,
    original,
    typed,
    save: (rows) => saveAsExcelDoes(file, typed(rows)),
  };
}

const goTo = (page, name) => page.getByRole("link", { name }).click();
const control = (page, label) => page.getByLabel(label, { exact: true });
const settled = (page) =>
  until(() =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      return !document.querySelector("[aria-busy=true]:not([hidden])");
    }),
  );

async function type(page, label, text) {
  await control(page, label).fill(text);
  await control(page, label).blur();
}

/** Sweeps the cell of the open node, and returns the value that is nearest to an even fight. */
async function findEvenValue(page, column, values) {
  await buttonOf(page, `Sweep ${column}`).click();
  await type(page, "Values", values.join("; "));
  await type(page, "Battles each", BATTLES);
  await buttonOf(page, "Run").click();
  await page.locator(".plot").waitFor();
  const rates = (await page.locator(".plot .value").allTextContents()).map(parseFloat);
  assert.ok(rates[0] < 35 && rates.at(-1) > 65, `The sweep gave ${rates}.`);
  const offEven = rates.map((rate) => Math.abs(rate - 50));
  return values[offEven.indexOf(Math.min(...offEven))];
}

async function expectEvenSinceLastSave(page, value) {
  await buttonOf(page, "Since the last save").click();
  await page.locator(".changes ins").getByText(value, { exact: true }).waitFor();
  await buttonOf(page, "Run").click();
  const rateOf = async (card) =>
    parseFloat(await control(page, card).locator(".gauge b").textContent());
  const [before, now] = [await rateOf("Win rate before"), await rateOf("Win rate now")];
  assert.ok(
    Math.abs(now - 50) <= 20 && Math.abs(before - 50) > Math.abs(now - 50),
    `It went from ${before}% to ${now}%.`,
  );
}

async function saveScenario(page, name) {
  await buttonOf(page, "Save…").click();
  await control(page, "Name").pressSequentially(name);
  await buttonOf(page, "Save").click();
  await page.getByText(`Saved as scenarios/${name}.json`).waitFor();
}

test("a lancer goes from the sample's workbook to a balanced duel", async (t) => {
  const { page, save, folder } = await openWorkbench(t, "sample");
  save(lancer({ status: "exposd" }));
  const problems = await control(page, "Problems").textContent();
  assert.match(
    problems,
    /last tables that were good.*effects![A-Z]+\d+status: .*did you mean "exposed"/,
  );

  save(lancer());
  const blow = page.locator(".node", { hasText: "Deal 43.2 (Attack × 180%)" });
  assert.match(await blow.textContent(), /owner Lancer.*target the chosen target.*effects!A\d+/);
  await page.locator(".node > button", { hasText: "Impale:" }).click();

  await buttonOf(page, "Try it in battle").click();
  await control(page, "Stage").selectOption("duel");
  await control(page, "Enemies 1").selectOption("pyromancer");
  await settled(page);
  await buttonOf(page, "I play").click();
  await page.locator(".skill", { hasText: "Impale" }).click();
  await page.locator(".unit.foe").click();
  await settled(page);
  await page.locator("#log .hit", { hasText: "Pyromancer takes" }).first().click();
  await page.locator(".pipeline li", { hasText: "begins43.2" }).waitFor();
  await saveScenario(page, "Impale opens");

  await goTo(page, "Tables");
  const power = await findEvenValue(page, "power", ["120%", "150%", "160%", "200%"]);
  await buttonOf(page, "Since the last save").click();
  save(lancer({ power }));
  await expectEvenSinceLastSave(page, power);

  // The battle has been played again with the designer's move, and the scenario has noticed.
  await goTo(page, "Battle");
  const amount = (24 * parseFloat(power)) / 100;
  await page.locator(".pipeline li", { hasText: `begins${amount}` }).waitFor();
  await goTo(page, "Scenarios");
  await page.getByText("0 passed, 1 failed").waitFor();
  await page.getByText(/damage on pyromancer amount should be \d+, and is \d+/).waitFor();
  await buttonOf(page, "Open Impale opens").click();
  await page.locator("#battle .complaint", { hasText: "expected" }).waitFor();
  assert.deepEqual(fs.readdirSync(folder).sort(), ["scenarios", "tables.xlsx", "~$tables.xlsx"]);
});

test("a pikeman is dropped on the tactics game from another computer, and balanced", async (t) => {
  const { page, typed, file, original } = await openWorkbench(t, "tactics", "a-long-enough-token");
  const drop = (rows) =>
    page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "tables.xlsx"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [...typed(rows)],
    );
  assert.doesNotMatch(page.url(), /token/);

  await drop(pikeman(40));
  await page.locator(".node > button", { hasText: "Pikeman, level 1" }).click();
  await buttonOf(page, "Try it in battle").click();
  await control(page, "Stage").selectOption("mere");
  await control(page, "Enemies 1").selectOption("warden");
  await settled(page);

  // The designer plays the second side, which has to wait for its turn.
  await buttonOf(page, "Enemies’ view").click();
  await buttonOf(page, "I play").click();
  await page.locator(".skill", { hasText: "Hold" }).click();
  await page.locator("#log li:not(.later)", { hasText: "Warden uses Hold" }).waitFor();
  await page.locator("#seek").fill("1");
  await buttonOf(page, "Previous action").click();
  await until(async () => (await page.locator("#log li:not(.later)").count()) === 0);

  await goTo(page, "Tables");
  const atk = await findEvenValue(page, "atk", ["10", "20", "40"]);
  await buttonOf(page, "Since the last save").click();
  await drop(pikeman(atk));
  await expectEvenSinceLastSave(page, atk);
  assert.deepEqual(fs.readFileSync(file), original);
});

test("tables' text stays text, stats are explained, and a study can be stopped", async (t) => {
  const { page, save } = await openWorkbench(t, "sample");
  const name = "<img src=x><b>Lancer</b>";
  save(lancer({ name }));
  await page.getByRole("heading", { name }).waitFor();
  await goTo(page, "Battle");
  await page.locator("#log button", { hasText: "gets Slowed" }).first().click();
  await page.locator(".unit[aria-label*=Slowed]").click();
  await page.locator(".fold", { hasText: "Speed" }).click();
  await page.getByText("-20% from Slowed").waitFor();
  assert.match(await page.locator(".holdings").textContent(), /^HP \d+ of \d+.*Statuses: .*Slowed/);
  await page.locator("#log .hit:has(+ .log-death)").last().click();
  await page.getByText("how much the target’s HP really changed").waitFor();
  await control(page, "Add to Allies").selectOption("lancer");
  await page
    .locator("#log button", { hasText: `${name} uses` })
    .first()
    .waitFor();

  await goTo(page, "Balance");
  await type(page, "Battles each", "1000000");
  await buttonOf(page, "Run").click();
  await page.getByRole("progressbar").waitFor();
  await buttonOf(page, "Stop").click();
  await page.getByText("Stopped.").waitFor();
  await type(page, "Battles each", "5");
  await buttonOf(page, "Run").click();
  await control(page, "Uptime of statuses").getByText(" · Slowed").first().waitFor();
  await control(page, "Damage per battle").getByText(`${name} · Impale`).waitFor();

  await buttonOf(page, "Sweep a cell").click();
  await buttonOf(page, "Add an axis").click();
  const axes = {
    Cell: "units:lancer:atk",
    Values: "10, 90",
    "Second cell": "units:wolf:atk",
    "Second values": "5, 900, 950",
  };
  for (const [label, text] of Object.entries(axes)) {
    await type(page, label, text);
  }
  await buttonOf(page, "Run").click();
  await page.locator(".heat").waitFor();
  const rates = await page.locator(".heat td:not(.corner)").allTextContents();
  assert.deepEqual([rates.length, rates[0], rates[3]], [6, "100%", "100%"]);
  assert.notEqual(rates[1], "100%");
  assert.equal(await page.locator("main img").count(), 0);
});

test("the pets game's monsters are played, and a new account is charted", async (t) => {
  const { page } = await openWorkbench(t, "pets");
  await goTo(page, "Battle");
  await control(page, "Stage").selectOption("kilns");
  await buttonOf(page, "Only wave 1").waitFor();
  await settled(page);
  await buttonOf(page, "Enemies’ view").click();
  await buttonOf(page, "I play").click();
  await settled(page);
  await page.locator(".skill").first().waitFor();

  await goTo(page, "Balance");
  await buttonOf(page, "A new account").click();
  await type(page, "Days", "3");
  await buttonOf(page, "Run").click();
  await control(page, "Figure").selectOption("stages won");
  await until(async () => (await page.locator(".plot .value").first().textContent()) === "0");
  assert.equal(await page.locator(".plot .value").count(), 4);
});

test("a designer cuts in and picks, against a later wave", async (t) => {
  const { page, folder } = await openWorkbench(t, "sample");
  const write = (name, rows) => fs.writeFileSync(path.join(folder, name), JSON.stringify(rows));
  const pick = { kind: "choose", from: "all_units", count: 1, effects: "physical_hit" };
  write("skills.more.json", [
    { id: "jab", name: "Jab", out_of_turn: true, power: "10%", effects: "physical_hit" },
    { id: "single_out", name: "Single Out", aim: "none", power: "100%", effects: [pick] },
  ]);
  write("units.more.json", [{ ...lancer().units[0], skills: "strike, jab, single_out" }]);
  await page.getByRole("heading", { name: "Lancer" }).waitFor();
  await buttonOf(page, "Try it in battle").click();
  await control(page, "Stage").selectOption("bridge");
  await buttonOf(page, "Only wave 2").click();
  await settled(page);

  await buttonOf(page, "I play").click();
  await buttonOf(page, "Cut in: Jab").click();
  await page.locator(".unit.foe").click();
  await page.getByText("Lancer will cut in").waitFor();
  await page.locator(".skill", { hasText: "Single Out" }).click();
  await page.locator(".candidate", { hasText: "Troll" }).click();
  await buttonOf(page, "Confirm").click();
  await settled(page);
  assert.match(
    await page.locator("#log").textContent(),
    /^Round 1Lancer uses Single Out\.Troll takes \d+\.Lancer uses Jab on Troll/,
  );
  assert.equal(await page.locator("#battle .complaint").count(), 0);
});

test("a sweep is chosen from a list and closes in on an even fight, through saves and a reload", async (t) => {
  const { page, save } = await openWorkbench(t, "sample");
  save(lancer());
  await page.locator(".row", { hasText: "Lancernew" }).waitFor();
  await page.getByRole("heading", { name: "Lancer" }).waitFor();
  await buttonOf(page, "Try it in battle").click();
  await control(page, "Stage").selectOption("duel");
  await control(page, "Enemies 1").selectOption("pyromancer");

  // The tables before the save have no lancer, but those before the next one do.
  await goTo(page, "Balance");
  await buttonOf(page, "Since the last save").click();
  await control(page, "Battles each").fill("10");
  await control(page, "Battles each").press("Enter");
  await page.locator(".study .complaint", { hasText: "lancer" }).waitFor();
  save(lancer({ power: "200%" }));
  await control(page, "Win rate now").waitFor();
  assert.match(
    await control(page, "Changes").textContent(),
    /skills![A-Z]+\d+impalepower 180% → 200%/,
  );

  await buttonOf(page, "Sweep a cell").click();
  await control(page, "Choose a cell").selectOption("skills:impale:power");
  await type(page, "Values", "100%; 300%");
  await page.reload();
  await buttonOf(page, "Run").click();
  await page.getByText("The win rate crosses 50% between 100% and 300%.").waitFor();
  await buttonOf(page, "Look closer").click();
  await page.getByText(/50% between (100% and 150%|150% and 200%)/).waitFor();
  assert.equal(await control(page, "Values").inputValue(), "100%; 150%; 200%; 250%; 300%");

  await buttonOf(page, "Since the last save").click();
  await buttonOf(page, "Sweep a cell").click();
  await page.locator(".plot").waitFor();
});
