// The battle screen, for a fight, for a spectator and for a replay.

import { Playback } from "../../sdk/src/index.js";
import { button, byId, html, isTyping, render } from "../dom.js";
import { ask, assetWords, client, loadCatalog, redraw, session, toast } from "../session.js";
import { commandPanel, freeEnter, handleCommandKey } from "./commands.js";
import { animate, durationOf } from "./effects.js";
import { inspection, scene } from "./field.js";
import { countdown, orderStrip, resultPanel, secondsLeft, sharedThings, title } from "./hud.js";
import { logEvent } from "./log.js";
import { currentOrder, forgetPick, pick } from "./orders.js";
import { Replay } from "./replay.js";
import { View } from "./view.js";

/** @import { PlaybackEvents } from "../../sdk/src/index.js" */
/** @import { Battle, Outcome, RatingSync } from "../../sdk/types/protocol.js" */

const SPEEDS = [1, 2, 0.5];
const COUNTDOWN_TICK_MS = 200;

/** @type {Record<Outcome, string>} */
const OUTCOMES = {
  victory: "Victory",
  defeat: "Defeat",
  draw: "Draw",
  fled: "You fled",
  aborted: "Called off",
};

// It hurries when results pile up, as they do when the AI plays for everyone.
/** @type {Playback} */
const playback = new Playback({
  duration: (event) => durationOf(event) / Math.max(1, playback.backlog),
});

/** @type {View | undefined} */
let view;
/** @type {Replay | undefined} */
let replay;
/** @type {RatingSync | undefined} */
let rating;
/** @type {number | undefined} */
let shownSeconds;

export function isBattleShown() {
  return view !== undefined;
}

export function closeBattle() {
  view = replay = undefined;
  playback.skip();
  redraw();
}

/** Closes a live battle that the server did not speak of when the player logged in again. */
export function closeBattleIfGone() {
  if (view && !view.ending && view.role !== "replay" && !client.state.battle && !playback.busy) {
    closeBattle();
  }
}

/** @param {string} battle */
export async function watchReplay(battle) {
  const page = await ask("replay_get", { battle });
  if (page?.state !== undefined && client.state.battle === null) {
    replay = new Replay(battle, page);
    playback.push({ ...page.state, type: "battle_start_sync" });
  }
}

/** @param {Battle} state */
function open(state) {
  if (view?.state.battle !== state.battle || replay !== undefined) {
    byId("log").replaceChildren();
    scrollTo(0, 0);
  }
  if (replay === undefined && state.content !== session.content && session.content !== "") {
    loadCatalog();
  }

  view = new View(state, replay ? "replay" : state.spectator ? "watch" : "fight");
  pick({});
}

/** @param {PlaybackEvents["event"]} shown */
function show({ event, durationMs, skipped }) {
  if (view === undefined) {
    return;
  }

  if (event.kind === "skip" || (event.kind === "action" && event.by !== "trigger")) {
    view.setActor(event.unit);
  }
  logEvent(view, event);
  if (!skipped) {
    animate(view, event, durationMs);
  }
  redraw();
}

/** @param {PlaybackEvents["end"]} message */
function finish(message) {
  const shown = view?.state.battle === message.battle ? view : undefined;
  if (message.type === "battle_end_sync") {
    const { outcome, rewards, battle } = message;
    ask("battle_ack", { battle });
    ask("profile_get");
    if (shown === undefined) {
      toast(["Your last battle", OUTCOMES[outcome], ...assetWords(rewards)].join(" · "));
    } else {
      shown.ending = { title: OUTCOMES[outcome], outcome, result: message };
    }
  } else if (shown !== undefined) {
    const winner = shown.state.players.find(({ side }) => side === message.winner);
    shown.ending = { title: winner ? `${winner.name} wins` : "It is over", outcome: "draw" };
  }
  redraw();
}

/** @param {View} shown */
function openPrompt(shown) {
  const waiting = playback.busy || shown.role !== "fight" || shown.auto;
  return waiting ? null : client.state.prompt;
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const order = view && !view.ending && currentOrder(view, openPrompt(view));
  if (view && order) {
    handleCommandKey(view, order, event);
  } else if (view && playback.busy && event.key === "Escape" && !isTyping()) {
    playback.skip();
  }
}

