// Charts. Each has its numbers as text too, so that none rests on colour alone.

import { classNames, html, svg } from "../../shared/dom.js";
import { shown } from "./figures.js";

/** @import { Child } from "../../shared/dom.js" */
/** @import { Figure } from "./figures.js" */

const PLOT = { width: 900, height: 330, left: 64, right: 48, top: 28, bottom: 40 };
const GRID_LINES = [0, 0.25, 0.5, 0.75, 1];
const LABELS_MAX = 20;
const LABEL_LENGTH_MAX = 22;

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return html(
    "section.panel.card",
    { key: title, "aria-label": title },
    html("h2", {}, title),
    ...children,
  );
}

/**
 * A share with its interval, on a track from 0 to 100%.
 * @param {{value: number, low: number, high: number}} estimate
 */
export function gauge({ value, low, high }) {
  return html(
    "div.gauge",
    {},
    html("b", {}, shown(value, true)),
    html("div.track", { vars: { value, low, high } }, html("i"), html("span")),
    html(
      "small",
      {},
      `19 times in 20, the true rate is from ${shown(low, true)} to ${shown(high, true)}.`,
    ),
  );
}

/**
 * @param {{name: string, value: number, side?: number}[]} rows
 * @param {boolean} areShares
 */
export function bars(rows, areShares = false) {
  const most = areShares ? 1 : Math.max(...rows.map(({ value }) => value));
  const items = rows
    .filter(({ value }) => value > 0)
    .sort((one, other) => (one.side ?? 0) - (other.side ?? 0) || other.value - one.value)
    .map(({ name, value, side }) =>
      html(
        "li",
        { class: classNames({ foe: side === 1 }) },
        html("span", { title: name }, name),
        html("span.bar", { vars: { share: value / most } }),
        html("b", {}, shown(value, areShares)),
      ),
    );
  return items.length > 0
    ? html("ul.bars", {}, items)
    : html("p.empty", {}, "None in these battles.");
}

/** @param {{rounds: number, battles: number}[]} histogram */
export function columns(histogram) {
  const counts = new Map(histogram.map(({ rounds, battles }) => [rounds, battles]));
  const [first, most] = [histogram[0].rounds, Math.max(...counts.values())];
  const length = Math.max(...counts.keys()) - first + 1;
  const items = Array.from({ length }, (_, at) => {
    const count = counts.get(first + at) ?? 0;
    return html(
      "li",
      { vars: { share: count / most }, title: `${first + at} rounds: ${count} battles` },
      html("i"),
      html("small", {}, at % Math.ceil(length / LABELS_MAX) === 0 && first + at),
    );
  });
  return html("ol.columns", {}, items);
}

/**
 * A figure along one axis, with its interval as a band.
 * @param {string[]} labels
 * @param {Figure[]} figures
 */
export function line(labels, figures) {
  const { width, height, left, right, top, bottom } = PLOT;
  const isShare = figures.some((figure) => figure.isShare);
  const most = isShare ? 1 : Math.max(...figures.map(({ value, high }) => high ?? value)) || 1;
  const x = (/** @type {number} */ at) =>
    left + 30 + (width - left - right - 30) * (labels.length > 1 ? at / (labels.length - 1) : 0.5);
  const y = (/** @type {number} */ value) => top + (height - top - bottom) * (1 - value / most);
  const points = (/** @type {"value" | "low" | "high"} */ key) =>
    figures.map((figure, at) => `${x(at)},${y(figure[key] ?? figure.value)}`);
  const every = Math.ceil(labels.length / LABELS_MAX);

  const grid = GRID_LINES.flatMap((share) => [
    svg(isShare && share === 0.5 ? "path.grid.even" : "path.grid", {
      d: `M${left} ${y(share * most)}H${width}`,
    }),
    svg("text.scale", { x: left - 8, y: y(share * most) + 4 }, shown(share * most, isShare)),
  ]);
  const marks = figures.flatMap(({ value }, at) => [
    svg(
      "circle",
      { cx: x(at), cy: y(value), r: 4.5 },
      svg("title", {}, `${labels[at]}: ${shown(value, isShare)}`),
    ),
    at % every === 0 && svg("text.value", { x: x(at), y: y(value) - 12 }, shown(value, isShare)),
    at % every === 0 &&
      svg("text", { x: x(at), y: height - 14 }, labels[at].slice(0, LABEL_LENGTH_MAX)),
  ]);
  return svg(
    "svg.plot",
    { viewBox: `0 0 ${width} ${height}` },
    grid,
    svg("polygon", { points: [...points("high"), ...points("low").reverse()].join(" ") }),
    svg("polyline", { points: points("value").join(" ") }),
    marks,
  );
}

/**
 * A figure on two axes. The second changes fastest.
 * @param {{name: string, labels: string[]}[]} axes
 * @param {Figure[]} figures
 */
export function heatMap([down, across], figures) {
  const values = figures.map(({ value }) => value);
  const isShare = figures.some((figure) => figure.isShare);
  const [least, most] = isShare ? [0, 1] : [Math.min(...values), Math.max(...values)];
  const cell = (/** @type {number} */ value) => {
    const lean = most > least ? (2 * (value - least)) / (most - least) - 1 : 0;
    return html(
      lean < 0 ? "td.low" : "td",
      { vars: { lean: Math.abs(lean) } },
      shown(value, isShare),
    );
  };
  const { length } = across.labels;
  return html(
    "table.heat",
    {},
    html("tr", {}, html("td.corner"), html("th.axis", { colspan: length }, across.name)),
    html(
      "tr",
      {},
      html("th.axis", {}, down.name),
      across.labels.map((label) => html("th", {}, label)),
    ),
    down.labels.map((label, row) =>
      html(
        "tr",
        {},
        html("th", {}, label),
        values.slice(row * length, (row + 1) * length).map(cell),
      ),
    ),
  );
}

/** @param {{name: string, before: Figure, after: Figure, change: number}[]} moves */
export function shifts(moves) {
  const items = moves.map(({ name, before, after, change }) => {
    const isShare = before.isShare || after.isShare;
    return html(
      "li",
      { class: classNames({ falls: change < 0 }) },
      html("span", { title: name }, name),
      html("span.shift", { vars: { share: Math.abs(change) } }),
      html(
        "span",
        {},
        `${shown(before.value, isShare)} → `,
        html("b", {}, shown(after.value, isShare)),
      ),
    );
  });
  return html("ul.shifts", {}, items);
}
