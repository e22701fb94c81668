// The paged lists: players, battles, mutes and bans.

import { html } from "../shared/dom.js";
import { momentWords } from "../shared/time.js";
import { actions, buttonsFor } from "./actions.js";
import { Refusal, call } from "./api.js";
import { duration } from "./format.js";
import { badge } from "./parts.js";

/** @import { Battle, Player, Sanction } from "./api.js" */
/** @import { Child } from "../shared/dom.js" */

const PAGE_SIZE = "50";
const NAME_CHARACTERS_MAX = 24;
const PLAYER_HEADINGS = ["Name", "Id", "Level", "State", "Battle", ""];
const PLAYER_ID = /^[ -~]{1,64}$/;

/**
 * @template Entry
 * @param {string} list
 * @param {Record<string, string>} query
 * @returns {Promise<{entries: Entry[], next?: string}>}
 */
export async function readPage(list, query) {
  const given = Object.entries({ ...query, limit: PAGE_SIZE }).filter(([, value]) => value !== "");
  /** @type {Record<string, Entry[]> & {next?: string}} */
  const page = await call("GET", `${list}?${new URLSearchParams(given)}`);
  return { entries: page[list === "accounts" ? "players" : list], next: page.next };
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {string} whenEmpty
 * @returns {HTMLElement}
 */
function table(headings, rows, whenEmpty) {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((row) =>
    html("tr", {}, ...row.map((cell, index) => html("td", { title: headings[index] }, cell))),
  );
  return html(
    "div.card.list",
    {},
    rows.length > 0
      ? html("table", {}, html("thead", {}, head), html("tbody", {}, ...body))
      : html("p.quiet", {}, whenEmpty),
  );
}

/**
 * @param {string} list
 * @param {string} after
 * @param {string | undefined} next
 * @returns {HTMLElement}
 */
export function pager(list, after, next) {
  return html(
    "div.actions",
    {},
    after !== "" && html("a", { href: `#${list}` }, "First page"),
    next !== undefined && html("a", { href: `#${list}/${encodeURIComponent(next)}` }, "Next page"),
  );
}

/**
 * @param {string} battle
 * @returns {HTMLElement}
 */
function watchLink(battle) {
  return html("a", { href: `#watch/${encodeURIComponent(battle)}` }, "Watch");
}

/** @param {Player} player */
function ratingsLink({ id, name }) {
  const href = `#ratings/${encodeURIComponent(id)}`;
  return html("a", { href, "aria-label": `Ratings of ${name}` }, "Ratings");
}

/**
 * @param {Player} player
 * @returns {Child[]}
 */
function playerRow(player) {
  return [
    html("bdi", {}, player.name),
    html("code", {}, player.id),
    html("span.level", {}, `${player.level} · `, ratingsLink(player)),
    html(
      "span",
      {},
      player.online ? badge("online", "good") : badge("offline", "quiet"),
      player.party !== undefined && badge("in a party", "quiet"),
      player.muted && badge("muted", "warn"),
      player.banned && badge("banned", "bad"),
    ),
    player.battle !== undefined && watchLink(player.battle),
    buttonsFor(player, [
      ...(player.online ? [actions.kick] : []),
      player.muted ? actions.unmute : actions.mute,
      player.banned ? actions.unban : actions.ban,
      actions.rename,
      actions.revoke,
      actions.export,
      actions.delete,
    ]),
  ];
}

/**
 * @param {string} id
 * @returns {Promise<Player[]>} The one with this id, online or not; or none.
 */
async function lookUp(id) {
  try {
    /** @type {{player: Player}} */
    const answer = await call("GET", `players/${encodeURIComponent(id)}`);
    return [answer.player];
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) {
      return [];
    }
    throw error;
  }
}

/**
 * Those online whose name or id holds the search, and then the offline accounts that it names.
 * @param {string} after
 * @param {string} search
 * @returns {Promise<Node[]>}
 */
