// A studio's backend in miniature. It gives two players tickets, sets them against each other and
// records the result once, even if it or the server is killed on the way. docs/backend.md runs it.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { SignJWT } from "jose";

/**
 * @typedef {{battle: string, players: {id: string, outcome: string}[]}} Result
 * @typedef {{cursor: string, results: Result[]}} Books
 */

const PAUSE_MS = 250;
const WAIT_MS = 20_000;
const PATIENCE_MS = 30_000;

const [match, ...players] = process.argv.slice(2);
if (players.length !== 2) {
  console.error("Usage: node duel.js MATCH PLAYER PLAYER");
  process.exit(2);
}

const api = process.env.TURNSTONE_API ?? "http://127.0.0.1:7402";
const token = readSecret("backend-token");
const ticketKey = new TextEncoder().encode(readSecret("ticket-key"));

/** @param {string} file */
function readSecret(file) {
  return fs.readFileSync(file, "utf8").split("\n")[0].trim();
}

/** @param {string} player */
function signTicket(player) {
  return new SignJWT({ level: 3 })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(player)
    .setAudience("turnstone")
    .setExpirationTime("5m")
    .sign(ticketKey);
}

/**
 * Asks until the server gives a verdict. That is safe for a read, and for a POST with its key.
 * @param {string} path
 * @param {{key: string, body: object}} [post]
 * @returns {Promise<any>}
 */
async function ask(path, post) {
  for (; ; await sleep(PAUSE_MS)) {
    const answer = await fetch(api + path, {
      method: post ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, ...(post && { "Idempotency-Key": post.key }) },
      body: post && JSON.stringify(post.body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch((error) => ({ status: 503, text: `${error.cause ?? error}` }));

    if (answer.status < 400) {
      return JSON.parse(answer.text);
    }
    if (answer.status < 500) {
      throw new Error(`${path}: ${answer.status} ${answer.text}`);
    }
    console.error(`${path}: ${answer.text.trim()}; trying again`);
  }
}

/** @returns {Books} */
function loadBooks() {
  return fs.existsSync("books.json")
    ? JSON.parse(fs.readFileSync("books.json", "utf8"))
    : { cursor: "", results: [] };
}

/**
 * The results and the cursor are saved in one step, as a transaction of your database would.
 * @param {Books} books
 */
function saveBooks(books) {
  fs.writeFileSync("books.json.new", JSON.stringify(books));
  fs.renameSync("books.json.new", "books.json");
}

/** @param {string} battle */
async function collect(battle) {
  const books = loadBooks();
  for (;;) {
    const found = books.results.find((result) => result.battle === battle);
    if (found) {
      return found;
    }

    const after = encodeURIComponent(books.cursor);
    const page = await ask(`/v1/results?after=${after}&wait_ms=${WAIT_MS}`);
    books.results.push(...page.results);
    books.cursor = page.next;
    saveBooks(books);
  }
}

const { battle } = await ask("/v1/battles", {
  key: `duel-${match}`,
  body: {
    stage: "duel",
    players: players.map((id, side) => ({ id, side, level: 3 })),
    metadata: { match },
    start_within: "5m",
  },
});

console.log(`battle ${battle}`);
for (const player of players) {
  console.log(`ticket ${player} ${await signTicket(player)}`);
}
for (const { id, outcome } of (await collect(battle)).players) {
  console.log(`outcome ${id} ${outcome}`);
}
