// Who is around. A town may hold thousands, so it is searched, and shown a page at a time.

import { button, byId, html, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { askQuietly, myId, onExit } from "../session.js";
import { personRow } from "./person.js";

/** @import { ListedPlayer } from "../../shared/sdk/types/protocol.js" */

const PAGE_SIZE = 20;
const SEARCH_CHARACTERS_MAX = 24;
const TYPING_PAUSE_MS = 200;

/**
 * What the player wants to see. `cursors` has the `after` of each page but the first, up to this one.
 * @type {{search?: string, cursors: string[]}}
 */
let wanted = { cursors: [] };
/** @type {{players: ListedPlayer[], next?: string, of: typeof wanted} | undefined} */
let shown;
/** A search of a large town takes several requests, and is then repeated that much less often. */
let pollsToSkip = 0;
let typingTimer = 0;

export async function refreshTown() {
  const reading = wanted;
  const { search, cursors } = reading;
  /** @type {ListedPlayer[]} */
  const players = [];
  let next = cursors.at(-1);

  pollsToSkip = -1;
  do {
    const limit = PAGE_SIZE - players.length;
    pollsToSkip++;
    const page = await askQuietly("player_list", { scope: "zone", search, after: next, limit });
    if (page === undefined || reading !== wanted) {
      return;
    }
    players.push(...page.players.filter(({ id }) => id !== myId()));
    next = page.next;
  } while (next !== undefined && players.length < PAGE_SIZE);

  if (players.length === 0 && cursors.length > 0) {
    turnTo({ search, cursors: cursors.slice(0, -1) });
    return;
  }
  if (shown?.of !== reading) {
    byId("town-list")?.scrollTo(0, 0);
  }
  shown = { players, next, of: reading };
}

export function pollTown() {
  if (pollsToSkip-- <= 0) {
    refreshTown();
  }
}

/** @param {typeof wanted} page */
function turnTo(page) {
  wanted = page;
  refreshTown();
  redraw();
}

/**
 * An input method's unfinished letters are not searched for.
 * @param {InputEvent} event
 */
function searchSoon({ target, isComposing }) {
  const typed = [.../** @type {HTMLInputElement} */ (target).value.trim()];
  const search = typed.slice(0, SEARCH_CHARACTERS_MAX).join("") || undefined;
  clearTimeout(typingTimer);
  if (!isComposing) {
    typingTimer = setTimeout(() => turnTo({ search, cursors: [] }), TYPING_PAUSE_MS);
  }
}

export function focusTownSearch() {
  byId("around").scrollIntoView();
  byId("town-search").focus();
}

export function startTown() {
  const around = byId("around");
  around.addEventListener("input", (event) => searchSoon(/** @type {InputEvent} */ (event)));
  around.addEventListener("compositionend", (event) => searchSoon(/** @type {any} */ (event)));
  onExit(() => {
    clearTimeout(typingTimer);
    wanted = { cursors: [] };
    shown = undefined;
    render(around);
  });
}

/** @param {NonNullable<typeof shown>} page */
function pager({ next, of: { search, cursors } }) {
  const turn = (/** @type {string} */ label, /** @type {string[] | false} */ to) =>
    button(label, () => to && turnTo({ search, cursors: to }), {
      class: "small",
      "data-unavailable": !to,
      "data-repeats": true,
    });

  return (
    (cursors.length > 0 || next !== undefined) &&
    html(
      "div.pager",
      { key: "pager" },
      turn("Previous", cursors.length > 0 && cursors.slice(0, -1)),
      html("small", {}, `Page ${cursors.length + 1}`),
      turn("Next", next !== undefined && [...cursors, next]),
    )
  );
}

export function drawTown() {
  const rows = shown?.players.map((player) => personRow(player)) ?? [];
  const whenEmpty = shown?.of.search
    ? "Nobody in town has such a name."
    : "Nobody else is here. Open this page in another tab, or add a bot.";

  render(
    byId("around"),
    html("h2", {}, "In town"),
    html("input", {
      id: "town-search",
      type: "search",
      "aria-label": "Search the town",
      placeholder: "Search by name",
      autocomplete: "off",
    }),
    rows.length > 0
      ? html("ul.people", { id: "town-list" }, rows)
      : shown && html("p.empty", {}, whenEmpty),
    shown && pager(shown),
  );
}
