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

const VALUE_LENGTH_MAX = 300;

/** @type {Answer<{scenarios: Run[], passed: number, failed: number}>} */
export const suite = new Answer("scenarios");

/** @param {string} [text] A value as JSON, or else in words. */
function valueOf(text = "") {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * What is not as a pattern expects, each with the words that lead to it.
 * @param {any} expected
 * @param {any} actual
 * @param {unknown[]} way
 * @returns {{way: unknown[], expected: unknown, actual: unknown}[]}
 */
function differences(expected, actual, way = []) {
  const areAlike =
    expected instanceof Object &&
    actual instanceof Object &&
    expected.length === actual.length &&
    expected.kind === actual.kind;
  if (!areAlike) {
    return expected === actual ? [] : [{ way, expected, actual }];
  }
  const subject = [expected.id, expected.kind, expected.target && `on ${expected.target}`].filter(
    Boolean,
  );
  return Object.entries(expected).flatMap(([key, value]) =>
    differences(value, actual[key], [
      ...way,
      ...subject,
      ...(Array.isArray(expected) ? [] : [key]),
    ]),
  );
}

/** @param {unknown} value */
function wordsFor(value) {
  const words = typeof value === "string" ? value : (JSON.stringify(value) ?? "nothing");
  return words.length > VALUE_LENGTH_MAX ? `${words.slice(0, VALUE_LENGTH_MAX)}…` : words;
}

/** @param {Failure} failure */
function failureLines({ step, message, expected, actual }) {
  const found = differences(valueOf(expected), valueOf(actual));
  const shown =
    found.length > 0 || expected === undefined ? found : [{ way: [], expected, actual }];
  return html(
    "div.failure",
    {},
    html("small", {}, step > 0 && `Step ${step}: `, message),
    shown.map((each) =>
      html(
        "p",
        {},
        each.way.join(" "),
        " should be ",
        html("ins", {}, wordsFor(each.expected)),
        ", and is ",
        html("b", {}, wordsFor(each.actual)),
      ),
    ),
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
  const tally = runs.length > 0 ? `${passed} passed, ${failed} failed` : "No scenarios yet";
  return html(
    "section.panel.scenarios",
    { key: "scenarios", "aria-busy": !suite.isFresh },
    html(
      "div.toolbar",
      {},
      html("h3", { role: "status" }, suite.isFresh ? scenarios && tally : "Running…"),
      action("Run again", () => suite.forget()),
    ),
    complaint(suite.error),
    scenarios?.length === 0 &&
      html(
        "p.empty",
        {},
        "In Battle, go to a moment and press Save. It will be checked here after every change.",
      ),
    html("ul", {}, runs.map(runLine)),
  );
}
