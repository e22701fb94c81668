// The Balance tab: the charts of a study, under its form.

import { html } from "../../shared/dom.js";
import { changeList } from "../changes.js";
import { action, complaint, select } from "../controls.js";
import { counted } from "../folder.js";
import { bars, card, columns, gauge, heatMap, line, shifts } from "./charts.js";
import { WIN_RATE, figuresOf, shown, subjectOf } from "./figures.js";
import { studyForm } from "./form.js";
import {
  currentBasis,
  isRunning,
  latest,
  plan,
  runStudy,
  study,
  valuesBetween,
} from "./studies.js";

/** @import { Kind, Study } from "./studies.js" */

/** @type {Record<Kind, string>} */
const INVITATIONS = {
  single: "Press Run, and the AI fights the setup on the left that many times.",
  sweep:
    "See what other values of a cell would do, without changing it. Choose one above, or press Sweep beside any cell in Tables.",
  levels:
    "Press Run, and the allies fight at each level. Waves grow by their formula; enemies that you chose stay as they are.",
  against:
    "Press Run, and the same battles are fought with the tables before and after the last save.",
  career: "Press Run, and a new account plays and shops for that many days.",
};

const EVEN = 0.5;
const MOVED_SHARE_MIN = 0.02;
const NOTHING = { value: 0, isShare: false };

/** The figure that a sweep, a range of levels or an account charts. */
let charted = WIN_RATE;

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
    card("Healing per battle", barsOf(skills, "healing")),
    card("Uses per battle", barsOf(skills, "uses")),
    card("How often each falls", barsOf(units, "fall_rate")),
    card("Rewards per battle", barsOf(rewards, "per_battle")),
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

/**
 * Where a sweep of one cell first crosses an even fight, if it does.
 * @param {string} cell
 * @param {any[]} trials
 */
function crossing(cell, trials) {
  const wins = trials.map((trial) => trial.win_rate.value >= EVEN);
  const at = wins.indexOf(!wins[0]);
  if (at < 0) {
    return undefined;
  }
  const [one, other] = [trials[at - 1].values[cell], trials[at].values[cell]];
  const closer = valuesBetween(one, other);
  const zoom = () => {
    plan.axes = [{ cell, values: closer?.join("; ") ?? "" }];
    runStudy();
  };
  return html(
    "p.notice.card.wide",
    { key: "crossing" },
    `The win rate crosses 50% between ${one} and ${other}.`,
    closer && action("Look closer", zoom),
  );
}

/** @param {any[]} trials */
function sweepChart(trials) {
  const [first, second] = Object.keys(trials[0].values);
  const labelsOf = (/** @type {string} */ cell, /** @type {any[]} */ some) =>
    some.map(({ values }) => values[cell]);
  if (second === undefined) {
    return [
      crossing(first, trials),
      axisChart([{ name: first, labels: labelsOf(first, trials) }], trials),
    ];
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

/**
 * @param {Study} done
 * @param {boolean} isOld Whether another is running to replace it.
 */
function charts({ kind, asked, results = [] }, isOld) {
  const draw = {
    single: () => fightCharts(results[0]),
    sweep: () => sweepChart(results[0].sweep),
    levels: () =>
      axisChart([{ name: "the allies’ level", labels: (asked.levels ?? []).map(String) }], results),
    against: () => changeCharts(results[0]),
    career: () => careerChart(results[0].days),
  };
  return html("div.cards", { key: kind, "aria-busy": isOld }, draw[kind]());
}

export function balancePage() {
  const { kind } = plan;
  const last = latest[kind];
  const hasEnded = last?.results !== undefined || last?.error !== undefined;
  if (hasEnded && last.basis !== currentBasis() && !isRunning()) {
    runStudy();
  }
  const current = latest[kind];
  const isOld = current === study && isRunning();
  const done = isOld ? current?.earlier : current?.results && current;
  return [
    studyForm(),
    kind === "against" && changeList(),
    done ? charts(done, isOld) : !isRunning() && html("p.empty.invitation", {}, INVITATIONS[kind]),
  ];
}
