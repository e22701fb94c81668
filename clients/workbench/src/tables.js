// The Tables tab: what the game has, what the last save changed, and one row as a tree.

import { portrait } from "../shared/art/figures.js";
import { icon, skillIcon } from "../shared/art/icons.js";
import { catalog, nameOf } from "../shared/catalog.js";
import { classNames, html } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { sweepCell } from "./balance/studies.js";
import { changeList } from "./changes.js";
import { action, complaint, field, number, pressable, select } from "./controls.js";
import { placeWords } from "./folder.js";
import { Answer, now } from "./game.js";
import { tryStage, tryUnit } from "./setup.js";
import { openTab } from "./tabs.js";

/** @import { Cell, Game, Written } from "./game.js" */

/**
 * @typedef {"units" | "skills" | "statuses" | "stages"} Table
 * @typedef {{table: Table, id: string, unit?: string}} Chosen
 * @typedef {Written & {depth: number, text: string, table?: string, id?: string,
 *   owner?: string, source?: string, target?: string}} Line
 */

const ROLES = /** @type {const} */ (["owner", "source", "target"]);

/** @type {Answer<{unit?: string, users?: string[], lines: Line[]}>} */
const tree = new Answer("tree");

/** @type {Chosen | undefined} */
let chosen;
const levels = { level: 1, skill_level: 1 };
let search = "";
/** @type {number | undefined} The line whose cells are shown. */
let opened;
/** @type {Game | undefined} */
let seenGame;

/** @param {Chosen | undefined} row */
function choose(row) {
  chosen = row;
  opened = undefined;
}

/** @returns {[string, Table, {id: string, name: string}[]][]} */
function groups() {
  const { units = [], skills = [], statuses = [], stages = [] } = catalog;
  return [
    ["Heroes", "units", units.filter(({ kind }) => kind === "hero")],
    ["Other units", "units", units.filter(({ kind }) => kind !== "hero")],
    ["Skills", "skills", skills],
    ["Statuses", "statuses", statuses],
    ["Stages", "stages", stages],
  ];
}

/**
 * @param {string} [table]
 * @param {string} [id]
 */
function isChanged(table, id) {
  return now.game?.changes?.some((change) => change.table === table && change.id === id) ?? false;
}

/**
 * @param {string} table
 * @param {string} id
 */
function isTouched(table, id) {
  return isChanged(table, id) || (table === "units" && !!now.game?.touched?.includes(id));
}

/** After a save, it turns to the unit that changed, unless what is shown has changed too. */
function followChanges() {
  const rows = groups().flatMap(([, table, found]) => found.map(({ id }) => ({ table, id })));
  const isShownChanged = tree.value?.lines.some(({ table, id }) => isChanged(table, id));
  if (seenGame !== now.game && !isShownChanged) {
    choose(rows.find(({ table, id }) => isTouched(table, id)) ?? chosen);
  }
  if (!rows.some(({ table, id }) => table === chosen?.table && id === chosen.id)) {
    choose(rows[0]);
  }
  seenGame = now.game;
}

/**
 * @param {string} table
 * @param {string} id
 */
function pictureOf(table, id) {
  if (table === "units") {
    return portrait(id);
  }
  return table === "skills" ? skillIcon(id) : table === "statuses" && icon(id);
}

export function rowList() {
  followChanges();
  const oninput = (/** @type {Event} */ { target }) => {
    search = /** @type {HTMLInputElement} */ (target).value.toLowerCase();
    redraw();
  };
  const lists = groups().map(([title, table, rows]) => {
    const found = rows.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search));
    const entries = found.map(({ id, name }) =>
      pressable(
        ".row",
        () => choose({ table, id }),
        { key: id, "aria-pressed": table === chosen?.table && id === chosen.id },
        pictureOf(table, id),
        html("span", {}, name),
        isTouched(table, id) && html("span.changed-mark", {}, "changed"),
      ),
    );
    return found.length > 0 && html("section", { key: title }, html("h2", {}, title), entries);
  });
  const finding = {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find",
    "data-value": search,
  };
  return html("nav.rows", { key: "rows" }, html("input", { ...finding, oninput }), lists);
}

