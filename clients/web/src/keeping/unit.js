// One hero or pet: unlocking, its place in the line-up, its growth, skills and gear.

import { figure } from "../../shared/art/figures.js";
import { skillIcon } from "../../shared/art/icons.js";
import { valueChips } from "../../shared/battle/inspection.js";
import { assetWords, catalog, nameOf, rowOf } from "../../shared/catalog.js";
import { choose } from "../../shared/confirm.js";
import { button, html } from "../../shared/dom.js";
import { ask, askQuietly, isOffered, session } from "../session.js";
import { PIECES_A_PAGE, pieceLine, release } from "./bag.js";
import { isCollecting, learn, ownedUnit, ownedUnits, sparePieces } from "./collection.js";
import { unitOffers } from "./exchanges.js";
import { Pager } from "./pager.js";
import { reading } from "./reading.js";
import { variableChips } from "./variables.js";
import { titleOf } from "./words.js";

/** @import { Assets, Build, Profile, Row, UnitRow } from "../../shared/sdk/types/protocol.js" */

const NICKNAME_LENGTH_MAX = 24;

/** @type {Map<string, Pager>} By slot. */
const gearPagers = new Map();

const sheetOf = reading(async (unit) => {
  const sheet = await askQuietly("unit_get", { unit });
  learn(sheet ? [sheet.unit] : []);
  return sheet;
});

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
export function placesOf(lineup, kind) {
  const { max_heroes = 1, max_pets = 1 } = catalog.game?.[0] ?? {};
  const taken = lineup.filter((id) => rowOf("units", ownedUnit(id)?.unit ?? "")?.kind === kind);
  return { taken, room: kind === "hero" ? max_heroes : max_pets };
}

/** @param {string} id An owned unit's. */
function labelOf(id) {
  const unit = ownedUnit(id) ?? { id, unit: id };
  return titleOf(unit) + (unit.level === undefined ? "" : `, level ${unit.level}`);
}

/**
 * Puts the unit in the line-up. If that is full, the player says who makes room.
 * @param {string[]} lineup
 * @param {Build} unit
 * @param {UnitRow["kind"]} kind
 */
async function field(lineup, unit, kind) {
  const { taken, room } = placesOf(lineup, kind);
  if (taken.length < room) {
    return ask("lineup_set", { units: [...lineup, unit.id] });
  }

  const benched = await choose(
    `The line-up is full. Who makes room for ${titleOf(unit)}?`,
    taken.map((id) => ({ label: labelOf(id), id })),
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
  if (!lineup.includes(build.id)) {
    const put = () => field(lineup, build, unit.kind);
    return button("Put in the line-up", put, { class: "small primary" });
  }
  if (unit.kind === "hero" && placesOf(lineup, "hero").taken.length === 1) {
    return html("span.chip", {}, "Your only hero in the line-up");
  }

  const bench = () => ask("lineup_set", { units: lineup.filter((id) => id !== build.id) });
  return button("Take out of the line-up", bench, { class: "small" });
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
        ask("skill_upgrade", { unit: build.id, skill, content }),
      ),
  );
}

/**
 * @param {Profile} profile
 * @param {Build} build
 * @param {Row} slot
 */
