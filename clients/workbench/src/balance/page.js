// The Balance tab: the form of a study, its progress, and its charts.

import { html } from "../../shared/dom.js";
import { changeList } from "../changes.js";
import { action, complaint, field, number, segments, select, text } from "../controls.js";
import { counted } from "../folder.js";
import { bars, card, columns, gauge, heatMap, line, shifts } from "./charts.js";
import { WIN_RATE, figuresOf, shown, subjectOf } from "./figures.js";
import { currentBasis, isRunning, plan, runStudy, stopStudy, study } from "./studies.js";

/** @import { Kind, Study } from "./studies.js" */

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
const MOVED_SHARE_MIN = 0.02;
const NOTHING = { value: 0, isShare: false };

/** The figure that a sweep, a range of levels or an account charts. */
let charted = WIN_RATE;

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
          placeholder: "100%, 150%, 200%",
        }),
      ),
      at === 0
        ? plan.axes.length === 1 &&
            action("Add an axis", () => plan.axes.push({ cell: "", values: "" }))
        : action("Remove", () => plan.axes.pop()),
    );
  });
  const isBlank = plan.axes.some(({ cell }) => cell === "");
  return [
    ...rows,
    isBlank &&
      html("p.empty", {}, "Or open a node in Tables, and press Sweep beside one of its cells."),
  ];
}

function studyForm() {
  const { kind, levels } = plan;
  return html(
    "section.panel.study",
    { key: "study" },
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
    isRunning() &&
      html("progress", { key: "progress", value: study?.share, "aria-label": "Progress" }),
    complaint(study?.error),
    study?.isStopped && html("p.empty", { role: "status" }, "Stopped."),
  );
}

/**
 * @param {Record<string, any>[]} entries
 * @param {string} key
 */
function barsOf(entries, key) {
  const rows = entries.map((entry) => ({
    name: subjectOf(entry),
    value: entry[key],
    side: entry.side,
  }));
  return bars(rows, key === "share" || key === "fall_rate");
}

/** @param {any} report */
function fightCharts(report) {
  const { wins, losses, draws, capped, limited, rounds, skills, units, uptime, rewards } = report;
  const tally = [
    `${wins} won`,
    `${losses} lost`,
    draws > 0 && `${draws} drawn`,
    capped > 0 && `${capped} at the round cap`,
  ];
  return [
    card(
      "Allies’ win rate",
      gauge(report.win_rate),
      html("p", {}, tally.filter(Boolean).join(" · ")),
      complaint(
        limited > 0 &&
          `${counted(limited, "battle")} met the engine’s limits: ${Object.keys(report.limits).join(", ")}.`,
      ),
    ),
    card(
      "Length in rounds",
      columns(rounds.histogram),
      html("p", {}, `${shown(rounds.mean)} on average`),
    ),
    card("Damage per battle", barsOf(skills, "damage")),
    card("Uptime of statuses", barsOf(uptime, "share")),
    card("Rewards per battle", barsOf(rewards, "per_battle")),
    card("Healing per battle", barsOf(skills, "healing")),
    card("Uses per battle", barsOf(skills, "uses")),
    card("How often each falls", barsOf(units, "fall_rate")),
  ];
}

/**
 * @param {{name: string, labels: string[]}[]} axes
 * @param {any[]} reports
 * @param {string} usual The figure to show until another is chosen.
 */
function axisChart(axes, reports, usual = WIN_RATE) {
  const all = reports.map(figuresOf);
  const names = [...new Set(all.flatMap((figures) => [...figures.keys()]))];
  const name = names.includes(charted) ? charted : usual;
  const figures = all.map((each) => each.get(name) ?? NOTHING);
  return html(
    "section.panel.card.wide",
    { key: "axes", "aria-label": "Chart" },
    html(
      "div.toolbar",
      {},
      select(
        "Figure",
        names.map((id) => ({ id, name: id })),
        name,
        (id) => (charted = id),
      ),
      html("span.who.empty", {}, `by ${axes.map((axis) => axis.name).join(" and ")}`),
    ),
    axes.length > 1 ? heatMap(axes, figures) : line(axes[0].labels, figures),
  );
}

/** @param {any[]} trials */
function sweepChart(trials) {
  const [first, second] = Object.keys(trials[0].values);
  const labelsOf = (/** @type {string} */ cell, /** @type {any[]} */ some) =>
    some.map(({ values }) => values[cell]);
  if (second === undefined) {
    return axisChart([{ name: first, labels: labelsOf(first, trials) }], trials);
  }

  // A value that was listed twice is drawn once.
  const [down, across] = [first, second].map((name) => ({
    name,
    labels: [...new Set(labelsOf(name, trials))],
  }));
  const grid = down.labels.flatMap((row) =>
    across.labels.map((column) =>
      trials.find(({ values }) => values[first] === row && values[second] === column),
    ),
  );
  return axisChart([down, across], grid);
}

/** @param {any} report */
function changeCharts(report) {
  const [was, is] = [figuresOf(report.against), figuresOf(report)];
  const moves = [...new Set([...was.keys(), ...is.keys()])]
    .map((name) => {
      const [before, after] = [was.get(name) ?? NOTHING, is.get(name) ?? NOTHING];
      const scale =
        before.isShare || after.isShare
          ? 1
          : Math.max(Math.abs(before.value), Math.abs(after.value));
      return { name, before, after, change: (after.value - before.value) / scale };
    })
    .filter(({ change }) => Math.abs(change) >= MOVED_SHARE_MIN)
    .sort((one, other) => Math.abs(other.change) - Math.abs(one.change));
  const { battles, now_won: won, no_longer_won: lost } = report.difference;
  const verdict =
    battles === 0
      ? "Every battle went exactly as before."
      : `${counted(battles, "battle")} of ${report.battles} went differently on the same seeds: ${won} now won, ${lost} no longer won.`;

  return [
    card("Win rate before", gauge(report.against.win_rate)),
    card("Win rate now", gauge(report.win_rate)),
    html(
      "section.panel.card.wide",
      { "aria-label": "What moved" },
      html("h2", {}, "What moved"),
      html("p", {}, verdict),
      shifts(moves),
    ),
  ];
}

/** @param {{day: number}[]} days */
function careerChart(days) {
  const labels = days.map(({ day }) => String(day));
  return axisChart([{ name: "day", labels }], days, "level");
}

/** @param {Study} done */
function charts({ kind, asked, results = [] }) {
  const draw = {
    single: () => fightCharts(results[0]),
    sweep: () => sweepChart(results[0].sweep),
    levels: () =>
      axisChart([{ name: "the allies’ level", labels: (asked.levels ?? []).map(String) }], results),
    against: () => changeCharts(results[0]),
    career: () => careerChart(results[0].days),
  };
  return html("div.cards", { key: kind }, draw[kind]());
}

export function balancePage() {
  if (study?.results && study.kind === plan.kind && study.basis !== currentBasis()) {
    runStudy();
  }
  const done = study?.results && study.kind === plan.kind ? study : undefined;
  const hint =
    plan.kind === "career"
      ? "Press Run, and a new account plays and shops for that many days."
      : "Press Run, and the AI fights the setup on the left that many times.";
  return [
    studyForm(),
    plan.kind === "against" && changeList(),
    done ? charts(done) : !isRunning() && html("p.empty.invitation", {}, hint),
  ];
}
