// The first screen: returning to a saved account, making a new one, or moving one here.
//
// A tab keeps its own account across reloads, and a new tab asks, so that one person can play
// several players side by side.

import { PORTRAITS, figure, portrait } from "../shared/art/figures.js";
import { scenery } from "../shared/art/scenery.js";
import { choose, confirmed } from "../shared/confirm.js";
import { button, byId, html, render } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { whileOut } from "../shared/steady.js";
import { dayWords } from "../shared/time.js";
import {
  forgetAccount,
  saveAccount,
  savedAccounts,
  setTokenOfTab,
  tokenOfTab,
  transferKey,
} from "./accounts.js";
import { refusalWords } from "./refusals.js";
import { client } from "./session.js";

/** @import { Credentials, TurnstoneError } from "../shared/sdk/src/index.js" */
/** @import { Profile } from "../shared/sdk/types/protocol.js" */
/** @import { Account } from "./accounts.js" */

const ID_TAG_LENGTH = 4;

/**
 * The ends of a session after which a reload does not log in again.
 * @type {Record<string, string | undefined>}
 */
const FAREWELLS = {
  closed: "",
  replaced: "You are now playing in another window.",
  kicked: "The server's operator disconnected you.",
  banned: "This account is banned.",
  bad_credentials: "The server no longer knows this account.",
};

let chosenPortrait = PORTRAITS[0];
let problem = "";
let isMoving = false;

/** @param {string} words */
export function sayOnWelcome(words) {
  problem = words;
  redraw();
}

/** @param {Credentials} credentials */
async function enter(credentials) {
  try {
    const { player } = await whileOut(client.login(credentials));
    savedAccounts()
      .filter(({ id, token }) => id === player.id && token !== client.token)
      .forEach(({ token }) => forgetAccount(token));
    saveAccount(client.token, { ...player, playedAt: Date.now() });
    setTokenOfTab(client.token);
    isMoving = false;
  } catch (error) {
    const request = "transfer_code" in credentials ? "transfer" : "login";
    sayOnWelcome(refusalWords(request, /** @type {TurnstoneError} */ (error)));
  }
}

/**
 * Keeps the saved account recognisable.
 * @param {Profile} profile
 */
export function rememberProfile({ name, level, gold }) {
  saveAccount(client.token, { name, level, gold, playedAt: Date.now() });
}

/** Returns to this tab's account, if it has one. */
export function startWelcome() {
  client.on("status", ({ status, reason = "" }) => {
    problem = FAREWELLS[reason] ?? "";
    if (status === "closed" && reason in FAREWELLS) {
      setTokenOfTab();
    }
    if (reason === "bad_credentials") {
      forgetAccount(client.token);
    }
  });
  // A goodbye is passed on after the status that it brings.
  client.on("goodbye", ({ banned, transferred }) => {
    if (banned) {
      problem = FAREWELLS.banned ?? "";
    } else if (transferred) {
      problem = "This account has moved to another device.";
      forgetAccount(client.token);
    }
  });
  addEventListener("storage", redraw);

  const token = tokenOfTab();
  if (token) {
    enter({ token });
  }
}

/**
 * What tells two accounts of one name apart.
 * @param {Account} account
 */
function factsOf({ id, level, gold, playedAt }) {
  return [
    id && `#${id.slice(-ID_TAG_LENGTH)}`,
    level && `Level ${level}`,
    gold !== undefined && `${gold} gold`,
    playedAt && dayWords(playedAt),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Account} account
 * @param {number} at
 */
function accountRow(account, at) {
  const { token, name } = account;
  const remove = async () => {
    const question = [
      html("p", {}, "Remove ", html("bdi", {}, name), "? Only a transfer code can bring it back."),
      html("small", {}, factsOf(account)),
    ];
    if (await confirmed(question, "Remove for good")) {
      forgetAccount(token);
      redraw();
    }
  };

  return html(
    "li.account",
    { key: token },
    html(
      "button.button",
      {
        onclick: () => enter({ token }),
        class: at === 0 && "primary",
        "aria-label": `Continue as ${name}`,
        "aria-describedby": `account-${at}`,
      },
      portrait(account.portrait || PORTRAITS[0]),
      html(
        "span.who",
        {},
        "Continue as ",
        html("bdi", {}, name),
        html("small", { id: `account-${at}` }, factsOf(account)),
      ),
    ),
    button("✕", remove, { class: "quiet", "aria-label": `Remove ${name}`, title: "Remove" }),
  );
}

/**
 * A name is not a login, but whoever types the name of a saved account most likely means that one.
 * @param {string} name
 */
async function play(name) {
  const credentials = { name, portrait: chosenPortrait };
  const namesake = savedAccounts().find(
    (account) => account.name.localeCompare(name, undefined, { sensitivity: "accent" }) === 0,
  );
  if (namesake === undefined) {
    return enter(credentials);
  }

  const { token } = namesake;
  const choice = await choose(
    [
      html("p", {}, "You have played as ", html("bdi", {}, namesake.name), " before."),
      html("small", {}, factsOf(namesake)),
    ],
    [
      { label: "Continue", class: "primary", autofocus: true, credentials: { token } },
      { label: "Start a new player", credentials },
    ],
  );
  return choice && enter(choice.credentials);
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

/** @param {boolean} isMainPath */
function newPlayerForm(isMainPath) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    play(/** @type {HTMLInputElement} */ (byId("name")).value.trim());
  };

  return html(
    "form",
    { key: "new", onsubmit },
    !isMainPath && html("h2", {}, "Or start a new player"),
    html("label", { key: "label", for: "name" }, "Your name"),
    html("input", { key: "name", id: "name", required: true, autocomplete: "nickname" }),
    html(
      "div.looks",
      { key: "looks", role: "radiogroup", "aria-label": "Portrait" },
      PORTRAITS.map(portraitChoice),
    ),
    html("button.button", { key: "play", class: isMainPath && "primary" }, "Play"),
  );
}

function transferForm() {
  if (!isMoving) {
    const open = () => {
      isMoving = true;
      drawWelcome();
      byId("transfer-code").focus();
    };
    return button("I have a transfer code", open, { class: "small quiet" });
  }

  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const { value } = /** @type {HTMLInputElement} */ (byId("transfer-code"));
    enter({ transfer_code: value, transfer_key: transferKey() });
  };
  return html(
    "form",
    { key: "transfer", onsubmit },
    html("label", { for: "transfer-code" }, "Transfer code"),
    html("input", {
      id: "transfer-code",
      required: true,
      placeholder: "XXXX-XXXX-XXXX-XXXX",
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: "false",
    }),
    html("button.button", {}, "Move my account here"),
  );
}

export function drawWelcome() {
  const accounts = savedAccounts();
  const isArriving = !byId("welcome").hasChildNodes();

  render(
    byId("welcome"),
    scenery("forest"),
    html("h1", {}, "Turnstone"),
    html("p.tagline", {}, "Gather a party. Take your turn."),
    html("div.cast", {}, ["fox", chosenPortrait, "slime", "goblin"].map(figure)),
    html(
      "div.panel.door",
      { tabindex: -1 },
      accounts.length > 0 && html("ul", { key: "accounts" }, accounts.map(accountRow)),
      newPlayerForm(accounts.length === 0),
      transferForm(),
      html("p.problem", { key: "problem", role: "alert" }, problem),
    ),
  );
  if (isArriving) {
    /** @type {HTMLElement} */ (byId("welcome").querySelector("button, input")).focus();
  }
}
