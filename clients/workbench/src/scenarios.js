// The Scenarios tab: runs the game's scenarios, again after every save, and opens one.

import { html } from "../shared/dom.js";
import { openScenario } from "./battle/bout.js";
import { action, complaint } from "./controls.js";
import { Answer, now } from "./game.js";
import { openTab } from "./tabs.js";

/**
 * @typedef {{step: number, message: string, expected?: string, actual?: string}} Failure
 * @typedef {{file: string, name: string, mode?: string, passed: boolean, failures: Failure[]}} Run
 */

/** @type {Answer<{scenarios: Run[], passed: number, failed: number}>} */
export const suite = new Answer("scenarios");

/** @param {Failure} failure */
function failureLines({ step, message, expected, actual }) {
  return html(
    "div.failure",
    {},
    html("p", {}, step > 0 && html("b", {}, `Step ${step}: `), message),
    expected !== undefined && [
      html("p", {}, html("small", {}, "Expected"), html("code", {}, expected)),
      html("p", {}, html("small", {}, "Now"), html("code", {}, actual)),
    ],
  );
}

/** @param {Run} run */
function runLine({ file: path, name, mode, passed, failures }) {
  const file = path.slice(`${now.folder?.folder}/scenarios/`.length);
  const open = () => {
    openScenario({ file, name, mode });
    openTab("battle");
  };
  return html(
    "li",
    {},
    html(passed ? "span.state.good" : "span.state.bad", {}, passed ? "Passes" : "Fails"),
    html("span.who", {}, name, mode && ` (${mode})`, html("small", {}, file)),
    action("Open", open, { "aria-label": `Open ${name}` }),
    failures.map(failureLines),
  );
}

export function scenariosPage() {
  const { scenarios, passed, failed } = suite.to({}) ?? {};
  const runs = [...(scenarios ?? [])].sort(
    (one, other) => Number(one.passed) - Number(other.passed),
  );
  return html(
    "section.panel.scenarios",
    { key: "scenarios", "aria-busy": !suite.isFresh },
    html(
      "div.toolbar",
      {},
      html(
        "h3",
        { role: "status" },
        scenarios && suite.isFresh ? `${passed} passed, ${failed} failed` : "Running…",
      ),
      action("Run again", () => suite.forget()),
    ),
    complaint(suite.error),
    scenarios?.length === 0 &&
      html(
        "p.empty",
        {},
        "There are none yet. In Battle, go to a moment and save it: it will be checked here after every change.",
      ),
    html("ul", {}, runs.map(runLine)),
  );
}
