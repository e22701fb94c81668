// Who fights, and where: one setup, which the Battle and Balance tabs share, and its form.

import { portrait } from "../shared/art/figures.js";
import { catalog, nameOf, rowOf } from "../shared/catalog.js";
import { html } from "../shared/dom.js";
import { store, storedJson } from "../shared/storage.js";
import { action, complaint, field, number, pressable, select, text } from "./controls.js";
import { Answer, now, unitGroups } from "./game.js";

/** @import { Build } from "./game.js" */

/**
 * @typedef {{id: string, side?: number, level?: number, units: Build[]}} Seat
 * @typedef {{stage: string, seed?: number, seats: Seat[], enemies?: Build[]}} Setup
 */

const SEED_MAX = 1e9;
const STORED_AS = "turnstone.workbench.setup";

/** @type {Setup | undefined} */
let setup;
/** @type {Build | "json" | undefined} What is shown in full. */
let opened;
/** @type {{text: string, error: string} | undefined} JSON that was typed, and is no setup. */
let draft;

/** @type {Answer<{waves: Build[][]}>} */
const stageWaves = new Answer("waves");

/** @param {any} value */
function isSetup(value) {
  const isLineup = (/** @type {any} */ units) =>
    Array.isArray(units) && units.every((build) => typeof build?.unit === "string");
  return (
    typeof value?.stage === "string" &&
    Array.isArray(value.seats) &&
    value.seats.length > 0 &&
    value.seats.every(
      (/** @type {any} */ seat) => typeof seat?.id === "string" && isLineup(seat.units),
    ) &&
    isLineup(value.enemies ?? [])
  );
}

function stages() {
  return [...(catalog.stages ?? [])].sort((one, other) => one.order - other.order);
}

/** @returns {Setup} */
export function currentSetup() {
  const stored = setup ? undefined : storedJson("localStorage", STORED_AS);
  if (stored?.folder === now.folder?.folder && isSetup(stored?.setup)) {
    setup = stored.setup;
  }
  if (setup === undefined || (stages().length > 0 && setup.stage === "")) {
    const units = (now.game?.starters ?? []).map(({ unit }) => ({ unit }));
    setup = { stage: "", seed: 1, seats: [{ id: "allies", units }] };
    setStage(setup, stages()[0]?.id ?? "");
  }
  return setup;
}

/** @param {Setup} fight */
function enemySeat(fight) {
  return fight.seats.find(({ side }) => side === 1);
}

/**
 * The stage's waves, as the first player meets them. There are none until the program has answered.
 * @param {Setup} fight
 */
function wavesOf({ stage, seats }) {
  const answer = stageWaves.to({ stage, level: seats[0].level ?? 1 });
  return stageWaves.isFresh ? (answer?.waves ?? []) : [];
}

/** Gives the second side a player, in place of monsters that choose for themselves. */
export function seatEnemies(fight = currentSetup()) {
  if (enemySeat(fight) === undefined) {
    const units = fight.enemies ?? wavesOf(fight)[0] ?? fight.seats[0].units;
    fight.seats.push({ id: "enemies", side: 1, units: structuredClone(units) });
    delete fight.enemies;
  }
}

/** @param {Setup} fight */
function useWaves(fight) {
  fight.seats = fight.seats.filter(({ side }, at) => side !== 1 || at === 0);
  delete fight.enemies;
}

/**
 * @param {Setup} fight
 * @param {string} stage
 */
function setStage(fight, stage) {
  fight.stage = stage;
  (rowOf("stages", stage)?.versus ? seatEnemies : useWaves)(fight);
}

/**
 * The player's level is the one that a stage's waves go by.
 * @param {Seat} seat
 * @param {number} level
 */
function setLevel(seat, level) {
  seat.level = level;
  seat.units.forEach((build) => delete build.level);
}

/**
 * @param {string} stage
 * @param {number} level
 */
export function tryStage(stage, level) {
  setLevel(currentSetup().seats[0], level);
  setStage(currentSetup(), stage);
}

/**
 * A hero or a pet fights alone for the first side, and any other unit against it.
 * @param {string} unit
 * @param {number} level
 */
export function tryUnit(unit, level) {
  const fight = currentSetup();
  const seat = ["hero", "pet"].includes(rowOf("units", unit)?.kind ?? "")
    ? fight.seats[0]
    : enemySeat(fight);
  if (seat) {
    Object.assign(seat, { level, units: [{ unit }] });
  } else {
    fight.enemies = [{ unit, level }];
  }
}

