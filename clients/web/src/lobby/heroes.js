// The player's heroes and pets: unlocking, the line-up, skills and gear.

import { figure } from "../../shared/art/figures.js";
import { skillIcon } from "../../shared/art/icons.js";
import { assetWords, catalog, nameOf, rowOf } from "../../shared/catalog.js";
import { choose } from "../../shared/confirm.js";
import { button, classNames, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { ask, isOffered, onExit, session } from "../session.js";

/** @import { Assets, Build, Profile, Row, UnitRow } from "../../shared/sdk/types/protocol.js" */

/** @type {string | undefined} */
let selected;

export function startHeroes() {
  onExit(() => (selected = undefined));
}

/**
 * @param {Profile} profile
 * @param {string} verb
 * @param {string} goods An id, by which the focus finds the button again at its next price.
 * @param {Assets} price
 * @param {(content: string) => unknown} buy Given the tables that the price is from.
 */
function buyButton(profile, verb, goods, price, buy) {
  const owned = (/** @type {string} */ id) =>
    profile.items.find(({ item }) => item === id)?.count ?? 0;
  const affordable =
    profile.gold >= price.gold && price.items.every(({ item, count }) => owned(item) >= count);
  const label = [verb, ...assetWords(price)].join(" · ");
  const { content } = session;
  return button(label, () => buy(content), {
    id: `${verb}-${goods}`,
    class: "small primary",
    "data-unavailable": !affordable || !isOffered("purchases"),
  });
}

/**
 * Those of a kind in the line-up, and how many it has room for.
 * @param {string[]} lineup
 * @param {UnitRow["kind"]} kind
 */
function placesOf(lineup, kind) {
  const { max_heroes = 1, max_pets = 1 } = catalog.game?.[0] ?? {};
  const taken = lineup.filter((id) => rowOf("units", id)?.kind === kind);
  return { taken, room: kind === "hero" ? max_heroes : max_pets };
}

/**
 * Puts the unit in the line-up. If that is full, the player says who makes room.
 * @param {string[]} lineup
 * @param {UnitRow} unit
 */
async function field(lineup, unit) {
  const { taken, room } = placesOf(lineup, unit.kind);
  if (taken.length < room) {
    return ask("lineup_set", { units: [...lineup, unit.id] });
  }

  const benched = await choose(
    `The line-up is full. Who makes room for ${unit.name}?`,
    taken.map((id) => ({ label: nameOf("units", id), id })),
  );
  return (
    benched && ask("lineup_set", { units: lineup.map((id) => (id === benched.id ? unit.id : id)) })
  );
}

/**
 * @param {Profile} profile
 * @param {UnitRow} unit
 * @param {Build | undefined} build
 */
function mainAction(profile, unit, build) {
  const { lineup } = profile;
  if (build === undefined) {
    const unlock = (/** @type {string} */ content) =>
      ask("unit_unlock", { unit: unit.id, content });
    return unit.unlock_cost && buyButton(profile, "Unlock", unit.id, unit.unlock_cost, unlock);
  }
  if (!lineup.includes(unit.id)) {
    return button("Put in the line-up", () => field(lineup, unit), { class: "small primary" });
  }
  if (unit.kind === "hero" && placesOf(lineup, "hero").taken.length === 1) {
    return html("span.chip", {}, "Your only hero in the line-up");
  }

  const bench = () => ask("lineup_set", { units: lineup.filter((id) => id !== unit.id) });
  return button("Take out of the line-up", bench, { class: "small" });
}

/** @param {Profile} profile */
function lineupHeading({ lineup }) {
  const [heroes, pets] = [placesOf(lineup, "hero"), placesOf(lineup, "pet")].map(
    ({ taken, room }) => `${taken.length}/${room}`,
  );
  return html("h2", {}, `Line-up · heroes ${heroes} · pets ${pets}`);
}

/**
 * @param {Profile} profile
 * @param {Build | undefined} build
 * @param {string} skill
 */
function skillRow(profile, build, skill) {
  const row = rowOf("skills", skill);
  const level = build?.skills?.[skill] ?? 1;
  const price = row?.upgrade_costs[level - 1];
  const nextText = row?.descriptions?.[level];
  const levels = row && row.max_level > 1 && html("span.chip", {}, `${level}/${row.max_level}`);

  return html(
    "li.line",
    { key: skill, tabindex: -1 },
    skillIcon(skill),
    html(
      "div.who",
      {},
      html("b", {}, nameOf("skills", skill), " ", levels),
      html("small", {}, row?.descriptions?.[level - 1] ?? row?.description),
      build && nextText && html("small.next", {}, `Next level: ${nextText}`),
    ),
    build &&
      price &&
      buyButton(profile, "Upgrade", skill, price, (content) =>
        ask("skill_upgrade", { unit: build.unit, skill, content }),
      ),
  );
}

/**
 * @param {Profile} profile
 * @param {Build} build
 * @param {Row} slot
 */
function gearRow(profile, { unit, gear = {} }, slot) {
  const worn = rowOf("items", gear[slot.id]);
  const spare = profile.items.filter(({ item }) => rowOf("items", item)?.gear_slot === slot.id);

  return html(
    "li.line",
    { key: slot.id },
    html(
      "div.who",
      {},
      html("b", {}, `${slot.name}: ${worn?.name ?? "nothing"}`),
      html("small", {}, worn?.description),
    ),
    spare.map(({ item }) =>
      button(`Wear ${nameOf("items", item)}`, () => ask("gear_equip", { unit, item }), {
        class: "small",
        title: rowOf("items", item)?.description,
      }),
    ),
    worn &&
      button("Take off", () => ask("gear_equip", { unit, slot: slot.id }), { class: "small" }),
  );
}

/**
 * @param {Profile} profile
 * @param {UnitRow} unit
 */
function details(profile, unit) {
  const build = profile.units.find((owned) => owned.unit === unit.id);
  const slots = build
    ? (catalog.gear_slots ?? []).map((slot) => gearRow(profile, build, slot))
    : [];

  return html(
    "section.panel.hero",
    { key: unit.id, tabindex: -1, "aria-label": unit.name },
    html(
      "div.summary",
      {},
      figure(unit.id),
      html("h3", {}, unit.name),
      html("p", {}, unit.description),
      mainAction(profile, unit, build),
    ),
    html(
      "div",
      {},
      html("h2", {}, "Skills"),
      html(
        "ul",
        {},
        [...new Set([...(unit.skills ?? []), ...(unit.deck ?? [])])].map((skill) =>
          skillRow(profile, build, skill),
        ),
      ),
      slots.length > 0 && [html("h2", {}, "Gear"), html("ul", {}, slots)],
    ),
  );
}

/** @param {Profile} profile */
function bag({ items }) {
  const chips = items.map(({ item, count }) =>
    html(
      "span.chip",
      { title: rowOf("items", item)?.description },
      `${count} × ${nameOf("items", item)}`,
    ),
  );
  const contents =
    chips.length > 0 ? html("div.actions", {}, chips) : html("p.empty", {}, "Empty.");
  return html("section.panel", { key: "bag" }, html("h2", {}, "Bag"), contents);
}

/** @param {Profile} profile */
export function heroesSection(profile) {
  const owns = (/** @type {UnitRow} */ { id }) => profile.units.some(({ unit }) => unit === id);
  const units = (catalog.units ?? [])
    .filter((unit) => owns(unit) || unit.unlock_cost !== undefined)
    .sort((one, other) => one.kind.localeCompare(other.kind));
  const shown = units.find(({ id }) => id === (selected ?? profile.lineup[0])) ?? units[0];

  const tiles = units.map((unit) => {
    const fielded = profile.lineup.includes(unit.id);
    const onclick = () => {
      selected = unit.id;
      redraw();
    };
    return html(
      "button.tile",
      {
        key: unit.id,
        onclick,
        "aria-pressed": unit === shown,
        class: classNames({ locked: !owns(unit), fielded }),
      },
      figure(unit.id),
      html("b", {}, unit.name),
      html("small", {}, fielded ? "In the line-up" : owns(unit) ? "Resting" : "Locked"),
    );
  });
  return [
    lineupHeading(profile),
    html("div.tiles", { key: "tiles", "data-local": true }, tiles),
    shown && details(profile, shown),
    bag(profile),
  ];
}
