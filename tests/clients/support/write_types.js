// Renews every SDK's generated types. `./dev types` runs it.
import fs from "node:fs";

import { inCheckout } from "./paths.js";
import { generatedFiles } from "./types.js";

for (const [file, text] of await generatedFiles()) {
  fs.writeFileSync(inCheckout(file), text);
}
