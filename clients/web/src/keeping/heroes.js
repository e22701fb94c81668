// The player's heroes and pets, and those that they can unlock, as tiles to choose among.

import { figure } from "../../shared/art/figures.js";
import { valueChips } from "../../shared/battle/inspection.js";
import { catalog } from "../../shared/catalog.js";
import { classNames, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { onExit } from "../session.js";
import { bag } from "./bag.js";
import { ownedUnits } from "./collection.js";
import { Pager } from "./pager.js";
import { placesOf, unitPanel } from "./unit.js";
import { variableName } from "./words.js";

/** @import { Build, Profile, UnitRow } from "../../shared/sdk/types/protocol.js" */

/** @typedef {{id: string, row: UnitRow, build?: Build}} Entry Without a build, it is locked. */

/** On a tile, to tell two of a kind apart. */
const ROLLS_SHOWN = 2;

const pager = new Pager("units", 24);

/** @type {Entry | undefined} */
let selected;
let sought = "";

export function startHeroes() {
  onExit(() => {
    selected = undefined;
    sought = "";
    pager.page = 0;
  });
}

/** @returns {Entry[]} Heroes and then pets, by kind, and the highest level of a kind first. */
function allEntries() {
  /** @type {Map<string, Build[]>} */
  const owned = new Map();
  for (const build of ownedUnits().sort((one, other) => (other.level ?? 0) - (one.level ?? 0))) {
    owned
      .set(build.unit, owned.get(build.unit) ?? [])
      .get(build.unit)
      ?.push(build);
  }
  return [...(catalog.units ?? [])]
    .sort((one, other) => one.kind.localeCompare(other.kind))
    .flatMap((row) => {
      const locked = row.unlock_cost ? [{ id: `locked ${row.id}`, row }] : [];
      return owned.get(row.id)?.map((build) => ({ id: build.id, row, build })) ?? locked;
    });
}

/** @param {Profile} profile */
function lineupHeading({ lineup }) {
  const [heroes, pets] = [placesOf(lineup, "hero"), placesOf(lineup, "pet")].map(
    ({ taken, room }) => `${taken.length}/${room}`,
  );
  return html("h2", {}, `Line-up · heroes ${heroes} · pets ${pets}`);
}

function searchBox() {
  const oninput = (/** @type {Event} */ { target }) => {
    sought = /** @type {HTMLInputElement} */ (target).value;
    pager.page = 0;
    redraw();
  };
  const label = { placeholder: "Find by name or kind", "aria-label": "Find a unit" };
  return html("input", { key: "search", type: "search", value: sought, oninput, ...label });
}

/**
 * Of a collection that takes several pages: those that are sought, with the line-up first.
 * @param {Entry[]} entries
 * @param {string[]} lineup
 */
function narrowed(entries, lineup) {
  const words = sought.trim().toLowerCase();
  return entries
    .filter(({ row, build }) => `${build?.name ?? ""} ${row.name}`.toLowerCase().includes(words))
    .sort((one, other) => Number(lineup.includes(other.id)) - Number(lineup.includes(one.id)));
}

/**
 * @param {Entry} entry
 * @param {boolean} fielded
 * @param {boolean} isShown
 * @param {boolean} isLong Whether the tiles may fill the window, and hide the chosen one's panel.
 */
function tile(entry, fielded, isShown, isLong) {
  const { row, build } = entry;
  const onclick = () => {
    selected = entry;
    if (isLong) {
      document.querySelector("main .hero")?.scrollIntoView({ block: "nearest" });
    }
    redraw();
  };
  const [id, variable] = Object.entries(build?.variables ?? {}).find(([, it]) => it.value) ?? [];
  return html(
    "button.tile",
    {
      key: build?.id ?? row.id,
      onclick,
      "aria-pressed": isShown,
      class: classNames({ locked: !build, fielded }),
    },
    build?.level !== undefined && html("span.chip.level", { key: "level" }, `Lv ${build.level}`),
    figure(row.id),
    html("b", {}, html("bdi", {}, build?.name ?? row.name)),
    html("small", {}, fielded ? "In the line-up" : build ? "Resting" : "Locked"),
    build?.stats &&
      html("span.rolled", { key: "rolled" }, valueChips(build.stats).slice(0, ROLLS_SHOWN)),
    id && html("small.kept", {}, `${variableName(id)} ${variable?.value}`),
  );
}

/** @param {Profile} profile */
export function heroesSection(profile) {
  const { lineup } = profile;
  const entries = allEntries();
  const isLong = entries.length > pager.size;
  const [listed, pages] = pager.cut(isLong ? narrowed(entries, lineup) : entries);

  // One that has been unlocked or released gives way to another of its kind.
  const shown =
    entries.find(({ id }) => id === selected?.id) ??
    entries.find(({ row }) => row.id === selected?.row.id) ??
    entries.find(({ id }) => id === lineup[0]) ??
    entries[0];
  const tiles = listed.map((entry) =>
    tile(entry, lineup.includes(entry.id), entry === shown, isLong),
  );
  return [
    lineupHeading(profile),
    isLong && searchBox(),
    pages,
    html("div.tiles", { key: "tiles", "data-local": true }, tiles),
    shown && unitPanel(profile, shown.row, shown.build),
    bag(profile),
  ];
}
