import fs from "node:fs";
import path from "node:path";

import { protocolTypes, sourceTypes, typesFolder } from "./types.js";

fs.writeFileSync(path.join(typesFolder, "protocol.d.ts"), await protocolTypes());
for (const [name, text] of Object.entries(sourceTypes())) {
  fs.writeFileSync(path.join(typesFolder, name), text);
}
