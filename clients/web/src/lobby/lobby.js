// The sections of the page between battles.

import { button, byId, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { client, isOffered, onExit } from "../session.js";
import { arenaSection, refreshQueues, startArena } from "./arena.js";
import { friendsSection } from "./friends.js";
import { heroesSection, startHeroes } from "./heroes.js";
import { historySection, refreshHistory, startHistory } from "./history.js";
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
    isOffered("battles") && stagesSection(),
    isOffered("matchmaking") && arenaSection(),
  ],
  Heroes: heroesSection,
  Friends: friendsSection,
  Replays: historySection,
};

let current = "Adventure";

/** Reads again all that may have changed while the player was away. */
export function refreshLobby() {
  refreshTown();
  refreshLists();
  refreshQueues();
  refreshHistory();
}

export function startLobby() {
  startArena();
  startHeroes();
  startHistory();
  startLists();
  startTown();
  onExit(() => (current = "Adventure"));

  setInterval(() => {
    if (client.status === "online" && !document.hidden && !byId("lobby").hidden) {
      pollTown();
      pollLists();
    }
  }, POLL_MS);
}

export function tabs() {
  return Object.keys(SECTIONS).map((name) => {
    const open = () => {
      current = name;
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
