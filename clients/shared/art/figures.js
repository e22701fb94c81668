// Draws any game's units. Words in a unit's cue, id or name choose its shape and its colour.

import { rowOf } from "../catalog.js";
import { html, svg } from "../dom.js";
import { parts } from "./parts.js";

/** @import { Player } from "../sdk/types/protocol.js" */

/** @typedef {[words: RegExp, parts: string, tint: string, portraitBox?: string]} Look */

const HEAD = "26 10 52 52";
const WHOLE = "10 16 84 84";

/** @type {Look[]} */
const PEOPLE = [
  [/knight|lancer/, "cape plate face helm shield lance hand", "frost"],
  [/necro|warlock/, "robe face hood staff hand", "shadow"],
  [/mage|wizard|witch|mancer|sorcer|caller/, "longHair robe face hair hat staff hand", "violet"],
  [/ranger|archer|hunt/, "cape tunic face hood bow hand", "leaf"],
  [/cleric|priest|healer|druid|oracle/, "longHair robe face hair halo staff hand", "light"],
  [/rogue|assassin|thief|bandit|blade/, "cape tunic face mask hood dagger hand", "shadow"],
  [/berserk|barbarian|warrior/, "tunic face beard horns axe hand", "fire"],
  [/paladin|guard|warden/, "cape plate face helm shield sword hand", "light"],
  [/sword|squire|duelist|fighter/, "cape tunic face hair sword hand", "sky"],
];

/** @type {Look[]} */
const CREATURES = [
  [/dummy/, "dummy", "fire"],
  [/slime|ooze/, "slime", "leaf", "22 40 60 60"],
  [/boar|bear/, "boar", "earth", "40 32 58 58"],
  [/wolf|hound|dog|pup\b|\brat\b/, "beast", "stone", "46 18 54 54"],
  [/fox|\bcat\b|tiger|cub\b/, "beast", "fire", "46 18 54 54"],
  [/owl|hawk|bird|raven|crow\b|phoenix|harpy/, "bird", "earth", "28 22 56 56"],
  [/\bbat\b|\bimp\b|gargoyle/, "bat", "violet", "22 24 58 58"],
  [/wisp|spirit|sprite|elemental|fairy/, "wisp", "sky", WHOLE],
  [/ghost|wraith/, "robe skull hood", "violet"],
  [/spider/, "spider", "shadow", "26 36 60 60"],
  [/turtle|tortoise/, "turtle", "leaf", "42 36 56 56"],
  [/shroom|stool|spore/, "mushroom", "fire", WHOLE],
  [/tree|treant|sapling/, "tree", "leaf", WHOLE],
  [/golem|giant|colossus|sentinel/, "golem", "stone", "22 4 60 60"],
  [/dragon|drake|wyrm|whelp/, "dragon", "fire", "48 2 52 52"],
  [/totem|crystal|wall|orb\b/, "totem", "sky", WHOLE],
  [/lich|king|lord/, "cape robe skull crown staff", "violet"],
  [/skeleton|bone|undead/, "tunic skull shield sword", "stone"],
  [/shaman/, "robe ears face staff hand", "goblin"],
  [/troll|ogre|orc\b/, "tunic ears face tusks horns axe hand", "goblin"],
  [/goblin|kobold/, "tunic ears face tusks dagger hand", "goblin"],
];

/** @type {[RegExp, string][]} */
const TINTS = [
  [/frost|\bice|snow|freez|frozen|chill|slow/, "frost"],
  [/fire|flame|ember|cinder|pyro|burn|meteor|rage/, "fire"],
  [/storm|thunder|lightning|wind|water|haste/, "sky"],
  [/poison|venom|thorn|moss/, "leaf"],
  [/shadow|dark|curse|\bnight/, "shadow"],
  [/holy|bless|sun\b/, "light"],
];

export const PORTRAITS = ["knight", "mage", "ranger", "cleric", "rogue", "warrior"];

/** @param {string} text */
export function hashOf(text) {
  return [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 7);
}

/**
 * The class that paints something in the colour that its words suggest.
 * @param {string} words
 * @param {string} fallback
 */
export function tintOf(words, fallback) {
  return `tint-${TINTS.find(([pattern]) => pattern.test(words))?.[1] ?? fallback}`;
}

/**
 * @param {string} id A unit's row, or a portrait.
 * @param {boolean} headOnly
 */
function draw(id, headOnly) {
  const row = rowOf("units", id);
  const words = `${row?.cue ?? ""} ${id} ${row?.name ?? ""}`.toLowerCase().replaceAll("_", " ");
  const fallbacks = row === undefined || row.kind === "hero" ? PEOPLE : CREATURES.slice(1);
  const [, names, tint, portraitBox = HEAD] =
    [...CREATURES, ...PEOPLE].find(([pattern]) => pattern.test(words)) ??
    fallbacks[hashOf(id) % fallbacks.length];

  return svg(
    `svg.figure.${tintOf(words, tint)}`,
    { viewBox: headOnly ? portraitBox : "0 0 100 100", "aria-hidden": true },
    names
      .split(" ")
      .flatMap((name) => parts[name])
      .map(([paint, d]) => svg(`path.${paint}`, { d })),
  );
}

/** @param {string} id A unit's row, or a portrait. */
export function figure(id) {
  return draw(id, false);
}

/** @param {string} id A unit's row, or a portrait. */
export function portrait(id) {
  return html("span.portrait", {}, draw(id, true));
}

/** @param {Player} player */
export function portraitOf(player) {
  return player.portrait || PORTRAITS[hashOf(player.id) % PORTRAITS.length];
}
