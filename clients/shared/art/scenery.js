// Backdrops: a sky, hills, and a landmark that suits the stage's name.

import { rowOf } from "../catalog.js";
import { html, svg } from "../dom.js";
import { hashOf } from "./figures.js";
import { oval } from "./parts.js";

const WIDTH = 1200;
const HORIZON = 240;

/**
 * Joins what `draw` makes at even steps across the picture. `chance` is from 0 to 1, and the same
 * on every visit.
 * @param {number} step
 * @param {(x: number, chance: number) => string} draw
 */
function across(step, draw) {
  const xs = Array.from({ length: Math.ceil(WIDTH / step) + 1 }, (_, at) => at * step);
  return xs.map((x) => draw(x, Math.abs(Math.sin(x * 12.9898 + step) * 43758.5453) % 1)).join("");
}

/**
 * @param {number} step
 * @param {number} tallest
 */
function pines(step, tallest) {
  return across(step, (x, chance) => {
    const tier = (tallest * (0.55 + 0.45 * chance)) / 3;
    const [out, back] = [tier * 0.62, tier * 0.3];
    const up = `l${out} ${-tier}h${-back}`;
    const down = `h${-back}l${out} ${tier}`;
    return `M${x - tier + chance * 30} ${HORIZON}${up}${up}l${out} ${-tier}l${out} ${tier}${down}${down}Z`;
  });
}

const STARS = across(37, (x, chance) => oval(x, 10 + chance * 130, 0.6 + ((x * chance) % 1)));
const PEAKS = `M0 ${HORIZON}${across(75, (x, chance) => `L${x} ${195 - chance * 95}`)}V${HORIZON}Z`;
const BATTLEMENTS = across(40, (x) => `M${x} 240v-44h24v12h16v32Z`);
const ARCHES = across(150, (x) => `M${x} 240v-92h14v12h122v-12h14v92h-20a55 58 0 0 0-110 0Z`);
const PILLARS = across(110, (x, chance) => `M${x} 240v-10h6v${-30 - chance * 110}l22 12V230h6v10Z`);
const FENCE = `${across(46, (x) => `M${x} 240v-40l6-9 6 9v40Z`)}M0 208h${WIDTH}v7H0Z`;
const FLAGS = across(200, (x) => `M${x + 90} 240V120h4l44 14-44 16v90Z`);
const TOWER =
  "M545 240l12-130-14-12V74h16v10h14V74h10l17-44 17 44h10v10h14V74h16v24l-14 12 12 130Z" +
  "M470 240v-80l22-36 22 36v80ZM690 240v-70l20-34 20 34v70Z";

/** @type {[words: RegExp, theme: string, middle: string, near: string][]} */
const SCENES = [
  [/forest|wood|grove/, "forest", pines(44, 110), pines(130, 170)],
  [/bridge|river/, "sunset", pines(60, 70), ARCHES],
  [/ruin|temple/, "forest", ARCHES, PILLARS],
  [/vault|crypt|cave/, "night", PILLARS, ARCHES],
  [/tower|spire|castle|keep|lair/, "night", TOWER, BATTLEMENTS],
  [/train|camp|yard/, "day", pines(52, 90), FENCE],
  [/duel|arena|skirmish/, "sunset", FLAGS, BATTLEMENTS],
];

/** @param {string} stage Its id. */
export function scenery(stage) {
  const sceneOf = (words = "") => SCENES.find(([pattern]) => pattern.test(words));
  const [, theme, middle, near] =
    sceneOf(stage) ?? sceneOf(rowOf("stages", stage)?.cue) ?? SCENES[hashOf(stage) % SCENES.length];

  return html(
    `div.scenery.theme-${theme}`,
    { key: `scenery ${stage}`, "aria-hidden": true },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HORIZON}`, preserveAspectRatio: "xMidYMax slice" },
      svg("path.stars", { d: STARS }),
      svg("path.moon", { d: oval(760, 96, 26) }),
      svg("path.far", { d: PEAKS }),
      svg("path.middle", { d: middle }),
      svg("path.near", { d: near }),
    ),
  );
}
