// Signing in, the figures at the top, and keeping the chosen view fresh.
import { actions, outcomes, perform } from "./actions.js";
import { call, hasToken, Refusal, setToken } from "./api.js";
import { find, make, patch } from "./dom.js";
import { bytes, duration } from "./format.js";
import { showAccounts, showBattles, showPlayers, showSanctions } from "./lists.js";
import { setLinkUp } from "./steady.js";
import { showBattle } from "./watch.js";

/** @import { Status } from "./api.js" */

const REFRESH_MS = 1000;
/** A link can die with its socket still open, and the page must not go on saying "ready". */
const STATUS_TIMEOUT_MS = 5000;
const RATE_WINDOW_MS = 10000;

/** @type {Record<string, string>} Each view, with the tab that it is under. */
const TABS = {
  players: "players",
  accounts: "players",
  battles: "battles",
  watch: "battles",
  mutes: "mutes",
  bans: "bans",
};

const search = find("search", HTMLInputElement);

let latestRefresh = 0;
let refreshTimer = 0;

/** @type {Status[]} Oldest first. */
let recent = [];

/**
 * @param {string} text
 * @param {string} tone
 */
function showState(text, tone) {
  const state = find("state", HTMLElement);
  state.className = `badge ${tone}`;
  patch(state, [new Text(text)]);
}

/**
 * @param {Status} status
 * @returns {string}
 */
function turnsPerSecond(status) {
  const ageOf = (/** @type {Status} */ earlier) => status.uptime_ms - earlier.uptime_ms;
  recent = [...recent.filter((each) => ageOf(each) > 0 && ageOf(each) <= RATE_WINDOW_MS), status];
  if (ageOf(recent[0]) < REFRESH_MS) {
    return "–";
  }

  const rate = ((status.turns - recent[0].turns) * 1000) / ageOf(recent[0]);
  return rate.toLocaleString([], { maximumFractionDigits: rate < 10 ? 1 : 0 });
}

/** @param {Status} status */
function showStatus(status) {
  showState(status.state, status.state === "ready" ? "good" : "warn");
  patch(find("release", HTMLElement), [
    new Text(`${status.version}, content ${status.content.slice(0, 12)}`),
  ]);

  const drain = status.state === "draining" ? actions.undrain : actions.drain;
  patch(find("drain", HTMLElement), [new Text(drain.label)]);
  find("drain", HTMLElement).onclick = () => perform(drain);

  const figures = [
    ["Players", status.players.toLocaleString()],
    ["Connections", status.connections.toLocaleString()],
    ["Parties", status.parties.toLocaleString()],
    ["Battles", status.battles.toLocaleString()],
    ["Turns a second", turnsPerSecond(status)],
    [
      status.disk_low ? "Free disk: too low" : "Free disk",
      bytes(status.disk_free_bytes),
      status.disk_low ? "bad" : "",
    ],
    ["Up for", duration(status.uptime_ms)],
  ];
  patch(
    find("figures", HTMLElement),
    figures.map(([name, value, tone = ""]) =>
      make("div", { className: tone }, make("dt", {}, name), make("dd", {}, value)),
    ),
  );
}

/** @returns {Promise<Node[]>} The view that the address names, as #view/argument. */
async function readView() {
  const [written, encoded = ""] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(TABS, written) ? written : "players";
  const argument = decodeURIComponent(encoded);
  const sought = search.value.trim();

  search.hidden = TABS[name] !== "players";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${TABS[name]}` ? "page" : null;
  }

  switch (name) {
    case "battles":
      return showBattles(argument);
    case "watch":
      return showBattle(argument);
    case "mutes":
    case "bans":
      return showSanctions(name, argument);
    case "accounts":
      return argument !== "" && sought !== ""
        ? showAccounts(argument, sought)
        : showPlayers("", sought);
    default:
      return showPlayers(argument, sought);
  }
}

/** @param {string} reason */
function signOut(reason) {
  setToken(null);
  latestRefresh++;
  clearTimeout(refreshTimer);

  find("view", HTMLElement).replaceChildren();
  find("console", HTMLElement).hidden = true;
  find("sign-in", HTMLElement).hidden = false;
  find("sign-in-error", HTMLElement).textContent = reason;
  find("token", HTMLElement).focus();
}

/** @param {unknown} error */
function showFailure(error) {
  if (error instanceof Refusal && (error.status === 401 || error.status === 403)) {
    signOut(
      error.message.includes("Authorization") ? "That is not a current token." : error.message,
    );
  } else if (error instanceof Refusal) {
    patch(find("view", HTMLElement), [make("p", { className: "card bad" }, error.message)]);
  } else if (find("console", HTMLElement).hidden) {
    signOut("The server cannot be reached.");
  } else {
    setLinkUp(false);
    showState("unreachable", "bad");
  }
}

/**
 * Only the latest refresh may draw, so that a slow answer never covers a newer one.
 * @returns {Promise<void>}
 */
async function refresh() {
  const mine = ++latestRefresh;
  clearTimeout(refreshTimer);
  if (!hasToken()) {
    signOut("");
    return;
  }

  try {
    /** @type {Status} */
    const status = await call("GET", "status", undefined, STATUS_TIMEOUT_MS);
    if (mine === latestRefresh) {
      find("sign-in", HTMLElement).hidden = true;
      find("console", HTMLElement).hidden = false;
      setLinkUp(true);
      showStatus(status);
    }

    const view = await readView();
    if (mine === latestRefresh) {
      patch(find("view", HTMLElement), view);
    }
  } catch (error) {
    if (mine === latestRefresh) {
      showFailure(error);
    }
  }

  if (mine === latestRefresh && !document.hidden) {
    refreshTimer = setTimeout(refresh, REFRESH_MS);
  }
}

function startSearch() {
  location.replace("#players");
  refresh();
}

find("sign-in", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  setToken(find("token", HTMLInputElement).value.trim());
  find("sign-in", HTMLFormElement).reset();
  refresh();
};
find("sign-out", HTMLElement).onclick = () => signOut("");
find("reload", HTMLElement).onclick = () => perform(actions.reload);
search.addEventListener("input", (event) => {
  if (!(event instanceof InputEvent && event.isComposing)) {
    startSearch();
  }
});
search.addEventListener("compositionend", startSearch);

outcomes.addEventListener("done", refresh);
window.addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", refresh);
refresh();