export async function showPlayers(after, search) {
  /** @type {{entries: Player[], next?: string}} */
  const { entries, next } = await readPage("players", { after, search });
  const whenEmpty = search === "" ? "Nobody is online." : "Nobody online matches.";
  const online = [
    table(PLAYER_HEADINGS, entries.map(playerRow), whenEmpty),
    pager("players", after, next),
  ];
  return search === "" ? online : [...online, ...(await showAccounts("", search, entries))];
}

/**
 * The accounts whose name begins with the search, and the one whose id it is.
 * @param {string} after
 * @param {string} search
 * @param {Player[]} listed Those that the page shows already.
 * @returns {Promise<Node[]>}
 */
export async function showAccounts(after, search, listed = []) {
  const isUnlisted = (/** @type {string} */ id) => !listed.some((player) => player.id === id);
  const withId =
    after === "" && PLAYER_ID.test(search) && isUnlisted(search) ? await lookUp(search) : [];
  /** @type {{entries: Player[], next?: string}} */
  const { entries, next } =
    [...search].length <= NAME_CHARACTERS_MAX
      ? await readPage("accounts", { after, name: search })
      : { entries: [] };
  const byName = entries.filter(({ id }) => isUnlisted(id) && id !== withId[0]?.id);

  return [
    html("h2", {}, "Other accounts"),
    table(
      PLAYER_HEADINGS,
      [...withId, ...byName].map(playerRow),
      next === undefined
        ? "No other account has that id, or a name that begins so."
        : "None on this page.",
    ),
    pager("accounts", after, next),
  ];
}

/**
 * @param {string} after
 * @returns {Promise<Node[]>}
 */
export async function showBattles(after) {
  /** @type {{entries: Battle[], next?: string}} */
  const { entries, next } = await readPage("battles", { after });
  const rows = entries.map((battle) => [
    html("code", {}, battle.battle),
    battle.stage,
    String(battle.round),
    html(
      "span",
      {},
      battle.players.flatMap(({ name, bot, online }, index) => [
        index > 0 && ", ",
        html("bdi", { class: online ? "" : "quiet" }, online || bot ? name : `${name} (offline)`),
      ]),
    ),
    duration(Date.now() - battle.started_at),
    watchLink(battle.battle),
  ]);

  return [
    table(["Battle", "Stage", "Round", "Players", "Age", ""], rows, "No battle is going on."),
    pager("battles", after, next),
  ];
}

/**
 * @param {"mutes" | "bans"} list
 * @param {string} after
 * @returns {Promise<Node[]>}
 */
export async function showSanctions(list, after) {
  /** @type {{entries: Sanction[], next?: string}} */
  const { entries, next } = await readPage(list, { after });
  const lift = list === "mutes" ? actions.unmute : actions.unban;
  const rows = entries.map((sanction) => [
    html("bdi", {}, sanction.name),
    html("code", {}, sanction.player),
    sanction.reason,
    momentWords(sanction.made_at),
    sanction.ends_at === undefined ? "Permanent" : momentWords(sanction.ends_at),
    buttonsFor({ id: sanction.player, name: sanction.name }, [lift]),
  ]);

  return [
    table(["Name", "Id", "Reason", "Since", "Until", ""], rows, `There are no ${list}.`),
    pager(list, after, next),
  ];
}

/**
 * @param {string} id A player's.
 * @returns {Promise<Node[]>}
 */
export async function showRatings(id) {
  const [player] = await lookUp(id);
  if (player === undefined) {
    return [html("p.quiet", {}, "No account has that id.")];
  }

  /** @type {{ratings: {queue: string, rating: number, battles: number, rank?: number}[]}} */
  const { ratings } = await call("GET", `players/${encodeURIComponent(id)}/ratings`);
  const rows = ratings.map(({ queue, rating, rank = "Not listed", battles }) =>
    [queue, rating, rank, battles].map(String),
  );
  return [
    html("h2", {}, "Ratings of ", html("bdi", {}, player.name)),
    table(["Queue", "Rating", "Rank", "Battles this season"], rows, "No queue is ranked."),
  ];
}
