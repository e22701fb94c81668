// The files of the conformance suite.
import fs from "node:fs";

import { inCheckout } from "./paths.js";

const folder = inCheckout("clients/conformance/transcripts");

export const COMMON = inCheckout("clients/conformance/common.json");
export const TRANSCRIPTS = fs.readdirSync(folder).map((name) => `${folder}/${name}`);
