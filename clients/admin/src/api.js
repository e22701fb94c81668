// The server's API, and the token that opens it. Addresses are relative, so that the page also
// works under a proxy's prefix.

import { store, storedText } from "../shared/storage.js";

const TOKEN_KEY = "turnstone-admin-token";
const TIMEOUT_MS = 30000;

/**
 * @typedef {{state: string, version: string, content: string, uptime_ms: number,
 *   connections: number, players: number, parties: number, battles: number, turns: number,
 *   disk_free_bytes: number, disk_low: boolean}} Status
 * @typedef {{id: string, name: string, level: number, online: boolean, muted: boolean,
 *   banned: boolean, party?: string, battle?: string}} Player
 * @typedef {{battle: string, stage: string, round: number, started_at: number,
 *   players: {name: string, bot: boolean, online: boolean}[]}} Battle
 * @typedef {{player: string, name: string, reason: string, made_at: number,
 *   ends_at?: number}} Sanction
 * @typedef {{id: string, player: string, name: string, reporter: string, reporter_name: string,
 *   reason: string, made_at: number, closed_at?: number, note?: string,
 *   lines: {said_at: number, channel: string, text: string}[]}} Report
 */

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Kept here too, for a browser whose storage is turned off. */
let token = storedText("sessionStorage", TOKEN_KEY);

export function hasToken() {
  return token !== undefined;
}

/** @param {string} [text] Without it, the token is forgotten. */
export function setToken(text) {
  token = text;
  store("sessionStorage", TOKEN_KEY, text);
}

/**
 * Throws a Refusal if the server answers with an error.
 * @template [Answer=unknown]
 * @param {string} method
 * @param {string} path After /v1/.
 * @param {object} [body]
 * @param {number} [timeoutMs]
 * @returns {Promise<Answer>}
 */
export async function call(method, path, body, timeoutMs = TIMEOUT_MS) {
  const response = await fetch(`v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  });

  const answer = await response.json();
  if (!response.ok) {
    throw new Refusal(response.status, answer.message);
  }
  return answer;
}
