// The server's tables, the schema and the protocol's pages must say the same.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { inCheckout } from "./support/paths.js";
import { events, membersOf, nameOf, pushes, requests, schema } from "./support/schema.js";

const PAGES = ["protocol", "keeping", "social", "moderation"].map((name) => `docs/${name}.md`);
const FIELD_TYPES = { INTEGER: "integer", BOOLEAN: "boolean", LIST: "array", IDS: "array" };
const MEMBER_MACROS = {
  OTHER_PLAYER: 'STRING("player"',
  CHAT_TEXT: 'STRING("text"',
  TIMES: 'OPTIONAL_INTEGER("times"',
  KEY: 'OPTIONAL_STRING("key"', // For a game, since an SDK makes one.
  PRICED: 'OPTIONAL_STRING("content"',
  LANGUAGE: 'OPTIONAL_STRING("language"',
  MEMBER_AFTER: 'OPTIONAL_STRING("after"',
  MEMBER_LIMIT: 'OPTIONAL_INTEGER("limit"',
};

// Handlers read these themselves, since whether they are needed depends on another field.
const OUTSIDE_THE_TABLE = {
  chat_send: ["player?: string"],
  battle_queue_send: [
    "instance?: integer",
    "target?: integer",
    "position?: object",
    "direction?: number",
    "option?: string",
  ],
};

const read = (file) => fs.readFileSync(inCheckout(file), "utf8");
const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match.slice(1));
const sorted = (names) => [...new Set(names)].flat().sort();
const pages = PAGES.map(read).join("\n");

function typeOf(member) {
  const part = member.$ref === undefined ? member : schema.$defs[nameOf(member)];
  return part.type ?? (Number.isInteger(part.const) ? "integer" : "string");
}

function fieldsOf(message) {
  return Object.entries(membersOf(message)).filter(([name]) => name !== "type" && name !== "id");
}

/** The rows of the Markdown tables whose first heading is this one, each as its cells. */
function rowsUnder(text, heading) {
  return captures(text, new RegExp(`^\\| ${heading} \\|.*\\n.*\\n((?:\\|.*\\n)+)`, "gm"))
    .flatMap(([rows]) => rows.trimEnd().split("\n"))
    .map((row) => row.split("|").slice(1));
}

function namesUnder(text, heading) {
  const names = rowsUnder(text, heading).flatMap(([first]) => captures(first, /`(\w+)/g).flat());
  return sorted(names);
}

function routes() {
  const [, table] = /routes\[\] = \{(.*?)\n\};/s.exec(read("server/assembly/routes.c"));
  const plain = table.replace(/\w+/g, (word) => MEMBER_MACROS[word] ?? word);

  return captures(plain, /\{"(\w+)",\s+ROUTE_(.*?)\},\n/gs).map(([type, rest]) => {
    const fields = captures(rest, /(OPTIONAL_)?([A-Z]+)\("(\w+)"/g).map(
      ([optional, kind, name]) => `${name}${optional ? "?" : ""}: ${FIELD_TYPES[kind] ?? "string"}`,
    );
    return [type, sorted([...fields, ...(OUTSIDE_THE_TABLE[type] ?? [])])];
  });
}

test("the schema has the server's requests, with their fields' names and types", () => {
  const describe = ([name, member]) => `${name}${member.required ? "" : "?"}: ${typeOf(member)}`;
  const described = [...requests].map(([type, part]) => [
    type,
    sorted(fieldsOf(part).map(describe)),
  ]);
  assert.deepEqual(Object.fromEntries(described), Object.fromEntries(routes()));
});

test("error codes and reasons for a goodbye are the same in all three", () => {
  const codes = read("protocol/codes.c");
  const protocol = read("docs/protocol.md");
  for (const [prefix, heading, listed] of [
    ["CODE", "Code", schema.$defs.ErrorCode.enum],
    ["GOODBYE", "Reason", schema.$defs.Goodbye.properties.reason.enum],
  ]) {
    const names = sorted(captures(codes, new RegExp(`\\[${prefix}_\\w+\\] = "(\\w+)"`, "g")));
    assert.deepEqual(sorted(listed), names);
    assert.deepEqual(namesUnder(protocol, heading), names);
  }
});

test("the pages list every request and no other, and name each of its fields", () => {
  assert.deepEqual(namesUnder(pages, "Request"), sorted(requests.keys()));

  const rows = rowsUnder(pages, "Request").map((cells) => cells.join("|"));
  const unnamed = [...requests].flatMap(([type, part]) => {
    const told = rows.filter((row) => new RegExp(`^[^|]*\`${type}[ \`]`).test(row)).join();
    return fieldsOf(part)
      .filter(([name]) => !new RegExp(`[{\` ]${name}[?,}\`]`).test(told))
      .map(([name]) => `${type}.${name}`);
  });
  assert.deepEqual(unnamed, []);
});

test("the pages name every push, and each of its fields", () => {
  // A table goes with the paragraph that leads to it.
  const passages = pages.split(/\n\n(?!\|)/);
  const state = Object.keys(membersOf(schema.$defs.BattleState));
  const unnamed = [...pushes].flatMap(([type, part]) => {
    const told = passages.filter((text) => new RegExp(`\`${type}[ \`]`).test(text)).join();
    return [type, ...fieldsOf(part).map(([name]) => name)]
      .filter((name) => type !== "battle_start_sync" || !state.includes(name))
      .filter((name) => !new RegExp(`[{\` ]${name}[?,:}\` ]`).test(told))
      .map((name) => `${type}.${name}`);
  });
  assert.deepEqual(unnamed, []);
});

test("what the pages write as `type {fields}` is in the schema", () => {
  const written = captures(pages, /`(\w+) \{([^`]*)\}`/g).filter(([type]) => type !== "ok");
  const unknown = written.flatMap(([type, fields]) => {
    const parts = [requests.get(type), pushes.get(type), type === "error" && schema.$defs.Refusal];
    const members = Object.assign({}, ...parts.filter(Boolean).map(membersOf));
    return captures(fields.replace(/\{.*\}/, ""), /(?:^|, )(\w+)(\??)/g)
      .filter(([name, optional]) => !(name in members) || (optional && members[name].required))
      .map(([name]) => `${type}.${name}`);
  });
  assert.ok(written.length > requests.size / 2);
  assert.deepEqual(unknown, []);
});

test("the page on events lists every kind, and the state's members", () => {
  const page = read("docs/events.md");
  const namesOf = (name) => sorted(Object.keys(membersOf(schema.$defs[name])));
  assert.deepEqual(namesUnder(page, "Kind"), sorted(events.keys()));
  assert.deepEqual(namesUnder(page, "Member"), namesOf("BattleState"));
  assert.deepEqual(namesUnder(page, "Of a unit"), namesOf("Unit"));
});