export function startBattle() {
  client.on("message", (message) => {
    if (message.type === "battle_start_sync") {
      replay = undefined;
    }
    playback.push(message);
  });
  client.on("rating_sync", (message) => (rating = message));
  client.on("battle_surrender_recv", ({ players }) =>
    toast(`Votes to surrender: ${players.length}.`),
  );

  playback.on("start", open);
  playback.on("event", show);
  playback.on("end", finish);
  playback.on("idle", () => {
    view?.setActor(undefined);
    forgetPick();
  });
  // A click that comes from the keyboard has no `detail`, and keeps its place.
  byId("battle").addEventListener("click", ({ detail }) => detail > 0 && freeEnter());
  addEventListener("keydown", handleKey);
  setInterval(tickCountdown, COUNTDOWN_TICK_MS);
}

/**
 * @param {number} elapsedMs
 * @returns {boolean} Whether more is to be shown without anybody's doing.
 */
export function tickBattle(elapsedMs) {
  if (!replay?.paused) {
    playback.update(elapsedMs);
  }

  if (view && !view.ending && replay && !replay.paused && !playback.busy) {
    const { outcome } = replay;
    view.ending = outcome && { title: OUTCOMES[outcome], outcome };
    replay.feed(playback);
    redraw();
  }
  return !replay?.paused && (playback.busy || (replay !== undefined && !view?.ending));
}

function tickCountdown() {
  if (shownSeconds !== secondsLeft()) {
    shownSeconds = secondsLeft();
    redraw();
  }
}

/** @param {View} shown */
function controls(shown) {
  const small = { class: "small" };
  const whileLive = { ...small, disabled: !shown.isLive };
  const hasOpponents = shown.state.players.some(({ side }) => side !== shown.side);
  const changeSpeed = () => {
    playback.speed = SPEEDS[(SPEEDS.indexOf(playback.speed) + 1) % SPEEDS.length];
    redraw();
  };
  const toggleAuto = async () => {
    const on = !shown.auto;
    shown.auto = (await ask("battle_auto", { on })) ? on : shown.auto;
    redraw();
  };
  const togglePause = () => {
    Object.assign(replay ?? {}, { paused: !replay?.paused });
    redraw();
  };
  const leave = {
    fight: () =>
      shown.isLive
        ? confirm("Leave this battle, with no reward?") && ask("battle_leave")
        : playback.skip(),
    watch: () => ask("battle_unwatch").then(closeBattle),
    replay: closeBattle,
  }[shown.role];

  return html(
    "div.actions",
    {},
    replay && button(replay.paused ? "Play" : "Pause", togglePause, { ...small, key: "pause" }),
    button(`${playback.speed}×`, changeSpeed, { ...small, key: "speed", title: "Speed" }),
    button("Skip", () => playback.skip(), { ...small, disabled: !playback.busy, title: "Esc" }),
    shown.role === "fight" &&
      button("Auto", toggleAuto, { ...whileLive, "aria-pressed": shown.auto }),
    shown.role === "fight" &&
      hasOpponents &&
      button("Surrender", () => ask("battle_surrender"), whileLive),
    button("Leave", leave, { class: "small quiet" }),
  );
}

/** @param {View} shown */
function afterwards({ state, role, ending }) {
  const canReplay = role !== "watch" && state.ended && ending?.outcome !== "aborted";
  return [
    button("Continue", closeBattle, { class: "primary", id: "continue" }),
    canReplay && button("Watch the replay", () => watchReplay(state.battle)),
  ];
}

export function drawBattle() {
  if (view === undefined) {
    return;
  }

  const { ending, role } = view;
  const prompt = openPrompt(view);
  const order = ending ? undefined : currentOrder(view, prompt);
  const hadResult = byId("continue") !== null;

  byId("commands").hidden = role !== "fight" || ending !== undefined;
  render(byId("battle-bar"), title(view), !ending && controls(view));
  render(byId("commands"), !ending && commandPanel(view, prompt, order));
  render(byId("scene"), scene(view, order));
  render(
    byId("overlay"),
    ending
      ? resultPanel(ending, rating, afterwards(view))
      : [orderStrip(view), role === "fight" && countdown(), sharedThings(view), inspection(view)],
  );

  if (!hadResult && !isTyping()) {
    byId("continue")?.focus();
  }
}
