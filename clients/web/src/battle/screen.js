// The battle screen, for a fight, for a spectator and for a replay.

import { scene } from "../../shared/battle/field.js";
import { PRESENCES, orderStrip, sharedThings } from "../../shared/battle/hud.js";
import { inspect, inspection } from "../../shared/battle/inspection.js";
import { playback } from "../../shared/battle/playback.js";
import { Replay } from "../../shared/battle/replay.js";
import { drawSeekBar } from "../../shared/battle/seeking.js";
import { listed } from "../../shared/battle/sentences.js";
import { aimingOf } from "../../shared/commands/aiming.js";
import { focusBattle, handleKey } from "../../shared/commands/keys.js";
import { currentOrder, forgetPick, pick } from "../../shared/commands/orders.js";
import { commandPanel } from "../../shared/commands/panel.js";
import { currentQuestion, pickPanel, pickingOnField } from "../../shared/commands/picking.js";
import { cancelQuestion } from "../../shared/confirm.js";
import { button, byId, isTyping, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { learnChanges } from "../keeping/collection.js";
import { showOneOf } from "../lobby/person.js";
import { ask, askQuietly, client, myId, toast } from "../session.js";
import { drawBar } from "./bar.js";
import { clocks, secondsLeft } from "./clocks.js";
import {
  endingOfFight,
  endingOfRecord,
  endingOfWatch,
  gainsOf,
  lastResult,
  resultPanel,
} from "./endings.js";
import { LiveView } from "./live.js";

/** @import { PlaybackEvents } from "../../shared/sdk/src/index.js" */
/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

const DELETED_PREFIX = "guest:deleted-";
const COUNTDOWN_TICK_MS = 200;
const REPLAY_PAGE_STEPS = 100;

/** @type {LiveView | undefined} */
let view;
/** @type {LiveView | undefined} The one that was last drawn. */
let drawn;
/** @type {number | undefined} */
let shownSeconds;

export function isBattleShown() {
  return view !== undefined;
}

export function closeBattle() {
  view = undefined;
  playback.skip();
  redraw();
}

/** Closes a live battle that the server did not speak of when the player logged in again. */
export function closeBattleIfGone() {
  if (view && !view.ending && view.role !== "replay" && !client.state.battle && !playback.busy) {
    closeBattle();
  }
}

/**
 * @param {string} battle
 * @param {string} after
 */
async function fetchSteps(battle, after) {
  const page = await askQuietly("replay_get", { battle, after, limit: REPLAY_PAGE_STEPS });
  if (page === undefined) {
    toast("The rest of the replay did not arrive. Press Play to try again.");
  }
  return page;
}

/**
 * @param {string} battle
 * @param {Protocol.Outcome} [ownOutcome] The player's, if they fought in it.
 */
export async function watchReplay(battle, ownOutcome) {
  const page = await ask("replay_get", { battle });
  if (page?.state !== undefined && client.state.battle === null) {
    closeBattle();
    const replay = new Replay(page.state, page, (after) => fetchSteps(battle, after), ownOutcome);
    view = new LiveView(page.state, myId(), replay);
    replay.rewind();
  }
}

/** @param {Protocol.Battle} state */
function open(state) {
  if (view?.state.battle !== state.battle) {
    const lastEnding = view?.ending?.result ? view.ending : undefined;
    view = Object.assign(new LiveView(state, myId()), { lastEnding });
  }

  view.showFrom(state);
  pick({});
}

function rest() {
  if (view !== undefined) {
    view.actor = undefined;
    view.log.store();
  }
  redraw();
}

/** @param {Protocol.BattleEndSync} result */
function finishFight(result) {
  const ending = endingOfFight(result);
  learnChanges(result.rewards);
  askQuietly("battle_ack", { battle: result.battle });
  askQuietly("profile_get");
  if (view?.role === "fight" && view.state.battle === result.battle) {
    view.ending = ending;
  } else {
    toast(["Your last battle", ending.title, ...gainsOf(ending)].join(" · "));
  }
}

/**
 * @param {LiveView} watched
 * @param {Protocol.BattleWatchEnd} message
 */
async function finishWatch(watched, message) {
  watched.ending = endingOfWatch(watched.state, message);

  // It may have ended while the connection was lost.
  if (message.reason === "unavailable") {
    const record = await askQuietly("replay_get", { battle: message.battle, limit: 1 });
    watched.ending = record ? endingOfRecord(watched.state, record.outcome) : watched.ending;
  }
}

/** @param {PlaybackEvents["end"]} message */
function finish(message) {
  if (message.type === "battle_end_sync") {
    finishFight(message);
  } else if (view?.state.battle === message.battle) {
    finishWatch(view, message);
  }
  redraw();
}

/** @param {Protocol.BattlePresence} message */
function notePresence({ player, presence }) {
  const fighter = view?.state.players.find(({ id }) => id === player);
  if (view === undefined || fighter === undefined) {
    return;
  }

  fighter.presence = presence;
  if (player === myId()) {
    pick({});
  } else {
    view.log.note(`${fighter.name} ${PRESENCES[presence]}.`);
  }
}

/** @param {Protocol.BattleSurrenderRecv} message */
function noteVotes({ players }) {
  if (view !== undefined) {
    const voters = view.state.players.filter(({ id }) => players.includes(id));
    view.surrendering = players;
    toast(`For surrender: ${listed(voters.map(({ name }) => name)) || "nobody"}.`);
  }
}

/** A hidden tab draws no frames. A live battle goes on without them, and a replay waits. */
function noteVisibility() {
  if (view?.replay) {
    view.replay.paused ||= document.hidden;
  } else if (view?.isLive) {
    playback.skip();
  }
  rest();
}

/** @param {MouseEvent} event */
function inspectUnderPointer(event) {
  const sprite = event.target instanceof Element && event.target.closest("[data-unit]");
  if (view && sprite) {
    event.preventDefault();
    inspect(view, Number(sprite.getAttribute("data-unit")));
  }
}

export function startBattle() {
  client.on("message", (message) => playback.push(message));
  client.on("battle_prompt", () => {
    view?.names.learn(view.latest.units);
    forgetPick();
  });
  client.on("battle_end_sync", () => view && cancelQuestion());
  client.on("battle_presence", notePresence);
  client.on("battle_surrender_recv", noteVotes);

  playback.on("start", open);
  playback.on("event", (shown) => view?.show(shown));
  playback.on("end", finish);
  playback.on("idle", rest);

  // A click that comes from the keyboard has no `detail`, and keeps its place.
  byId("battle").addEventListener(
    "click",
    ({ detail, target }) => detail > 0 && !(target instanceof HTMLInputElement) && focusBattle(),
    { capture: true },
  );
  byId("field").addEventListener("contextmenu", inspectUnderPointer);
  addEventListener("keydown", (event) => view && !view.ending && handleKey(view, event));
  document.addEventListener("visibilitychange", noteVisibility);
  setInterval(tickCountdown, COUNTDOWN_TICK_MS);
}

/**
 * @param {number} elapsedMs
 * @returns {boolean} Whether more is to be shown without anybody's doing.
 */
export function tickBattle(elapsedMs) {
  if (view?.replay === undefined) {
    playback.update(elapsedMs);
    return playback.busy;
  }

  const { replay } = view;
  replay.advance(elapsedMs);
  if (replay.isOver && view.ending === undefined) {
    view.ending = endingOfRecord(view.state, replay.outcome, replay.ownOutcome);
    redraw();
  }
  return replay.isMoving;
}

function tickCountdown() {
  if (shownSeconds !== secondsLeft()) {
    shownSeconds = secondsLeft();
    redraw();
  }
}

/** @param {LiveView} shown */
function afterwards({ state, ending, replay }) {
  const hasReplay = state.ended && ending?.outcome !== "aborted";
  const others = state.players.filter(
    ({ id, bot }) => !bot && id !== myId() && !id.startsWith(DELETED_PREFIX),
  );
  return [
    button("Continue", closeBattle, { class: "primary" }),
    replay
      ? button("Watch again", () => replay.seek(0))
      : hasReplay && button("Watch the replay", () => watchReplay(state.battle, ending?.outcome)),
    others.length > 0 &&
      button("Befriend or report", () => showOneOf(others), { "aria-haspopup": "dialog" }),
  ];
}

export function drawBattle() {
  if (view === undefined) {
    return;
  }

  const { ending, role } = view;
  const order = currentOrder(view);
  const question = order ? undefined : currentQuestion(view);
  const hadResult = byId("result") !== null;

  const takesCommands = role === "fight" && ending === undefined;
  byId("commands").hidden = !takesCommands;
  drawBar(view, closeBattle);
  drawSeekBar(view.replay);
  render(
    byId("commands"),
    takesCommands && (question ? pickPanel(question) : commandPanel(view, order)),
  );
  render(byId("inspection"), !ending && inspection(view));
  render(byId("scene"), scene(view, question ? pickingOnField(question) : aimingOf(view, order)));
  render(
    byId("overlay"),
    ending
      ? resultPanel(ending, afterwards(view))
      : [orderStrip(view), role === "fight" && clocks(), sharedThings(view), lastResult(view)],
  );
  view.log.draw();

  if (view !== drawn) {
    scrollTo(0, 0);
  }
  if (!isTyping() && (view !== drawn || (ending && !hadResult))) {
    (byId("result") ?? byId("battle")).focus({ preventScroll: true });
  }
  drawn = view;
}
