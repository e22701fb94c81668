// The ranked queues' ladders, and their seasons.

import { assetWords, catalog, nameOf } from "../../shared/catalog.js";
import { button, classNames, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { whileOut } from "../../shared/steady.js";
import { momentWords } from "../../shared/time.js";
import { language } from "../language.js";
import { askQuietly, client, isOffered, onExit, toast } from "../session.js";
import { queueEntry, refreshQueues } from "./arena.js";
import { showPerson } from "./person.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

const SCOPES = /** @type {const} */ ([
  ["top", "Top"],
  ["around", "Around you"],
  ["friends", "Among friends"],
]);

/** @type {{queue?: string, scope: typeof SCOPES[number][0]}} */
let chosen = { scope: "top" };
/** @type {Protocol.LeaderboardGetReply | undefined} */
let ladder;
let latestRead = 0;

export function rankedQueues() {
  return (catalog.queues ?? []).filter(({ ranked }) => ranked);
}

function shownQueue() {
  return rankedQueues().find(({ id }) => id === chosen.queue) ?? rankedQueues().at(0);
}

/** @param {string} [after] Without it, the list starts again. */
export async function refreshLadder(after) {
  const queue = shownQueue()?.id;
  const read = ++latestRead;
  const asked = { scope: chosen.scope, after, language: language() };
  const page = queue && (await askQuietly("leaderboard_get", { queue, ...asked }));
  if (page && read === latestRead) {
    const isNew = (/** @type {Protocol.Player} */ { id }) => !page.players.some((p) => p.id === id);
    const earlier = after === undefined ? [] : (ladder?.players.filter(isNew) ?? []);
    ladder = { ...page, players: [...earlier, ...page.players] };
    redraw();
  }
}

/** @param {Protocol.SeasonFinish} finish */
function finishWords({ rank, rating, rewards }) {
  return [`Rank ${rank}`, `Rating ${rating}`, ...assetWords(rewards)].join(" · ");
}

export function startLadder() {
  const renew = () => ladder && refreshLadder();
  client.on("rating_sync", renew);
  client.on("tables_sync", renew);
  client.on("season_end_sync", (finish) => {
    toast(`The season in ${nameOf("queues", finish.queue)} is over. ${finishWords(finish)}`);
    refreshQueues();
    renew();
  });
  onExit(() => {
    chosen = { scope: "top" };
    ladder = undefined;
    latestRead++;
  });
}

/**
 * @param {string} label
 * @param {boolean} isChosen
 * @param {Partial<typeof chosen>} change
 */
function choice(label, isChosen, change) {
  const choose = () => {
    chosen = { ...chosen, ...change };
    return whileOut(refreshLadder());
  };
  return button(label, choose, {
    class: classNames({ small: true, quiet: !isChosen }),
    "aria-pressed": String(isChosen),
  });
}

/** @param {Protocol.SeasonReward} reward */
function rewardRow({ rank, top_percent, min_battles, assets }) {
  const share = top_percent === 100 ? "Everyone ranked" : `Top ${top_percent}%`;
  const reach = rank === undefined ? share : rank === 1 ? "First place" : `Top ${rank}`;
  const needs = min_battles > 1 ? [`from ${min_battles} rated battles`] : [];
  const words = [...assetWords(assets), ...needs].join(" · ");
  return html("li.line", {}, html("span.chip", {}, reach), words);
}

/** @param {Protocol.LeaderboardGetReply} shown */
function seasonPanel({ season, last_season }) {
  return (
    (season || last_season) &&
    html(
      "section.panel",
      { key: "season" },
      html("h2", {}, season?.name ?? "Between seasons"),
      season && html("p", {}, `Ends ${momentWords(season.ends_at)}`),
      season && html("ul", {}, season.rewards.map(rewardRow)),
      last_season && html("p", {}, `Your last season: ${finishWords(last_season)}`),
    )
  );
}

/** @param {Protocol.RankedPlayer} player */
function playerRow(player) {
  const { id, name, level, rank, rating, battles } = player;
  const isOwn = id === ladder?.own?.id;
  const facts = `Level ${level} · ${battles} ${battles === 1 ? "battle" : "battles"}`;
  return html(
    "li.line",
    { key: id },
    html("span.chip", {}, `#${rank}`),
    html("div.who", {}, html("bdi", {}, name), html("small", {}, isOwn && "You · ", facts)),
    !isOwn &&
      button("···", () => showPerson(player), {
        class: "small quiet",
        "aria-label": `More for ${name}`,
        "aria-haspopup": "dialog",
      }),
    html("b", {}, String(rating)),
  );
}

/** @param {Protocol.LeaderboardGetReply} shown */
function standings({ own, total, players, next }) {
  return [
    own
      ? html("p", {}, `You are ranked ${own.rank} of ${total}, with a rating of ${own.rating}.`)
      : html("p.empty", {}, "Finish a ranked battle to get on the ladder."),
    html("ul", { id: "ladder" }, players.map(playerRow)),
    total === 0 && html("p.empty", {}, "Nobody is ranked yet."),
    next !== undefined && button("More", () => whileOut(refreshLadder(next))),
  ];
}

export function ladderSection() {
  const queue = shownQueue();
  const entry = queue && isOffered("matchmaking") ? queueEntry(queue) : undefined;
  const queues = rankedQueues().map(({ id, name }) =>
    choice(name, id === queue?.id, { queue: id }),
  );
  const scopes = SCOPES.map(([scope, label]) => choice(label, scope === chosen.scope, { scope }));
  return [
    html(
      "section.panel",
      { key: "ladder" },
      html("div.heading.filters", {}, html("h2", {}, "Ladder"), entry?.join),
      entry?.note && html("p", { key: "note" }, entry.note),
      html("div.actions.filters", {}, queues),
      html("div.actions.filters", {}, scopes),
      ladder && standings(ladder),
    ),
    ladder && seasonPanel(ladder),
  ];
}
