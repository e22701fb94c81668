// The Battle tab: the game page's own field and commands, with the log and the reasons beside them.

import { scene } from "../../shared/battle/field.js";
import { orderStrip, sharedThings } from "../../shared/battle/hud.js";
import { playback } from "../../shared/battle/playback.js";
import { drawSeekBar } from "../../shared/battle/seeking.js";
import { nameOf } from "../../shared/catalog.js";
import { aimingOf } from "../../shared/commands/aiming.js";
import { handleKey } from "../../shared/commands/keys.js";
import { currentOrder } from "../../shared/commands/orders.js";
import { commandPanel } from "../../shared/commands/panel.js";
import { currentQuestion, pickPanel, pickingOnField } from "../../shared/commands/picking.js";
import { choose } from "../../shared/confirm.js";
import { byId, html, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { call, messageOf } from "../api.js";
import { action, complaint, pressable, segments } from "../controls.js";
import { setupForm } from "../setup.js";
import { battle, bout, currentView, openScenario, question, take } from "./bout.js";
import { drawLog } from "./log.js";
import { whyPanel } from "./why.js";

/** @import { BoutView } from "./bout.js" */

/** @type {Record<string, string | undefined>} */
const OUTCOMES = {
  victory: "the allies win",
  defeat: "the enemies win",
  draw: "it is a draw",
  fled: "the allies flee",
};

/** @type {{view: BoutView, text: string, isGood: boolean} | undefined} What came of saving. */
let saved;

export function startBattle() {
  playback.on("start", (state) => {
    bout.view?.showFrom(state);
    bout.view?.forgetCommands();
  });
  playback.on("event", (shown) => {
    bout.view?.show(shown);
    bout.view?.forgetCommands();
  });
  playback.on("idle", redraw);
  byId("battle").addEventListener("keydown", (event) => bout.view && handleKey(bout.view, event));
}

/** @param {BoutView} view */
async function save(view) {
  view.reel.paused = true;
  const step = Math.max(1, view.step);
  const name = /** @type {HTMLInputElement} */ (
    html("input", {
      "aria-label": "Name",
      autofocus: true,
      value: `${nameOf("stages", view.state.stage)}, round ${Math.max(1, view.state.round)}`,
    })
  );
  name.onfocus = () => name.select();
  name.onkeydown = (event) => {
    if (event.key === "Enter") {
      event.preventDefault();
      name.closest("dialog")?.querySelector("button")?.click();
    }
  };
  const words = "It plays up to the next decision, and expects the same events and HP from now on.";
  const asked = [html("h3", {}, "Save as a scenario"), html("p.empty", {}, words), name];
  if (await choose(asked, [{ label: "Save", class: "primary" }])) {
    const body = JSON.stringify({ ...question(), step, name: name.value.trim() });
    saved = await call("POST", "save", body).then(
      ({ file }) => ({ view, text: `Saved as scenarios/${file}`, isGood: true }),
      (error) => ({ view, text: messageOf(error), isGood: false }),
    );
  }
  redraw();
}

/** @param {BoutView} view */
function title({ state, fought }) {
  const outcome = OUTCOMES[fought.outcome];
  const ending =
    outcome && (state.ended || !bout.plays)
      ? ` · ${state.ended ? "" : "in the end, "}${outcome}`
      : "";
  return html(
    "div.who",
    {},
    html("h3", {}, bout.scenario?.name ?? nameOf("stages", state.stage)),
    html("small", { id: "round" }, `Round ${Math.max(1, state.round)}${ending}`),
  );
}

/** @param {BoutView | undefined} view */
function bar(view) {
  const { side, plays, scenario } = bout;
  const misfits = view?.fought.misfits.map(
    ({ message }) => `The AI has taken over a move of yours that does not fit. ${message}`,
  );
  const lately = saved?.view === view ? saved : undefined;
  return [
    html(
      "div.toolbar",
      {},
      view ? title(view) : html("div.who"),
      segments(
        [
          [0, "Allies’ view"],
          [1, "Enemies’ view"],
        ],
        side,
        (other) => take(other, plays),
      ),
      !scenario &&
        segments(
          [
            ["ai", "AI plays"],
            ["me", "I play"],
          ],
          plays ? "me" : "ai",
          (who) => take(side, who === "me"),
        ),
      view && action("Save…", () => save(view), { title: "Save this moment as a scenario" }),
    ),
    complaint(
      battle.error ??
        view?.fought.failure ??
        misfits?.[0] ??
        (lately?.isGood === false && lately.text),
    ),
    lately?.isGood && html("p.notice", { role: "status" }, lately.text),
  ];
}

export function battleSide() {
  const { scenario } = bout;
  return scenario
    ? html(
        "div.setup",
        { key: "scenario" },
        html("h2", {}, "Scenario"),
        html("p", {}, scenario.name, html("small", {}, scenario.file)),
        action("Back to my setup", () => openScenario(undefined)),
      )
    : setupForm();
}

/** @param {BoutView} view */
function moveControls(view) {
  return (
    view.prompt !== null &&
    html(
      "div.actions.stand-in",
      { key: "stand-in" },
      view.cutIns.map(({ unit }) => html("span.chip", {}, `${view.names.of(unit)} will cut in`)),
      action("Let the AI choose", () => view.commit()),
    )
  );
}

/** @param {BoutView} view */
function stepButtons({ reel }) {
  const stepper = (/** @type {number} */ by, /** @type {string} */ label, sign = "") =>
    pressable(
      ".button.small.stepper",
      () => reel.seek(Math.max(0, Math.min(reel.lastStep, reel.step + by))),
      { key: label, title: label, "aria-label": label },
      sign,
    );
  return [stepper(-1, "Previous action", "‹"), stepper(1, "Next action", "›")];
}

export function drawBattle() {
  const view = currentView();
  byId("battle").ariaBusy = String(!battle.isFresh);
  byId("field").hidden = byId("reasons").hidden = view === undefined;
  byId("commands").hidden = view === undefined || !bout.plays;
  render(byId("battle-bar"), bar(view));
  drawSeekBar(view?.reel, view && stepButtons(view));
  if (view === undefined) {
    return;
  }

  const order = currentOrder(view);
  const asked = order ? undefined : currentQuestion(view);
  render(byId("commands"), asked ? pickPanel(asked) : commandPanel(view, order));
  render(byId("scene"), scene(view, asked ? pickingOnField(asked) : aimingOf(view, order)));
  render(byId("overlay"), orderStrip(view), sharedThings(view), moveControls(view));
  drawLog(view);
  render(byId("why"), whyPanel(view));
}