/**
 * @param {Line} line
 * @param {Cell} cell
 */
function cellRow(line, { column, cell, text }) {
  const sweep = () => {
    sweepCell(`${line.table}:${line.id}:${column}`, text);
    openTab("balance");
  };
  const isNumeric = /(^|[^\w.])\d/.test(text) && !/^(id|name|description|note)\b/.test(column);
  return html(
    "tr",
    {},
    html("td", {}, cell && html("code.place", {}, cell)),
    html("th", {}, column),
    html("td", {}, html("code", {}, text)),
    html("td", {}, isNumeric && action("Sweep", sweep, { "aria-label": `Sweep ${column}` })),
  );
}

/**
 * @param {Line} line
 * @param {number} at
 */
function node(line, at) {
  const { table, id = "", text, cells = [] } = line;
  if (table === undefined) {
    return html("p.link", {}, text);
  }

  const roles = ROLES.map(
    (role) => line[role] && html("span", {}, html("code", {}, role), ` ${line[role]}`),
  );
  const place = placeWords(line, cells.find(({ column }) => column === "id")?.cell);
  return html(
    `div.node.of-${table}`,
    { class: classNames({ changed: isChanged(table, id) }) },
    pressable(
      "",
      () => (opened = opened === at ? undefined : at),
      { "aria-expanded": opened === at },
      pictureOf(table, id),
      html("span.words", {}, text, html("small.roles", {}, roles)),
      html(
        "span.origin",
        { title: line.file },
        html("code.place", {}, place || "built in"),
        html("small", {}, id),
      ),
    ),
    opened === at &&
      html(
        "table.cells",
        {},
        cells.map((cell) => cellRow(line, cell)),
      ),
  );
}

/**
 * The lines from one on that are of its depth, each with those below it.
 * @param {Line[]} lines
 * @param {number} start
 * @returns {Node}
 */
function branches(lines, start) {
  const { depth } = lines[start];
  const items = [];
  for (let at = start; lines[at]?.depth >= depth; at++) {
    if (lines[at].depth === depth) {
      const below = lines[at + 1]?.depth > depth && branches(lines, at + 1);
      items.push(html("li", {}, node(lines[at], at), below));
    }
  }
  return html("ul", {}, items);
}

/** @param {Chosen} row */
function treeHeading({ table, id }) {
  const { unit, users = [] } = tree.value ?? {};
  const casters =
    users.length > 0
      ? users.map((user) => ({ id: user, name: nameOf("units", user) }))
      : catalog.units;
  const fight = () => {
    (table === "units" ? tryUnit : tryStage)(id, levels.level);
    openTab("battle");
  };
  return html(
    "div.toolbar",
    {},
    html("h3", {}, nameOf(table, id)),
    unit &&
      field(
        "As used by",
        select("As used by", casters ?? [], unit, (user) => (chosen = { table, id, unit: user })),
      ),
    field(
      "Level",
      number("Level", levels.level, (level) => (levels.level = level)),
    ),
    field(
      "Skill level",
      number("Skill level", levels.skill_level, (level) => (levels.skill_level = level)),
    ),
    (table === "units" || table === "stages") &&
      action("Try it in battle", fight, { class: "primary" }),
  );
}

export function tablesPage() {
  if (chosen === undefined) {
    return html("p.empty", {}, "The tables have no unit, skill, status or stage yet.");
  }
  const { lines = [] } = tree.to({ ...chosen, ...levels }) ?? {};
  return [
    changeList(),
    html(
      "section.panel.tree",
      { key: "tree", "aria-label": "Tree", "aria-busy": !tree.isFresh },
      treeHeading(chosen),
      complaint(tree.error),
      lines.length > 0 && branches(lines, 0),
    ),
  ];
}
