// The whole battle in words. Each line goes to its moment, and a hit's asks for its pipeline.

import { Names } from "../../shared/battle/names.js";
import { Narrator } from "../../shared/battle/narrator.js";
import { byId, classNames, html, render } from "../../shared/dom.js";
import { applyEvent } from "../../shared/sdk/src/index.js";
import { pressable } from "../controls.js";

/** @import { Line } from "../../shared/battle/narrator.js" */
/** @import { BoutView } from "./bout.js" */

/** @typedef {{names: Names, moments: (Line & {hit?: number})[][]}} Story */

/** Of a long battle, only the moments this near are drawn. */
const MOMENTS_AROUND = 60;

/** By the winning side. The game's page names the players, whom a setup only numbers. */
const ENDINGS = ["The allies win.", "The enemies win."];

/** @type {WeakMap<BoutView, Story>} */
const stories = new WeakMap();
let scrolledTo = "";

/** What the designer has asked about, in the moment that is shown. */
export const asked = {
  /** @type {number | undefined} */
  hit: undefined,
};

/** @param {BoutView} view */
export function storyOf(view) {
  const known = stories.get(view);
  if (known !== undefined) {
    return known;
  }

  const state = structuredClone({ ...view.fought.opening, players: [] });
  const names = new Names([]);
  const narrator = new Narrator({ state, names });
  names.learn(state.units);
  const moments = view.moments.map(({ events }) => {
    return events.flatMap((event) => {
      applyEvent(state, structuredClone(event));
      names.learn(state.units);
      const line = narrator.tell(event);
      const ending = event.kind === "end" ? ENDINGS[event.winner ?? -1] : undefined;
      return line ? { ...line, text: ending ?? line.text, hit: event.hit } : [];
    });
  });
  if (moments[0]?.[0]?.kind !== "round") {
    moments[0]?.unshift({ text: "Round 1", kind: "round", hit: undefined });
  }
  stories.set(view, { names, moments });
  return { names, moments };
}

/**
 * @param {BoutView} view
 * @param {number} moment
 * @param {Story["moments"][number][number]} line
 */
function logLine(view, moment, { text, kind, indented, hit }) {
  const isHit = hit !== undefined && ["damage", "heal", "dodge"].includes(kind);
  const go = () => {
    view.reel.seek(moment);
    view.inspected = undefined;
    asked.hit = isHit ? hit : undefined;
  };
  const flags = { indented, hit: isHit };
  return pressable(
    `.log-${kind}`,
    go,
    { class: classNames(flags), "aria-current": isHit && hit === asked.hit },
    text,
  );
}

/** @param {BoutView} view */
export function drawLog(view) {
  const { step: shown } = view.reel;
  const entries = storyOf(view).moments.flatMap((lines, at) => {
    const moment = at + 1;
    const flags = { now: moment === shown, later: moment > shown };
    return Math.abs(moment - shown) <= MOMENTS_AROUND
      ? html(
          "li",
          { key: moment, class: classNames(flags) },
          lines.map((line) => logLine(view, moment, line)),
        )
      : [];
  });
  render(byId("log-panel"), html("h2", {}, "Battle log"), html("ol.feed", { id: "log" }, entries));

  const place = `${shown} ${view.moments.length}`;
  if (place !== scrolledTo && !byId("log").matches(":hover")) {
    const log = byId("log");
    const current = /** @type {HTMLElement | null} */ (log.querySelector(".now"));
    log.scrollTop = (current?.offsetTop ?? 0) - log.clientHeight / 3;
  }
  scrolledTo = place;
}
