// What is to be studied, and the study that runs or has run.

import { redraw } from "../../shared/frames.js";
import { store, storedJson } from "../../shared/storage.js";
import { call, messageOf } from "../api.js";
import { now } from "../game.js";
import { currentSetup } from "../setup.js";

/** @typedef {"single" | "sweep" | "levels" | "against" | "career"} Kind */

/**
 * @typedef {object} Study
 * @property {Kind} kind
 * @property {Record<string, unknown> & {levels?: number[]}} asked
 * @property {string} basis
 * @property {number} [played] How far it is, of `battles`.
 * @property {number} [battles]
 * @property {Study} [earlier] The last of its kind that finished, which is shown meanwhile.
 * @property {number} [number]
 * @property {boolean} [isStopped]
 * @property {any[]} [results] Each is what `turnstone sim --json` gives.
 * @property {string} [error]
 */

const POLL_MS = 100;
const LEVELS_MAX = 20;
const SWEEP_FACTORS = [0.5, 0.75, 1, 1.25, 1.5];
const CLOSER_SHARES = [0, 0.25, 0.5, 0.75, 1];
const FIRST_NUMBER = /(?<![\w.])\d+(\.\d+)?/;
const STORED_AS = "turnstone.workbench.plan";

export const plan = {
  /** @type {Kind} */
  kind: "single",
  battles: 500,
  /** @type {{cell: string, values: string}[]} */
  axes: [{ cell: "", values: "" }],
  levels: { from: 1, to: 10 },
  days: 14,
};

Object.assign(plan, storedJson("sessionStorage", STORED_AS));

/** @type {Study | undefined} The one that was started last. Only it may be running. */
export let study;
/** @type {Partial<Record<Kind, Study>>} */
export const latest = {};

/** So that the form is as it was after a reload. */
export function keepPlan() {
  store("sessionStorage", STORED_AS, JSON.stringify(plan));
}

/**
 * Whether a cell has a number to vary.
 * @param {string} column
 * @param {string} text
 */
export function isSweepable(column, text) {
  return /(^|[^\w.])\d/.test(text) && !/^(id|name|description|note)\b/.test(column);
}

/**
 * Makes this cell an axis, with values around the first number in it. An axis before it stays if
 * there is a second, empty one to fill.
 * @param {string} cell
 * @param {string} text
 */
export function sweepCell(cell, text) {
  const values = SWEEP_FACTORS.map((factor) =>
    text.replace(FIRST_NUMBER, (found) => {
      const scaled = Number(found) * factor;
      return String(found.includes(".") ? Number(scaled.toFixed(4)) : Math.round(scaled));
    }),
  );
  const axis = { cell, values: [...new Set(values)].join("; ") };
  plan.axes = plan.axes[1]?.cell === "" ? [plan.axes[0], axis] : [axis];
  plan.kind = "sweep";
}

/**
 * Values from one to the other, if they differ only in their first number and any lie between.
 * @param {string} one
 * @param {string} other
 */
export function valuesBetween(one, other) {
  const [from, to] = [one, other].map((text) => Number(FIRST_NUMBER.exec(text)?.[0]));
  const digits = Number.isInteger(from) && Number.isInteger(to) ? 0 : 4;
  const texts = CLOSER_SHARES.map((share) =>
    one.replace(FIRST_NUMBER, String(Number((from + (to - from) * share).toFixed(digits)))),
  );
  const values = [...new Set(texts)];
  const areAlike = one.replace(FIRST_NUMBER, "") === other.replace(FIRST_NUMBER, "");
  return areAlike && values.length > 2 ? values : undefined;
}

/** Evenly spread, with both ends. */
function levelsToTry() {
  const { from, to } = plan.levels;
  const length = Math.min(LEVELS_MAX, Math.abs(to - from) + 1);
  const [low, span] = [Math.min(from, to), Math.abs(to - from)];
  return Array.from({ length }, (_, at) => low + Math.round((span * at) / (length - 1 || 1)));
}

/** The tables and the setup. A study of others is out of date. */
export function currentBasis() {
  return JSON.stringify([now.folder?.good, currentSetup()]);
}

export function isRunning() {
  return study !== undefined && !study.results && !study.error && !study.isStopped;
}

export function stopStudy() {
  if (study && isRunning()) {
    study.isStopped = true;
    release(study);
  }
}

/** @param {Study} stopped */
function release({ number }) {
  if (number !== undefined) {
    call("DELETE", `study?number=${number}`).catch(messageOf);
  }
}

/** @param {Study} running */
async function follow(running) {
  while (!running.isStopped && !running.results) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { results, played, battles, stopped } = await call(
      "GET",
      `study?number=${running.number}`,
    );
    Object.assign(running, { results, played, battles });
    running.isStopped ||= stopped;
    redraw();
  }
}

export async function runStudy() {
  stopStudy();
  const { kind, battles, axes } = plan;
  const sweeps = axes
    .filter((axis, at) => axis.cell || at === 0)
    .map(({ cell, values }) => `${cell}=${values}`);
  const setup = currentSetup();
  const asked = {
    single: { setup, battles },
    sweep: { setup, battles, sweeps },
    levels: { setup, battles, levels: levelsToTry() },
    against: { setup, battles, against: true },
    career: { days: plan.days, seed: setup.seed },
  }[kind];
  const last = latest[kind];
  const earlier = last?.results ? { ...last, earlier: undefined } : last?.earlier;
  /** @type {Study} */
  const running = { kind, asked, basis: currentBasis(), earlier };
  study = latest[kind] = running;

  if (kind === "sweep" && (axes[0].cell === "" || axes[0].values.trim() === "")) {
    running.error = "Choose a cell, and the values to try in it.";
    return;
  }

  try {
    running.number = (await call("POST", "study", JSON.stringify(asked))).study;
    await (running.isStopped ? release(running) : follow(running));
  } catch (error) {
    running.error = running.isStopped ? undefined : messageOf(error);
  }
  redraw();
}
