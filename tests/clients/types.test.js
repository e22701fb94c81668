// No SDK's generated types are stale.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { inCheckout } from "./support/paths.js";
import { generatedFiles } from "./support/types.js";

test("the types are what the schema and the source give", async () => {
  const files = new Map(await generatedFiles());
  for (const [file, text] of files) {
    const stored = fs.readFileSync(inCheckout(file), "utf8");
    assert.ok(stored === text, `${file} is out of date: run ./dev types`);
  }

  const declarations = fs.readdirSync(inCheckout("clients/js/types"));
  const leftOver = declarations.filter((name) => !files.has(`clients/js/types/${name}`));
  assert.deepEqual(leftOver, []);
});
