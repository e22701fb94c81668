// The connection: requests, what the player is told of their failures, and the player's profile.

import { assetWords, setCatalog } from "../shared/catalog.js";
import { byId, html } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { Client, TurnstoneError, webSockets } from "../shared/sdk/src/index.js";
import { whileOut } from "../shared/steady.js";
import { needWords } from "./keeping/words.js";
import { language, offerLanguages } from "./language.js";
import { refusalWords } from "./refusals.js";

/** @import { FieldsOf, ReplyTo, RequestType } from "../shared/sdk/src/index.js" */
/** @import { InstanceChanges, Profile } from "../shared/sdk/types/protocol.js" */

const TOAST_MS = 4000;
const TOASTS_MAX = 3;
const SLOW_ANSWER_MS = 1500;
const CATALOG_RETRY_MS = 2000;

const address = new URL("ws", location.href).href.replace(/^http/, "ws");
export const client = new Client({ address, sockets: webSockets(WebSocket), retryMaxMs: 3000 });

export const session = {
  /** @type {Profile | null} */
  profile: null,
  /** The catalog's hash. A request that spends names it, so that the price shown is the one paid. */
  content: "",
  /** @type {ReplyTo<"catalog_get">["turned_off"]} */
  turnedOff: [],
};

/** @param {(typeof session.turnedOff)[number]} feature */
export function isOffered(feature) {
  return !session.turnedOff.includes(feature);
}

export function myId() {
  return client.status === "closed" ? undefined : client.state.player?.id;
}

/**
 * For forgetting a player, so that nothing of theirs passes to the tab's next account.
 * @param {() => unknown} forget
 */
export function onExit(forget) {
  client.on("status", ({ status }) => status === "closed" && forget());
}

/** @type {((reply: InstanceChanges & {profile?: Profile}) => void)[]} */
const replyListeners = [];

/** @param {(typeof replyListeners)[number]} listen Hears each reply before its asker does. */
export function onReply(listen) {
  replyListeners.push(listen);
}

/** Whether the player decides for the party, if there is one. */
export function amLeader() {
  return (client.state.party?.leader ?? myId()) === myId();
}

/** @param {string} text */
export function toast(text) {
  const toasts = byId("toasts");
  const note = html("p.toast", {}, text);
  [...toasts.children].find((shown) => shown.textContent === text)?.remove();
  toasts.append(note);
  if (toasts.children.length > TOASTS_MAX) {
    toasts.firstElementChild?.remove();
  }
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Tells the player why a request failed.
 * @param {unknown} error
 * @param {string} request Its type, where that would change the words.
 * @returns {undefined}
 */
export function report(error, request = "") {
  if (!(error instanceof TurnstoneError)) {
    throw error;
  }
  if (client.status === "closed") {
    return;
  }

  if (error.code === "stale_tables") {
    loadCatalog();
  }

  const { player = myId(), lacking } = error;
  const mate = client.state.party?.members.find(({ id }) => id === player);
  const other = player === myId() ? undefined : (mate?.name ?? "That player");
  const missing = lacking && assetWords(lacking).join(" and ");
  toast(refusalWords(request, error, { other, lacking: missing, needs: needWords(error.needs) }));
}

/**
 * @template Reply
 * @param {Reply} reply
 */
function absorb(reply) {
  if (reply instanceof Object && "profile" in reply) {
    session.profile = /** @type {Profile} */ (reply.profile);
  }
  replyListeners.forEach((listen) => listen(reply ?? {}));
  redraw();
  return reply;
}

/**
 * Makes a request that the player has asked for. The buttons wait for it, and a refusal is shown.
 * It is made now or never: what was meant during an outage may not be meant after it.
 * @template {RequestType} Type
 * @param {Type} type
 * @param {{} extends FieldsOf<Type> ? [fields?: FieldsOf<Type>] : [fields: FieldsOf<Type>]} fields
 * @returns {Promise<ReplyTo<Type> | undefined>} Nothing if it failed.
 */
export async function ask(type, ...fields) {
  if (client.status !== "online") {
    toast("Wait until the connection is back.");
    return undefined;
  }

  // A link can die with its socket still open. A slow answer is the first sign.
  const doubt = setTimeout(() => client.reconnect(), SLOW_ANSWER_MS);
  const reply = await whileOut(client.request(type, ...fields)).catch((error) =>
    report(error, type),
  );
  clearTimeout(doubt);
  return absorb(reply);
}

/**
 * Makes a request of the page's own. It waits out an outage, and the player is not told of it.
 * As with `ask`, the page is drawn again after the caller has used the reply.
 * @template {RequestType} Type
 * @param {Type} type
 * @param {{} extends FieldsOf<Type> ? [fields?: FieldsOf<Type>] : [fields: FieldsOf<Type>]} fields
 * @returns {Promise<ReplyTo<Type> | undefined>} Nothing if it failed.
 */
export async function askQuietly(type, ...fields) {
  return absorb(await client.request(type, ...fields).catch(() => undefined));
}

/** The latest reading of the catalog, which is the only one that counts. */
let catalogReading = 0;

/** Reads the tables as they are now, and keeps trying for as long as the client is online. */
export async function loadCatalog() {
  const reading = ++catalogReading;
  /** @type {Record<string, object[]>} */
  const tables = {};
  /** @type {ReplyTo<"catalog_get"> | undefined} */
  let page;

  do {
    page = await askQuietly("catalog_get", { after: page?.next, language: language() });
    for (const [table, rows] of Object.entries(page?.tables ?? {})) {
      (tables[table] ??= []).push(...rows);
    }
  } while (page?.next !== undefined && reading === catalogReading);

  if (page === undefined) {
    const isStillWanted = () => reading === catalogReading && client.status === "online";
    setTimeout(() => isStillWanted() && loadCatalog(), CATALOG_RETRY_MS);
  } else if (reading === catalogReading) {
    setCatalog(tables);
    offerLanguages(page.languages);
    session.content = page.content;
    session.turnedOff = page.turned_off;
  }
}