/** @param {Build} build */
function buildDetails(build) {
  const { skills = [], deck = [] } = rowOf("units", build.unit) ?? {};
  const levels = [...new Set([...skills, ...deck])].flatMap((id) => {
    const max = rowOf("skills", id)?.max_level ?? 1;
    const name = `${nameOf("skills", id)} level`;
    const change = (/** @type {number} */ level) =>
      (build.skills = { ...build.skills, [id]: level });
    return max > 1 ? field(name, number(name, build.skills?.[id] ?? 1, change, { max })) : [];
  });

  const items = catalog.items ?? [];
  const gear = [...new Set(items.flatMap(({ gear_slot: slot }) => slot ?? []))].map((slot) => {
    const options = [{ id: "", name: "None" }, ...items.filter((item) => item.gear_slot === slot)];
    const change = (/** @type {string} */ item) => {
      const worn = Object.entries({ ...build.gear, [slot]: item });
      build.gear = Object.fromEntries(worn.filter(([, id]) => id !== ""));
    };
    return field(slot, select(slot, options, build.gear?.[slot] ?? "", change));
  });

  const stats = Object.entries(build.stats ?? {}).map((entry) => entry.join(": "));
  const setStats = (/** @type {string} */ typed) => {
    const pairs = [...typed.matchAll(/([^\s,:=]+)\s*[:=]\s*(-?[\d.]+)(%?)/g)];
    build.stats = Object.fromEntries(
      pairs.map(([, stat, value, share]) => [stat, Number(value) / (share ? 100 : 1)]),
    );
  };
  const own = text("Own stats", stats.join(", "), setStats, { placeholder: "atk: 50, speed: 120" });
  return html("div.details", {}, levels, gear, field("Own stats", own));
}

/**
 * @param {string} title
 * @param {Build[]} units
 * @param {Seat} [seat] Monsters have none.
 */
function lineup(title, units, seat) {
  const level = seat?.level ?? 1;
  const options = unitGroups();
  const rows = units.map((build, at) => {
    const name = `${title} ${at + 1}`;
    const toggle = () => (opened = opened === build ? undefined : build);
    return html(
      "li",
      {},
      pressable(
        "",
        toggle,
        {
          title: "Skills, gear and stats",
          "aria-label": `${name}: more`,
          "aria-expanded": opened === build,
        },
        portrait(build.unit),
      ),
      select(name, options, build.unit, (unit) => (units[at] = { unit, level: build.level })),
      number(`${name}: level`, build.level ?? level, (value) => (build.level = value)),
      pressable(".remove", () => units.splice(at, 1), { "aria-label": `Remove ${name}` }, "×"),
      opened === build && buildDetails(build),
    );
  });
  const add = (/** @type {string} */ unit) => units.push({ unit, level: units.at(-1)?.level });
  return html(
    "section.lineup",
    { key: title },
    html(
      "div.heading",
      {},
      html("h2", {}, title),
      html("small", {}, "Level"),
      seat && number(`${title}: level`, level, (value) => setLevel(seat, value)),
    ),
    html("ul", {}, rows),
    select(`Add to ${title}`, [{ id: "", name: "+ Add a unit" }, ...options], "", add),
  );
}

/** @param {Setup} fight */
function enemyPart(fight) {
  const hasOwn = fight.enemies !== undefined || enemySeat(fight) !== undefined;
  if (hasOwn) {
    return [
      fight.enemies && lineup("Enemies", fight.enemies),
      !rowOf("stages", fight.stage)?.versus &&
        action("Use the stage’s waves", () => useWaves(fight)),
    ];
  }
  const waves = wavesOf(fight).map((wave, at) =>
    html(
      "div.actions",
      {},
      wave.map(({ unit, level }) =>
        html("span", { title: `${nameOf("units", unit)}, level ${level}` }, portrait(unit)),
      ),
      action(`Only wave ${at + 1}`, () => (fight.enemies = structuredClone(wave)), {
        title: "Fight this wave alone, to change it or to play it",
      }),
    ),
  );
  return html(
    "section.lineup",
    { key: "waves" },
    html("h2", {}, "Enemies"),
    html("p.empty", {}, "The stage’s own waves."),
    waves,
    action("Choose others", () => (fight.enemies = structuredClone(wavesOf(fight)[0] ?? []))),
  );
}

/** @param {string} typed */
function takeJson(typed) {
  try {
    const value = JSON.parse(typed);
    const error = "A setup has a stage, and seats that each have an id and units.";
    [setup, draft] = isSetup(value) ? [value, undefined] : [setup, { text: typed, error }];
  } catch (error) {
    draft = { text: typed, error: String(error) };
  }
}

export function setupForm() {
  const fight = currentSetup();
  store("localStorage", STORED_AS, JSON.stringify({ folder: now.folder?.folder, setup: fight }));
  const seats = fight.seats.map((seat) => {
    const place = fight.seats.filter(({ side }) => (side ?? 0) === (seat.side ?? 0)).indexOf(seat);
    const title = `${seat.side === 1 ? "Enemies" : "Allies"}${place > 0 ? ` (${seat.id})` : ""}`;
    return lineup(title, seat.units, seat);
  });
  const json = draft?.text ?? JSON.stringify(fight, null, 1);

  return html(
    "div.setup",
    { key: "setup" },
    html(
      "div.pair",
      {},
      field(
        "Stage",
        select("Stage", stages(), fight.stage, (stage) => setStage(fight, stage)),
      ),
      field(
        "Seed",
        number("Seed", fight.seed ?? 1, (seed) => (fight.seed = seed), { min: 0, max: SEED_MAX }),
      ),
    ),
    seats,
    enemyPart(fight),
    action("Edit as JSON", () => (opened = opened === "json" ? undefined : "json"), {
      class: "small quiet",
      "aria-expanded": opened === "json",
    }),
    opened === "json" && [text("Setup", json, takeJson, { rows: 14 }), complaint(draft?.error)],
  );
}
