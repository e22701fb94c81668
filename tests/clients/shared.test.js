// What the pages share, without a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Names } from "../../clients/shared/battle/names.js";
import { Narrator } from "../../clients/shared/battle/narrator.js";
import { SENTENCES } from "../../clients/shared/battle/sentences.js";
import { setCatalog } from "../../clients/shared/catalog.js";
import { inCheckout } from "./support/paths.js";
import { events } from "./support/schema.js";

test("every kind of event in the schema has its words, and no other has", () => {
  assert.deepEqual(Object.keys(SENTENCES).sort(), [...events.keys()].sort());
});

test("a blow stands under its action, or else names it, and an unknown event is passed over", () => {
  const units = ["Knight", "Wolf"].map((name, at) => ({ id: at + 1, name }));
  const names = new Names([]);
  names.learn(units);
  const narrator = new Narrator({ state: { players: [], seats: [], units }, names });
  const tell = (event) => {
    const line = narrator.tell({ action: 1, ...event });
    return line && (line.indented ? "  " : "") + line.text;
  };
  const blow = { kind: "damage", target: 2, amount: 7 };

  assert.equal(
    tell({ kind: "action", unit: 1, skill: "slash", targets: [2] }),
    "Knight uses slash on Wolf.",
  );
  assert.equal(tell({ kind: "of_a_later_version" }), undefined);
  assert.equal(tell(blow), "  Wolf takes 7.");
  narrator.interrupt();
  assert.equal(tell(blow), "Wolf takes 7 from slash (Knight).");
});

test("nothing that is shared imports from a page, so any page can use it", () => {
  const shared = inCheckout("clients/shared");
  for (const folder of [".", "art", "battle"].map((name) => path.join(shared, name))) {
    for (const file of fs.readdirSync(folder).filter((name) => name.endsWith(".js"))) {
      const text = fs.readFileSync(path.join(folder, file), "utf8");
      for (const [, imported] of text.matchAll(/ from "(\.[^"]+)"/g)) {
        assert.ok(path.join(folder, imported).startsWith(shared), `${file} imports ${imported}`);
      }
    }
  }
});

test("a blow names its elements in the catalog's language, and a cooldown makes no line", (t) => {
  setCatalog({ elements: [{ id: "fire", name: "火" }] });
  t.after(() => setCatalog({}));
  const units = [{ id: 1, name: "Wolf" }];
  const names = new Names([]);
  names.learn(units);
  const narrator = new Narrator({ state: { players: [], seats: [], units }, names });
  const tell = (tags) => narrator.tell({ kind: "damage", target: 1, amount: 7, tags })?.text;

  assert.equal(tell(["fire", "weak"]), "Wolf takes 7 (火, weak).");
  assert.equal(tell(["deep_cold", "resisted"]), "Wolf takes 7 (deep cold, resisted).");
  assert.equal(narrator.tell({ kind: "skills", target: 1, reason: "cooldown" }), undefined);
});
