// Signing in, the figures at the top, and keeping the chosen view fresh.

import { cancelQuestion } from "../shared/confirm.js";
import { byId, html } from "../shared/dom.js";
import { setLinkUp } from "../shared/steady.js";
import { actions, outcomes, perform } from "./actions.js";
import { Refusal, call, hasToken, setToken } from "./api.js";
import { bytes, duration } from "./format.js";
import { showAccounts, showBattles, showPlayers, showRatings, showSanctions } from "./lists.js";
import { show } from "./parts.js";
import { showReports } from "./reports.js";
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
  ratings: "players",
  battles: "battles",
  watch: "battles",
  reports: "reports",
  "closed-reports": "reports",
  mutes: "mutes",
  bans: "bans",
};

const signIn = /** @type {HTMLFormElement} */ (byId("sign-in"));
const search = /** @type {HTMLInputElement} */ (byId("search"));

let latestRefresh = 0;
let refreshTimer = 0;

/** @type {Status[]} Oldest first. */
let recent = [];

/**
 * @param {string} text
 * @param {string} tone
 */
function showState(text, tone) {
  byId("state").className = `badge ${tone}`;
  show("state", text);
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
  show("release", `${status.version}, content ${status.content.slice(0, 12)}`);

  const drain = status.state === "draining" ? actions.undrain : actions.drain;
  show("drain", drain.label);
  byId("drain").onclick = () => perform(drain);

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
  show(
    "figures",
    figures.map(([name, value, tone = ""]) =>
      html("div", { class: tone }, html("dt", {}, name), html("dd", {}, value)),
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
    case "reports":
    case "closed-reports":
      return showReports(name, argument);
    case "mutes":
    case "bans":
      return showSanctions(name, argument);
    case "ratings":
      return showRatings(argument);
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
  setToken();
  cancelQuestion();
  latestRefresh++;
  clearTimeout(refreshTimer);

  byId("view").replaceChildren();
  byId("console").hidden = true;
  signIn.hidden = false;
  byId("sign-in-error").textContent = reason;
  byId("token").focus();
}

/** @param {unknown} error */
function showFailure(error) {
  if (error instanceof Refusal && (error.status === 401 || error.status === 403)) {
    signOut(
      error.message.includes("Authorization") ? "That is not a current token." : error.message,
    );
  } else if (error instanceof Refusal) {
    show("view", [html("p.card.bad", {}, error.message)]);
  } else if (byId("console").hidden) {
    signOut("The server cannot be reached.");
  } else {
    cancelQuestion();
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
      signIn.hidden = true;
      byId("console").hidden = false;
      setLinkUp(true);
      showStatus(status);
    }

    const view = await readView();
    if (mine === latestRefresh) {
      show("view", view);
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

signIn.addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(/** @type {HTMLInputElement} */ (byId("token")).value.trim());
  signIn.reset();
  refresh();
});
byId("sign-out").onclick = () => signOut("");
byId("reload").onclick = () => perform(actions.reload);
byId("prune").onclick = () => perform(actions.prune);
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
