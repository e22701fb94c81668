// The connection, and what every screen needs to know: the player's profile and the game's tables.

import { Client, TurnstoneError, webSockets } from "../sdk/src/index.js";
import { byId, html } from "./dom.js";

/** @import { FieldsOf, ReplyTo, RequestType } from "../sdk/src/index.js" */
/** @import { Assets, Catalog, Profile } from "../sdk/types/protocol.js" */

const TOAST_MS = 4000;
const TOASTS_MAX = 3;

const address = new URL("ws", location.href).href.replace(/^http/, "ws");
export const client = new Client({ address, sockets: webSockets(WebSocket), retryMaxMs: 3000 });

export const session = {
  /** @type {Profile | null} */
  profile: null,
  /** @type {Catalog} */
  catalog: {},
  /** The catalog's hash. */
  content: "",
  /** Whether the page is to be drawn again at the next frame. */
  stale: true,
  /** Asks for that frame. */
  wake: () => {},
};

export function redraw() {
  session.stale = true;
  session.wake();
}

export function myId() {
  return client.state.player?.id;
}

/** Whether the player decides for the party, if there is one. */
export function amLeader() {
  return (client.state.party?.leader ?? myId()) === myId();
}

/** @param {string} text */
export function toast(text) {
  const toasts = byId("toasts");
  const note = html("p.toast", {}, text);
  toasts.append(note);
  if (toasts.children.length > TOASTS_MAX) {
    toasts.firstElementChild?.remove();
  }
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Tells the player why a request failed. A lost connection has a notice of its own.
 * @param {unknown} error
 * @returns {undefined}
 */
export function report(error) {
  if (!(error instanceof TurnstoneError)) {
    throw error;
  }
  if (error.code !== "disconnected") {
    toast(error.message);
  }
}

/**
 * Makes a request for the player, who is shown any refusal.
 * @template {RequestType} Type
 * @param {Type} type
 * @param {{} extends FieldsOf<Type> ? [fields?: FieldsOf<Type>] : [fields: FieldsOf<Type>]} fields
 * @returns {Promise<ReplyTo<Type> | undefined>}
 */
export async function ask(type, ...fields) {
  const reply = await client.request(type, ...fields).catch(report);
  if (reply !== undefined && "profile" in reply) {
    session.profile = reply.profile;
  }
  redraw();
  return reply;
}

export async function loadCatalog() {
  /** @type {Record<string, object[]>} */
  const tables = {};
  /** @type {ReplyTo<"catalog_get"> | undefined} */
  let page;

  do {
    page = await ask("catalog_get", { after: page?.next });
    for (const [table, rows] of Object.entries(page?.tables ?? {})) {
      (tables[table] ??= []).push(...rows);
    }
  } while (page?.next !== undefined);

  if (page !== undefined) {
    Object.assign(session, { catalog: tables, content: page.content });
    redraw();
  }
}

/**
 * @template {keyof Catalog} Table
 * @param {Table} table
 * @param {string} id
 * @returns {NonNullable<Catalog[Table]>[number] | undefined}
 */
export function rowOf(table, id) {
  return session.catalog[table]?.find((row) => row.id === id);
}

/**
 * An id as words: `no_target` is "no target".
 * @param {string} id
 */
export function wordsOf(id) {
  return id.replaceAll("_", " ");
}

/**
 * @param {keyof Catalog} table
 * @param {string} id
 */
export function nameOf(table, id) {
  return rowOf(table, id)?.name ?? wordsOf(id);
}

/**
 * A price or a reward, as phrases such as "20 gold".
 * @param {Assets} assets
 */
export function assetWords({ gold, exp, items }) {
  return [
    ...(gold > 0 ? [`${gold} gold`] : []),
    ...(exp > 0 ? [`${exp} exp`] : []),
    ...items.map(({ item, count }) => `${count} × ${nameOf("items", item)}`),
  ];
}
