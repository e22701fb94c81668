// The tables as the program has them now, and answers that keep up with them.

import { catalog, setCatalog } from "../shared/catalog.js";
import { redraw } from "../shared/frames.js";
import { Refusal, call, messageOf } from "./api.js";

/** @import { Catalog } from "../shared/sdk/types/protocol.js" */

/**
 * @typedef {{file?: string, sheet?: string, row?: number}} Place
 * @typedef {Place & {severity: string, column?: string, cell?: string, message: string}} Problem
 * @typedef {{column: string, cell?: string, text: string}} Cell
 * @typedef {Place & {cells?: Cell[]}} Written A row as it was typed.
 * @typedef {{table: string, id: string, before?: Written, after?: Written}} Change
 */

/**
 * @typedef {object} Build A unit of a setup.
 * @property {string} unit
 * @property {number} [level]
 * @property {Record<string, number>} [skills]
 * @property {Record<string, string>} [gear]
 * @property {Record<string, number>} [stats]
 */

/**
 * @typedef {object} Folder
 * @property {number} serial
 * @property {number} good The serial of the tables in use, or 0 if none have compiled yet.
 * @property {string} folder
 * @property {number} errors
 * @property {number} warnings
 * @property {Problem[]} problems
 * @property {string[]} dropped
 */

/**
 * @typedef {object} Game
 * @property {Catalog} tables
 * @property {{id: string, name: string}[]} hidden_statuses Those that the catalog leaves out.
 * @property {Build[]} starters
 * @property {Change[]} [changes] Since the save before, if there has been one.
 * @property {string[]} [touched] The units that those bear on.
 */

const POLL_MS = 100;

export const now = {
  /** @type {Folder | undefined} */
  folder: undefined,
  /** @type {Game | undefined} */
  game: undefined,
  /** @type {Date | undefined} When the page last learned of a save or a drop. */
  savedAt: undefined,
  /** @type {Refusal | undefined} Why the program cannot be asked. */
  trouble: undefined,
};

/**
 * @template {{name: string}} Row
 * @param {Row[]} rows
 */
export function byName(rows = []) {
  return [...rows].sort((one, other) => one.name.localeCompare(other.name));
}

/** The units as every list of them has them: by name, and heroes first. */
export function unitGroups() {
  const units = byName(catalog.units);
  return [
    { title: "Heroes", rows: units.filter(({ kind }) => kind === "hero") },
    { title: "Other units", rows: units.filter(({ kind }) => kind !== "hero") },
  ];
}

async function look() {
  const folder = await call("GET", `tables?known=${now.folder?.serial ?? 0}`);
  if (folder.serial === now.folder?.serial) {
    return;
  }
  if (folder.good !== now.folder?.good) {
    now.game = folder.good === 0 ? undefined : await call("POST", "game", "{}");
    setCatalog(now.game?.tables ?? {});
  }
  now.savedAt = now.folder && new Date();
  now.folder = folder;
  redraw();
}

export async function followFolder() {
  const before = now.trouble?.code;
  try {
    await look();
    now.trouble = undefined;
  } catch (error) {
    now.trouble = error instanceof Refusal ? error : undefined;
  }
  if (now.trouble?.code !== before) {
    redraw();
  }
  setTimeout(followFolder, POLL_MS);
}

/**
 * The answer to a question, which is asked again when it or the tables change. The last answer
 * stays until the next has come.
 * @template Value
 */
export class Answer {
  /** @type {Value | undefined} */
  value;
  /** @type {string | undefined} */
  error;

  #name;
  #wanted = "";
  #answered = "";
  #isOut = false;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  get isFresh() {
    return this.#answered === this.#wanted;
  }

  /** Has it asked again, though nothing is known to have changed. */
  forget() {
    this.#answered = "";
    redraw();
  }

  /**
   * Call it whenever the page is drawn.
   * @param {object} question
   */
  to(question) {
    const body = JSON.stringify(question);
    this.#wanted = `${now.folder?.good} ${now.trouble?.code} ${body}`;
    if (!this.isFresh && !this.#isOut) {
      this.#ask(this.#wanted, body);
    }
    return this.value;
  }

  /**
   * @param {string} key
   * @param {string} body
   */
  async #ask(key, body) {
    this.#isOut = true;
    try {
      this.value = await call("POST", this.#name, body);
      this.error = undefined;
    } catch (error) {
      this.value = undefined;
      this.error = messageOf(error);
    }
    this.#answered = key;
    this.#isOut = false;
    redraw();
  }
}
