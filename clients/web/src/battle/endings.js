// How a battle ended, in words and on the result's panel.

import { whoWon } from "../../shared/battle/sentences.js";
import { assetWords } from "../../shared/catalog.js";
import { button, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { movedWords, newsList, newsOf } from "../keeping/gains.js";
import { titleOf } from "../keeping/words.js";
import { client, session } from "../session.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */
/** @import { News } from "../keeping/gains.js" */
/** @import { LiveView } from "./live.js" */
/** @import { Child } from "../../shared/dom.js" */

/**
 * @typedef {object} Ending
 * @property {string} title
 * @property {Protocol.Outcome} [outcome] The player's own, if they fought.
 * @property {string} [note]
 * @property {Protocol.BattleEndSync} [result]
 * @property {News[]} [news] What became of the player's units.
 * @property {number} [level] The player's, before it.
 */

/** @type {Record<Protocol.Outcome, string>} */
const OUTCOMES = {
  victory: "Victory",
  defeat: "Defeat",
  draw: "Draw",
  fled: "You fled",
  aborted: "Called off",
};

/** @type {Record<Exclude<Protocol.BattleWatchEnd["reason"], "ended">, Ending>} */
const CUT_SHORT = {
  aborted: { title: OUTCOMES.aborted },
  forbidden: { title: "Closed", note: "Its players have closed this battle to spectators." },
  in_battle: { title: "Your own battle begins" },
  unavailable: { title: "Out of sight", note: "This battle can no longer be watched." },
};

/** @type {Partial<Record<Protocol.Outcome, number>>} By the outcome for side 0. */
const WINNERS = { victory: 0, defeat: 1, fled: 1 };

const UNRATED = {
  rematch: "unchanged: you have met too often today",
  absence: "unchanged: someone was away",
};

/** @type {Protocol.RatingSync | undefined} */
let lateRating; // For one who left before the battle's end.
client.on("rating_sync", (message) => (lateRating = message));

/**
 * @param {Protocol.BattleEndSync} result
 * @returns {Ending}
 */
export function endingOfFight(result) {
  const { outcome, rewards } = result;
  const news = newsOf(rewards);
  return { title: OUTCOMES[outcome], outcome, result, news, level: session.profile?.level };
}

/**
 * @param {Protocol.Battle} state
 * @param {Protocol.BattleWatchEnd} message
 * @returns {Ending}
 */
export function endingOfWatch(state, { reason, winner }) {
  return reason === "ended" ? { title: whoWon(state, winner) } : CUT_SHORT[reason];
}

/**
 * @param {Protocol.Battle} state
 * @param {Protocol.Outcome} recorded The outcome for side 0.
 * @param {Protocol.Outcome} [own] The viewer's, which differs from their side's if they fled.
 * @returns {Ending}
 */
export function endingOfRecord(state, recorded, own) {
  const winner = WINNERS[recorded];
  if (own === undefined) {
    return { title: recorded === "aborted" ? OUTCOMES.aborted : whoWon(state, winner) };
  }

  const wonAnyway = own === "fled" && winner === state.side;
  const note = wonAnyway ? "Your side won without you." : undefined;
  return { title: OUTCOMES[own], outcome: own, note };
}

/** @param {Ending} ending */
function ownGainsOf({ result, news = [], level = Infinity }) {
  const gains = result ? [...assetWords(result.rewards), ...movedWords(result.rewards)] : [];
  if (result?.outcome === "victory" && gains.length + news.length === 0) {
    gains.push("No reward");
  }
  if (session.profile !== null && session.profile.level > level) {
    gains.push(`Level ${session.profile.level}!`);
  }
  const rating = result?.rating ?? (lateRating?.battle === result?.battle ? lateRating : undefined);
  if (rating !== undefined) {
    const change = `${rating.change < 0 ? "" : "+"}${rating.change}`;
    gains.push(`Rating ${rating.rating} (${rating.reason ? UNRATED[rating.reason] : change})`);
  }
  return gains;
}

/**
 * For a single line, which has room for what is new but not for how each unit has grown.
 * @param {Ending} ending
 */
export function gainsOf(ending) {
  const made = ending.result?.rewards.made ?? [];
  return [...ownGainsOf(ending), ...made.map((instance) => `New: ${titleOf(instance)}`)];
}

/**
 * It takes the focus itself, so that an Enter that was meant for a command does not dismiss it.
 * @param {Ending} ending
 * @param {Child} actions
 */
export function resultPanel(ending, actions) {
  return html(
    `div.result.${ending.outcome ?? "watched"}`,
    { key: "result", id: "result", role: "alert", tabindex: -1 },
    html("h2", {}, ending.title),
    ending.note && html("p", {}, ending.note),
    html(
      "div.actions",
      {},
      ownGainsOf(ending).map((gain) => html("span.chip", {}, gain)),
    ),
    newsList(ending.news ?? []),
    html("div.actions", {}, actions),
  );
}

/** @param {LiveView} view */
export function lastResult(view) {
  const { lastEnding } = view;
  const close = () => {
    view.lastEnding = undefined;
    redraw();
  };
  return (
    lastEnding &&
    html(
      "div.panel.last-result",
      { key: "last result", role: "alert" },
      html(
        "p",
        {},
        html("b", {}, `Last battle: ${lastEnding.title}`),
        html("small", {}, gainsOf(lastEnding).join(" · ")),
      ),
      button("Close", close, { class: "small" }),
    )
  );
}
