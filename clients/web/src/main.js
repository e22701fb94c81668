// Starts the page, and draws it again whenever something has changed.

import { portrait, portraitOf } from "../shared/art/figures.js";
import { catalog } from "../shared/catalog.js";
import { cancelQuestion } from "../shared/confirm.js";
import { button, byId, html, render } from "../shared/dom.js";
import { redraw, startFrames } from "../shared/frames.js";
import { setLinkUp } from "../shared/steady.js";
import {
  closeBattle,
  closeBattleIfGone,
  drawBattle,
  isBattleShown,
  startBattle,
  tickBattle,
} from "./battle/screen.js";
import { drawChat, startChat } from "./chat/chat.js";
import { meters } from "./keeping/variables.js";
import { languagePicker } from "./language.js";
import { drawLobby, refreshLobby, startLobby, tabs } from "./lobby/lobby.js";
import { drawOffer, startOffers } from "./offers.js";
import { askQuietly, client, loadCatalog, onExit, session, toast } from "./session.js";
import { drawWelcome, rememberProfile, startWelcome } from "./welcome.js";

/** @import { Profile } from "../shared/sdk/types/protocol.js" */

const ZONE = "town";
const ARRIVAL_RETRY_MS = 2000;

/** @type {Profile | undefined} */
let rememberedProfile;

/** @param {Profile} profile */
function levelProgress({ exp }) {
  const thresholds = (catalog.levels ?? []).map((level) => level.exp);
  const from = Math.max(0, ...thresholds.filter((needed) => needed <= exp));
  const to = Math.min(...thresholds.filter((needed) => needed > exp));
  return to === Infinity ? 1 : (exp - from) / (to - from);
}

/** @param {Profile} profile */
function drawHeader(profile) {
  render(
    byId("header"),
    html(
      "h1",
      { "aria-label": "Turnstone" },
      html("img", { src: "icon.svg", alt: "" }),
      html("span", {}, "Turnstone"),
    ),
    html("nav", { "aria-label": "Sections" }, !isBattleShown() && tabs()),
    html("div.means", {}, meters(profile), html("span.purse", {}, `${profile.gold} gold`)),
    html(
      "div.me",
      { title: `${profile.exp} exp` },
      portrait(portraitOf(profile)),
      html(
        "div",
        {},
        html("bdi", {}, profile.name),
        html("small", {}, `Level ${profile.level}`),
        html("span.bar.exp", { vars: { share: levelProgress(profile) } }),
      ),
    ),
    languagePicker(loadCatalog),
    button("Exit", () => client.close(), { class: "small quiet" }),
  );
}

function draw() {
  const { profile } = session;
  const fighting = isBattleShown();
  byId("welcome").hidden = profile !== null;
  byId("game").hidden = profile === null;
  byId("battle").hidden = byId("log-panel").hidden = !fighting;
  byId("lobby").hidden = byId("around").hidden = fighting;

  setLinkUp(client.status === (profile === null ? "closed" : "online"));
  const reconnecting = client.status === "reconnecting";
  render(byId("connection"), reconnecting && html("p.toast.warning", {}, "Reconnecting…"));
  drawOffer();
  if (profile === null) {
    drawWelcome();
    return;
  }

  render(byId("welcome"));
  if (profile !== rememberedProfile) {
    rememberedProfile = profile;
    rememberProfile(profile);
  }
  drawHeader(profile);
  drawChat();
  if (fighting) {
    drawBattle();
  } else {
    drawLobby(profile);
  }
}

async function arrive() {
  askQuietly("zone_enter", { zone: ZONE });
  loadCatalog();

  // This reply follows all that a login pushes, so by then it is known whether a battle goes on.
  if (await askQuietly("profile_get")) {
    closeBattleIfGone();
    refreshLobby();
  } else {
    setTimeout(() => client.status === "online" && arrive(), ARRIVAL_RETRY_MS);
  }
}

client.on("message", redraw);
client.on("battle_start_sync", () => {
  cancelQuestion();
  if (session.profile?.variables !== undefined) {
    askQuietly("profile_get"); // The header shows what the entry has left.
  }
});
client.on("profile_sync", ({ profile }) => (session.profile = profile));
client.on("status", ({ status }) => {
  cancelQuestion();
  if (status === "online") {
    arrive();
  }
  redraw();
});
client.on("tables_sync", () => {
  toast("The game has been updated.");
  loadCatalog();
  askQuietly("profile_get");
});
onExit(() => {
  session.profile = null;
  closeBattle();
  byId("toasts").replaceChildren();
});
addEventListener("online", () => client.reconnect());
document.addEventListener("visibilitychange", () => !document.hidden && client.reconnect());
addEventListener("resize", redraw);

startChat();
startOffers();
startLobby();
startBattle();
startWelcome();
startFrames(draw, tickBattle);
