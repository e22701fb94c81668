import path from "node:path";
import { fileURLToPath } from "node:url";

/** A path below the top of the checkout. */
export function inCheckout(...names) {
  return path.join(fileURLToPath(new URL("../../..", import.meta.url)), ...names);
}
