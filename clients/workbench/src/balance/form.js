// The form of a study, and its progress.

import { html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { action, complaint, field, number, segments, select, text } from "../controls.js";
import { Answer } from "../game.js";
import { currentSetup } from "../setup.js";
import {
  isRunning,
  isSweepable,
  latest,
  plan,
  runStudy,
  stopStudy,
  study,
  sweepCell,
} from "./studies.js";

/** @import { Line } from "../tables.js" */
/** @import { Kind } from "./studies.js" */

/** @type {[Kind, string][]} */
const KINDS = [
  ["single", "This fight"],
  ["sweep", "Sweep a cell"],
  ["levels", "Range of levels"],
  ["against", "Since the last save"],
  ["career", "A new account"],
];

const BATTLES_MAX = 1000000;
const DAYS_MAX = 365;

/** @type {Answer<{lines: Line[]}>} Of the first ally, whose cells are offered for a sweep. */
const tree = new Answer("tree");

function cellPicker() {
  const id = currentSetup().seats[0].units[0]?.unit;
  const lines = (id && tree.to({ table: "units", id })?.lines) || [];
  const texts = new Map(
    lines.flatMap((line) =>
      (line.cells ?? [])
        .filter((cell) => isSweepable(cell.column, cell.text))
        .map((cell) => [`${line.table}:${line.id}:${cell.column}`, cell.text]),
    ),
  );
  const options = [...texts].map(([cell, value]) => ({ id: cell, name: `${cell} = ${value}` }));
  return select(
    "Choose a cell",
    [{ id: "", name: "Choose a cell of the first ally…" }, ...options],
    "",
    (cell) => sweepCell(cell, texts.get(cell) ?? ""),
  );
}

function progress() {
  const { played = 0, battles = 0 } = study ?? {};
  const count = `${played.toLocaleString("en")} of ${battles.toLocaleString("en")}`;
  return html(
    "div.progress",
    { key: "progress" },
    html("progress", { value: played / battles || 0, "aria-label": "Progress" }),
    html("small", {}, battles > 0 ? count : "Starting…"),
  );
}

/**
 * Enter in any field runs the study.
 * @param {KeyboardEvent} event
 */
function runOnEnter({ key, target }) {
  if (key === "Enter" && target instanceof HTMLInputElement) {
    target.dispatchEvent(new Event("change"));
    runStudy();
    redraw();
  }
}

function axisFields() {
  const rows = plan.axes.map((axis, at) => {
    const cell = at === 0 ? "Cell" : "Second cell";
    const values = at === 0 ? "Values" : "Second values";
    return html(
      "div.axis",
      {},
      field(
        cell,
        text(cell, axis.cell, (typed) => (axis.cell = typed.trim()), {
          placeholder: "table:row:column",
        }),
      ),
      field(
        values,
        text(values, axis.values, (typed) => (axis.values = typed), {
          placeholder: "100%; 150%; 200%",
        }),
      ),
      at === 0
        ? plan.axes.length === 1 &&
            action("Add an axis", () => plan.axes.push({ cell: "", values: "" }))
        : action("Remove", () => plan.axes.pop()),
    );
  });
  return [...rows, cellPicker()];
}

export function studyForm() {
  const { kind, levels } = plan;
  return html(
    "section.panel.study",
    { key: "study", onkeydown: runOnEnter },
    html(
      "div.toolbar",
      {},
      segments(KINDS, kind, (other) => (plan.kind = other)),
      html("span.who"),
      kind === "levels" && [
        field(
          "From level",
          number("From level", levels.from, (level) => (levels.from = level)),
        ),
        field(
          "To level",
          number("To level", levels.to, (level) => (levels.to = level)),
        ),
      ],
      kind === "career"
        ? field(
            "Days",
            number("Days", plan.days, (days) => (plan.days = days), { max: DAYS_MAX }),
          )
        : field(
            "Battles each",
            number("Battles each", plan.battles, (count) => (plan.battles = count), {
              max: BATTLES_MAX,
            }),
          ),
      isRunning()
        ? action("Stop", stopStudy, { class: "danger" })
        : action("Run", runStudy, { class: "primary" }),
    ),
    kind === "sweep" && axisFields(),
    isRunning() && progress(),
    complaint(latest[kind]?.error),
    latest[kind]?.isStopped && html("p.empty", { role: "status" }, "Stopped."),
  );
}
