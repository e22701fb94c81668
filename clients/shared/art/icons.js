// Icons for skills and statuses, chosen by the words in their ids and tags.

import { rowOf } from "../catalog.js";
import { svg } from "../dom.js";
import { tintOf } from "./figures.js";

const SWORD = "M20 4l-1 5-9 9-4-4 9-9ZM4 12l8 8M7 17l-3 3";
const STAR = "M12 2l2.5 7.5L22 12l-7.5 2.5L12 22l-2.5-7.5L2 12l7.5-2.5Z";

/** @type {[words: RegExp, path: string, tint: string][]} */
const ICONS = [
  [/potion|elixir|ether|\bitem/, "M9 3h6M10 3v6l-5 9q-1 3 2 3h10q3 0 2-3l-5-9V3M7 15h10", "rose"],
  [/flee|escape/, "M10 4H4v16h6M9 12h12M16 7l5 5-5 5", "stone"],
  [/shield|guard|wall|barrier|ward|protect/, "M12 3l8 3q0 11-8 15Q4 17 4 6Z", "sky"],
  [/heal|regen|mend|reviv|cure|holy/, "M9 4h6v5h5v6h-5v5H9v-5H4V9h5Z", "leaf"],
  [
    /frost|\bice|freez|frozen|chill|blizzard/,
    "M12 2v20M3 7l18 10M21 7L3 17M9 4l3 3 3-3M9 20l3-3 3 3",
    "frost",
  ],
  [/fire|flame|burn|ember|meteor/, "M13 2q0 5 4 8t1 8q-2 4-6 4t-6-4 2-8q0 3 2 3-1-7 3-11Z", "fire"],
  [/poison|venom|bleed|drain/, "M12 3q7 8 7 12a7 6 0 0 1-14 0q0-4 7-12Z", "rose"],
  [/storm|thunder|lightning|haste|shock|bolt/, "M14 2L5 14h6l-1 8 9-12h-6Z", "light"],
  [
    /stun|sleep|charm|fear|taunt|silenc|control|roar/,
    "M12 12a2 2 0 1 1 4 0 5 5 0 1 1-10 0 8 8 0 0 1 15-3",
    "violet",
  ],
  [/arrow|shot|volley|snipe/, "M4 20L20 4M13 4h7v7M4 15v5h5", "leaf"],
  [/\bmove|step|dash|charge/, "M5 5l7 7-7 7M12 5l7 7-7 7", "sky"],
  [/debuff|slow|weak/, "M5 5l7 7 7-7M5 12l7 7 7-7", "rose"],
  [/buff/, "M5 12l7-7 7 7M5 19l7-7 7 7", "leaf"],
  [/basic|slash|strike|thrust|smash/, SWORD, "stone"],
];

/** @param {string} id A skill's. */
export function skillIcon(id) {
  const { cue = "", slot = "" } = rowOf("skills", id) ?? {};
  return icon(id, cue, slot);
}

/** @param {string[]} names Ids, cues, tags and slots. */
export function icon(...names) {
  const words = names.join(" ").toLowerCase().replaceAll("_", " ");
  const [, d, tint] = ICONS.find(([pattern]) => pattern.test(words)) ?? [null, STAR, "light"];
  const properties = { viewBox: "0 0 24 24", "aria-hidden": true };
  return svg(`svg.icon.${tintOf(words, tint)}`, properties, svg("path", { d }));
}
