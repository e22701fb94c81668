import assert from "node:assert/strict";
import fs from "node:fs";

import { inCheckout } from "./paths.js";

/** The first block of that language in an SDK's README. */
export function readmeExample(sdk, language = sdk) {
  const readme = fs.readFileSync(inCheckout("clients", sdk, "README.md"), "utf8");
  const example = readme.split(`\`\`\`${language}\n`)[1].split("```")[0];
  assert.ok(example.trimEnd().split("\n").length < 30, "The example has 30 lines or more.");
  return example;
}
