// The Tables tab: what the game has, what the last save changed, and one row as a tree.

import { portrait } from "../shared/art/figures.js";
import { icon, skillIcon } from "../shared/art/icons.js";
import { catalog, nameOf } from "../shared/catalog.js";
import { classNames, html } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { store, storedJson } from "../shared/storage.js";
import { isSweepable, sweepCell } from "./balance/studies.js";
import { changeList } from "./changes.js";
import { action, complaint, field, number, pressable, select } from "./controls.js";
import { placeWords } from "./folder.js";
import { Answer, byName, now, unitGroups } from "./game.js";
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
const STORED_AS = "turnstone.workbench.row";
/** A number that stands alone, and is no part of a name such as `wave_2`. */
const FIGURE = /((?<![\w.])[+-]?\d+(?:\.\d+)?%?)/;

/** @type {Answer<{unit?: string, users?: string[], lines: Line[]}>} */
const tree = new Answer("tree");

/** @type {Chosen | undefined} */
let chosen = storedJson("sessionStorage", STORED_AS) ?? undefined;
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
  store("sessionStorage", STORED_AS, JSON.stringify(row ?? null));
}

/** @returns {{title: string, table: Table, rows: {id: string, name: string}[]}[]} */
function groups() {
  const statuses = [...(catalog.statuses ?? []), ...(now.game?.hidden_statuses ?? [])];
  return [
    ...unitGroups().map((group) => ({ ...group, table: /** @type {const} */ ("units") })),
    { title: "Skills", table: "skills", rows: byName(catalog.skills) },
    { title: "Statuses", table: "statuses", rows: byName(statuses) },
    { title: "Stages", table: "stages", rows: byName(catalog.stages) },
  ];
}

/**
 * @param {string} [table]
 * @param {string} [id]
 */
function changeOf(table, id) {
  return now.game?.changes?.find((change) => change.table === table && change.id === id);
}

/**
 * @param {string} table
 * @param {string} id
 * @returns What the last save did to the row, in a word, if anything.
 */
function markOf(table, id) {
  const change = changeOf(table, id);
  if (change !== undefined) {
    return change.before ? "changed" : "new";
  }
  return table === "units" && now.game?.touched?.includes(id) ? "changed" : undefined;
}

/** After a save, it turns to the unit that changed, unless what is shown has changed too. */
function followChanges() {
  const rows = groups().flatMap((group) =>
    group.rows.map(({ id }) => ({ table: group.table, id })),
  );
  const isShownChanged = tree.value?.lines.some(({ table, id }) => changeOf(table, id));
  const isReloaded = seenGame === undefined && chosen !== undefined;
  if (seenGame !== now.game && !isShownChanged && !isReloaded) {
    choose(rows.find(({ table, id }) => markOf(table, id)) ?? chosen);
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
  const lists = groups().flatMap(({ title, table, rows }) => {
    const found = rows.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search));
    const entries = found.map(({ id, name }) =>
      pressable(
        ".row",
        () => choose({ table, id }),
        { key: id, "aria-pressed": table === chosen?.table && id === chosen.id },
        pictureOf(table, id),
        html("span", {}, name),
        html("span.changed-mark", {}, markOf(table, id)),
      ),
    );
    return found.length > 0 ? html("section", { key: title }, html("h2", {}, title), entries) : [];
  });
  const finding = {
    type: "search",
    placeholder: "Find",
    "aria-label": "Find",
    "data-value": search,
  };
  return html(
    "nav.rows",
    { key: "rows" },
    html("input", { ...finding, oninput }),
    lists.length > 0 ? lists : html("p.empty", {}, "Nothing has that name."),
  );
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
  return html(
    "tr",
    {},
    html("td", {}, cell && html("code.place", {}, cell)),
    html("th", {}, column),
    html("td", {}, html("code", {}, text)),
    html(
      "td",
      {},
      isSweepable(column, text) && action("Sweep", sweep, { "aria-label": `Sweep ${column}` }),
    ),
  );
}

/**
 * A line's text, in which the eye can find the row's name and the numbers.
 * @param {Line} line
 */
function emphasised({ text, cells = [] }) {
  const name = cells.find(({ column }) => column === "name")?.text ?? "";
  const copies = /^\d+ × /.exec(text)?.[0] ?? "";
  const lead = text.startsWith(copies + name) ? copies + name : "";
  const parts = text.slice(lead.length).split(FIGURE);
  return [
    lead && html("b", {}, lead),
    ...parts.map((part, at) => (at % 2 === 1 ? html("em", {}, part) : part)),
  ];
}

/**
 * @param {Line} line
 * @param {number} at
 * @param {Line} [above] The nearest row that leads to it.
 */
function node(line, at, above) {
  const { table, id = "", text, cells = [] } = line;
  if (table === undefined) {
    return html("p.link", {}, text);
  }

  const roles = ROLES.map(
    (role) =>
      line[role] &&
      html(
        line[role] === above?.[role] ? "span.inherited" : "span",
        {},
        html("code", {}, role),
        ` ${line[role]}`,
      ),
  );
  const place = placeWords(line, cells.find(({ column }) => column === "id")?.cell);
  return html(
    `div.node.of-${table}`,
    { class: classNames({ changed: changeOf(table, id) }) },
    pressable(
      "",
      () => (opened = opened === at ? undefined : at),
      { "aria-expanded": opened === at, title: "Show its cells" },
      pictureOf(table, id),
      html("span.words", {}, emphasised(line), html("small.roles", {}, roles)),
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
 * @param {Line} [above]
 * @returns {Node}
 */
function branches(lines, start, above) {
  const { depth } = lines[start];
  const items = [];
  for (let at = start; lines[at]?.depth >= depth; at++) {
    if (lines[at].depth === depth) {
      const below =
        lines[at + 1]?.depth > depth &&
        branches(lines, at + 1, lines[at].table ? lines[at] : above);
      items.push(html("li", {}, node(lines[at], at, above), below));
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
        select("As used by", byName(casters), unit, (user) => choose({ table, id, unit: user })),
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
