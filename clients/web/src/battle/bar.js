// Above the field: where the battle stands, and the controls that are not commands.

import { playback } from "../../shared/battle/playback.js";
import { catalog, nameOf } from "../../shared/catalog.js";
import { confirmed } from "../../shared/confirm.js";
import { button, byId, html, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { ask, myId } from "../session.js";

/** @import { LiveView } from "./live.js" */

const SPEEDS = [1, 2, 0.5];
const LOCAL = { class: "small", "data-local": true, "data-repeats": true };

/** @param {LiveView} view */
function title({ state, role }) {
  const doing = { fight: "", watch: "Watching · ", replay: "Replay · " }[role];
  const wave = state.wave > 1 ? ` · Wave ${state.wave}` : "";
  return html(
    "div.who",
    {},
    html("h3", {}, nameOf("stages", state.stage)),
    html("small", { id: "round" }, `${doing}Round ${Math.max(1, state.round)}${wave}`),
  );
}

/** @param {LiveView} view */
function hasOpponents({ state, side }) {
  return state.players.some((player) => player.side !== side);
}

/** @param {LiveView} view */
function leavingQuestion(view) {
  if (!hasOpponents(view)) {
    return "Leave this battle, with no reward?";
  }

  // A battle does not name its queue, and a challenge may use the same stage.
  const { queues = [] } = catalog;
  const mayBeRanked = queues.some(({ ranked, stage }) => ranked && stage === view.state.stage);
  const wait = " Leaving a ranked match also brings a wait before the next; surrendering does not.";
  return `Leave this battle? It counts as lost, with no reward.${mayBeRanked ? wait : ""}`;
}

/** @param {LiveView} view */
async function leaveFight(view) {
  const question = leavingQuestion(view);
  if (!view.isLive || ((await confirmed(question, "Leave")) && (await ask("battle_leave")))) {
    playback.skip();
  }
}

/** @param {LiveView} view */
function fightControls(view) {
  const whileLive = { class: "small", "data-unavailable": !view.isLive };
  const isOnAuto = view.presence === "auto";
  const hasVoted = view.surrendering.includes(myId() ?? "");
  const surrender = async () => {
    if (hasVoted || (await confirmed("Give up this battle as lost?", "Surrender"))) {
      ask("battle_surrender", { on: !hasVoted });
    }
  };

  return [
    button("Auto", () => ask("battle_auto", { on: !isOnAuto }), {
      ...whileLive,
      "aria-pressed": isOnAuto,
    }),
    hasOpponents(view) &&
      button("Surrender", surrender, { ...whileLive, "aria-pressed": hasVoted }),
    button("Leave", () => leaveFight(view), { class: "small quiet" }),
  ];
}

/**
 * @param {LiveView} view
 * @param {() => void} close
 */
function controls(view, close) {
  const changeSpeed = () => {
    playback.speed = SPEEDS[(SPEEDS.indexOf(playback.speed) + 1) % SPEEDS.length];
    redraw();
  };
  const stopWatching = async () => (await ask("battle_unwatch")) && close();

  return html(
    "div.actions",
    {},
    button(`${playback.speed}×`, changeSpeed, { ...LOCAL, key: "speed", title: "Speed" }),
    button("Skip", () => playback.skip(), {
      ...LOCAL,
      id: "skip",
      title: "Esc",
      "data-unavailable": !playback.busy,
    }),
    view.role === "fight" && fightControls(view),
    view.role === "watch" && button("Leave", stopWatching, { class: "small quiet" }),
    view.role === "replay" && button("Leave", close, { class: "small quiet", "data-local": true }),
  );
}

/**
 * @param {LiveView} view
 * @param {() => void} close Closes the battle's screen.
 */
export function drawBar(view, close) {
  render(byId("battle-bar"), title(view), !view.ending && controls(view, close));
}
