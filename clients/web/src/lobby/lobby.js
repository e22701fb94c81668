// The sections of the page between battles.

import { button, byId, render } from "../dom.js";
import { redraw } from "../session.js";
import { heroesSection } from "./heroes.js";
import { historySection, refreshHistory } from "./history.js";
import { partyPanel } from "./party.js";
import { friendRequestCount, friendsSection } from "./people.js";
import { stagesSection } from "./stages.js";

/** @import { Profile } from "../../sdk/types/protocol.js" */
/** @import { Child } from "../dom.js" */

/** @type {Record<string, (profile: Profile) => Child>} */
const SECTIONS = {
  Adventure: (profile) => [partyPanel(profile), ...stagesSection()],
  Heroes: heroesSection,
  Friends: friendsSection,
  Replays: historySection,
};

let current = "Adventure";

/** So that the next account does not open on what this one was looking at. */
export function resetLobby() {
  current = "Adventure";
}

export function tabs() {
  return Object.keys(SECTIONS).map((name) => {
    const open = () => {
      current = name;
      if (name === "Replays") {
        refreshHistory();
      }
      redraw();
    };
    return button(name, open, {
      class: "tab",
      "aria-current": name === current,
      "data-badge": (name === "Friends" && friendRequestCount()) || undefined,
    });
  });
}

/** @param {Profile} profile */
export function drawLobby(profile) {
  render(byId("lobby"), SECTIONS[current](profile));
}
