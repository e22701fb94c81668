// The sections of the page between battles.

import { button, byId, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { startCollection } from "../keeping/collection.js";
import { hasMarket, marketSection } from "../keeping/exchanges.js";
import { heroesSection, startHeroes } from "../keeping/heroes.js";
import { pollVariables } from "../keeping/variables.js";
import { client, isOffered, onExit } from "../session.js";
import { accountSection, startAccount } from "./account.js";
import { arenaSection, refreshQueues, startArena } from "./arena.js";
import { friendsSection } from "./friends.js";
import { historySection, refreshHistory, startHistory } from "./history.js";
import { ladderSection, rankedQueues, refreshLadder, startLadder } from "./ladder.js";
import { lists, pollLists, refreshLists, startLists } from "./lists.js";
import { partyPanel } from "./party.js";
import { stagesSection } from "./stages.js";
import { drawTown, pollTown, refreshTown, startTown } from "./town.js";

/** @import { Profile } from "../../shared/sdk/types/protocol.js" */
/** @import { Child } from "../../shared/dom.js" */

const POLL_MS = 2000;

/** @type {Record<string, (profile: Profile) => Child>} */
const SECTIONS = {
  Adventure: (profile) => [
    partyPanel(profile),
    isOffered("battles") && stagesSection(profile),
    isOffered("matchmaking") && arenaSection(),
  ],
  Heroes: heroesSection,
  Market: marketSection,
  Ladder: ladderSection,
  Friends: friendsSection,
  Replays: historySection,
  Account: accountSection,
};

let current = "Adventure";

/** Reads again all that may have changed while the player was away. */
export function refreshLobby() {
  refreshTown();
  refreshLists();
  refreshQueues();
  refreshHistory();
  if (current === "Ladder") {
    refreshLadder();
  }
}

export function startLobby() {
  startAccount();
  startArena();
  startCollection();
  startHeroes();
  startHistory();
  startLadder();
  startLists();
  startTown();
  onExit(() => (current = "Adventure"));

  setInterval(() => {
    if (client.status === "online" && !document.hidden && !byId("lobby").hidden) {
      pollTown();
      pollLists();
      pollVariables();
    }
  }, POLL_MS);
}

export function tabs() {
  /** @type {Record<string, boolean | undefined>} */
  const isAbsent = { Market: !hasMarket(), Ladder: rankedQueues().length === 0 };
  const names = Object.keys(SECTIONS).filter((name) => !isAbsent[name]);
  return names.map((name) => {
    const open = () => {
      current = name;
      if (name === "Ladder") {
        refreshLadder();
      }
      redraw();
    };
    return button(name, open, {
      class: "tab",
      "aria-current": name === current,
      "data-badge": (name === "Friends" && lists.requests.length) || undefined,
    });
  });
}

/** @param {Profile} profile */
export function drawLobby(profile) {
  render(byId("lobby"), SECTIONS[current](profile));
  drawTown();
}
