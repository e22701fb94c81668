// The first screen, and the accounts that this browser remembers.
//
// A tab keeps its own account across reloads, and a new tab asks, so that one person can play
// several players side by side.

import { PORTRAITS, figure, portrait } from "./art/figures.js";
import { scenery } from "./art/scenery.js";
import { button, byId, html, render } from "./dom.js";
import { client, redraw } from "./session.js";

/** @import { Credentials, TurnstoneError } from "../sdk/src/index.js" */

/** @typedef {{token: string, name: string}} Account */

const ACCOUNTS_KEY = "turnstone.accounts";
const TOKEN_KEY = "turnstone.token";

/** @type {Record<string, string | undefined>} */
const GOODBYES = {
  replaced: "You are now playing in another window.",
  kicked: "The server's operator disconnected you.",
  banned: "This account is banned.",
  bad_credentials: "The server no longer knows this account.",
};

let chosenPortrait = PORTRAITS[0];
let problem = "";

/**
 * Uses the browser's storage, which may be turned off, full or damaged. The game goes on without.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @returns {Account[]} */
function accounts() {
  return withStorage(() => [...JSON.parse(localStorage.getItem(ACCOUNTS_KEY) ?? "[]")]) ?? [];
}

/** @param {Account[]} replacements For the client's own account: itself, or nothing. */
function storeAccount(...replacements) {
  const others = accounts().filter(({ token }) => token !== client.token);
  withStorage(() =>
    localStorage.setItem(ACCOUNTS_KEY, JSON.stringify([...replacements, ...others])),
  );
}

/** @param {Credentials} credentials */
async function enter(credentials) {
  try {
    const { player } = await client.login(credentials);
    const token = String(client.token);
    storeAccount({ token, name: player.name });
    withStorage(() => sessionStorage.setItem(TOKEN_KEY, token));
  } catch (error) {
    const { code, message } = /** @type {TurnstoneError} */ (error);
    problem = GOODBYES[code] ?? message;
    redraw();
  }
}

/** Returns to this tab's account, if it has one. */
export function startWelcome() {
  client.on("status", ({ status, reason = "" }) => {
    problem = GOODBYES[reason] ?? "";
    if (status === "closed" && (reason === "closed" || reason in GOODBYES)) {
      withStorage(() => sessionStorage.removeItem(TOKEN_KEY));
    }
    if (reason === "bad_credentials") {
      storeAccount();
    }
  });

  const token = withStorage(() => sessionStorage.getItem(TOKEN_KEY));
  if (token) {
    enter({ token });
  }
}

/** @param {string} id */
function portraitChoice(id) {
  const onchange = () => {
    chosenPortrait = id;
    redraw();
  };
  const checked = id === chosenPortrait;
  const input = html("input", { type: "radio", name: "look", "aria-label": id, checked, onchange });
  return html("label", {}, input, portrait(id));
}

export function drawWelcome() {
  const disabled = client.status !== "closed";
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const { value } = /** @type {HTMLInputElement} */ (byId("name"));
    enter({ name: value.trim(), portrait: chosenPortrait });
  };

  render(
    byId("welcome"),
    scenery("forest"),
    html("h1", {}, "Turnstone"),
    html("p.tagline", {}, "Gather a party. Take your turn."),
    html("div.cast", {}, ["fox", chosenPortrait, "slime", "goblin"].map(figure)),
    html(
      "form.panel",
      { onsubmit },
      html("label", { for: "name" }, "Your name"),
      html("input", { id: "name", required: true, autofocus: true, autocomplete: "nickname" }),
      html(
        "div.looks",
        { role: "radiogroup", "aria-label": "Portrait" },
        PORTRAITS.map(portraitChoice),
      ),
      html("button.button.primary", { disabled }, "Play"),
      html("p.problem", { role: "alert" }, problem),
      accounts().map(({ token, name }, at) =>
        button(`Continue as ${name}`, () => enter({ token }), { disabled, key: at }),
      ),
    ),
  );
}
