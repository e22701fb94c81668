// What is made from the schema. Each module of generators/ exports `generate`, which gives its
// files' texts by their paths in the checkout.
import fs from "node:fs";

import { inCheckout } from "./paths.js";

export async function generatedFiles() {
  const files = {};
  for (const name of fs.readdirSync(inCheckout("tests/clients/generators"))) {
    const { generate } = await import(`../generators/${name}`);
    Object.assign(files, await generate());
  }
  return Object.entries(files);
}