function gearRows(profile, { id: unit, gear = {}, pieces = {} }, slot) {
  const worn = rowOf("items", gear[slot.id]);
  const spare = profile.items.filter(({ item }) => rowOf("items", item)?.gear_slot === slot.id);
  const pager = gearPagers.get(slot.id) ?? new Pager(slot.name, PIECES_A_PAGE);
  gearPagers.set(slot.id, pager);
  const [fitting, pages] = pager.cut(
    sparePieces().filter(({ item = "" }) => rowOf("items", item)?.gear_slot === slot.id),
  );
  const wear = (/** @type {string} */ item) =>
    button("Wear", () => ask("gear_equip", { unit, item }), { class: "small" });

  const row = html(
    "li.line",
    { key: `slot ${slot.id}` },
    html(
      "div.who",
      {},
      html("b", {}, `${slot.name}: ${worn?.name ?? "nothing"}`),
      html("small", {}, worn?.description),
      slot.id in pieces && html("div.actions", {}, valueChips(pieces[slot.id].stats ?? {})),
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
  return [
    row,
    ...fitting.map((piece) => pieceLine(piece, wear(piece.id))),
    pages && html("li", { key: `pages ${slot.id}` }, pages),
  ];
}

/** @param {Build} build */
function growth({ level, exp = 0, next_exp }) {
  const rest = next_exp === undefined ? `${exp} exp` : `${exp}/${next_exp} exp`;
  return (
    level !== undefined &&
    html(
      "div.growth",
      { key: "growth" },
      html("b", {}, `Level ${level}`),
      html("span.bar.exp", { vars: { share: next_exp ? exp / next_exp : 1 } }),
      html("small", {}, rest),
    )
  );
}

/** @param {Build} build */
function nicknameForm({ id: unit, name = "" }) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const typed = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("nickname");
    ask("unit_rename", { unit, name: String(typed).trim() || undefined });
  };
  const input = html("input", {
    name: "nickname",
    value: name,
    placeholder: "Nickname",
    "aria-label": "Nickname",
    maxlength: NICKNAME_LENGTH_MAX,
    autocomplete: "off",
  });
  const submit = html("button.button.small", {}, "Rename");
  return html("form.nickname", { key: "nickname", onsubmit }, input, submit);
}

/**
 * @param {Profile} profile
 * @param {Build} build
 */
function statsPart(profile, { id, stats: rolled = {}, variables }) {
  const all = Object.entries(sheetOf(profile, id)?.stats ?? {});
  const derived = Object.fromEntries(all.filter(([stat, value]) => value && !(stat in rolled)));
  const rolledChips = valueChips(rolled);
  return html(
    "div.stats",
    { key: "stats" },
    html("h2", {}, "Stats"),
    html("div.actions", {}, valueChips(derived), variableChips(variables)),
    rolledChips.length > 0 && [html("h2", {}, "Born with"), html("div.actions", {}, rolledChips)],
  );
}

/**
 * @param {Profile} profile
 * @param {UnitRow} unit
 * @param {Build | undefined} build Unless it is still locked.
 */
export function unitPanel(profile, unit, build) {
  const title = build ? titleOf(build) : unit.name;
  const individual = build && isCollecting() && build;
  const heroes = ownedUnits().filter((it) => rowOf("units", it.unit)?.kind === "hero");
  const isOnlyHero = unit.kind === "hero" && heroes.length === 1;
  const slots = build
    ? (catalog.gear_slots ?? []).flatMap((it) => gearRows(profile, build, it))
    : [];
  const skills = new Set([...(unit.skills ?? []), ...(unit.deck ?? []), ...(build?.learned ?? [])]);

  return html(
    "section.panel.hero",
    { key: build?.id ?? unit.id, tabindex: -1, "aria-label": title },
    html(
      "div.summary",
      {},
      figure(unit.id),
      html("h3", {}, html("bdi", {}, title)),
      html("p", {}, build?.name && `${unit.name}. `, unit.description),
      build && growth(build),
      mainAction(profile, unit, build),
      individual && isOffered("renaming") && nicknameForm(individual),
      individual &&
        !isOnlyHero &&
        button("Release", () => release(individual), { class: "small quiet" }),
    ),
    html(
      "div",
      {},
      build && (individual || build.variables) && statsPart(profile, build),
      html("h2", { key: "skills heading" }, "Skills"),
      html(
        "ul",
        { key: "skills" },
        [...skills].map((skill) => skillRow(profile, build, skill)),
      ),
      slots.length > 0 && [html("h2", {}, "Gear"), html("ul", { key: "gear" }, slots)],
      build && unitOffers(profile, build),
    ),
  );
}
