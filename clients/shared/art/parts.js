// The pieces that figures are drawn from, in a 100 by 100 box, facing right and standing at y = 94.
// Each is a list of shapes from back to front: a paint of styles/art.css, and a path.

/** @typedef {[paint: string, path: string][]} Part */

/**
 * @param {number} x
 * @param {number} y
 * @param {number} wide
 * @param {number} high
 */
export function oval(x, y, wide, high = wide) {
  return `M${x - wide} ${y}a${wide} ${high} 0 1 0 ${2 * wide} 0a${wide} ${high} 0 1 0 ${-2 * wide} 0Z`;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} paint
 * @returns {Part}
 */
function eyes(x, y, paint = "ink") {
  return [[paint, oval(x, y, 1.9, 2.7) + oval(x + 9, y, 1.9, 2.7)]];
}

/** @type {Record<string, Part>} */
export const parts = {
  cape: [["shade", "M40 51Q22 62 17 88Q30 82 42 87Z"]],
  tunic: [
    ["dark", "M39 76h9v12l3 6H39ZM53 76h9v12l5 6H53Z"],
    ["main", "M37 52Q50 46 63 52L67 81Q50 86 33 81Z"],
    ["wood", "M35 69Q50 73 65 69v6Q50 79 34 75Z"],
    ["gold", "M50 70h7v7h-7Z"],
  ],
  plate: [
    ["steel", "M39 76h9v12l3 6H39ZM53 76h9v12l5 6H53Z"],
    ["steel", "M36 52Q50 46 64 52L66 79Q50 84 34 79Z"],
    ["main", "M44 51h15l2 33-9 4-9-4Z"],
    ["glow", "M52 58l4 7-4 7-4-7Z"],
    ["steel", oval(36, 55, 8, 6)],
  ],
  robe: [
    ["main", "M38 52Q50 46 62 52L71 92Q50 97 29 92Z"],
    ["gold", "M51 52h5l4 42h-8Z"],
    ["shade", "M35 68Q50 72 65 68l1 5Q50 78 34 73Z"],
  ],
  face: [["skin", oval(51, 36, 16, 15)], ...eyes(53, 39)],
  hair: [["hair", "M34 43Q28 20 50 18Q68 17 68 33Q59 31 55 26Q50 34 42 34L40 45Z"]],
  longHair: [["hair", "M36 26Q22 44 28 62Q40 60 44 46Z"]],
  helm: [
    ["main", "M50 19Q46 4 30 8Q22 12 22 26Q32 16 42 23Z"],
    ["steel", "M34 45Q30 18 52 18Q69 19 68 33H47V49Q38 50 34 45Z"],
    ["shine", "M40 29Q43 22 51 22Q45 25 43 31Z"],
  ],
  horns: [
    ["bone", "M38 28Q22 26 25 8Q30 19 42 20ZM64 26Q78 24 76 7Q71 18 60 19Z"],
    ["steel", "M34 33Q34 17 51 17Q68 17 68 33Z"],
  ],
  beard: [["hair", "M37 41Q48 49 56 45Q63 47 67 42Q68 58 55 63Q40 58 37 41Z"]],
  hat: [
    ["main", "M37 27Q42 12 44 9L27 8Q44 -4 55 5L66 27Z"],
    ["shade", "M24 31Q50 18 78 29Q52 37 24 31Z"],
    ["glow", oval(53, 17, 2.5)],
  ],
  hood: [["shade", "M24 30Q36 14 52 16Q69 18 70 35Q60 26 49 30Q42 38 48 53Q30 52 32 33Z"]],
  mask: [["dark", "M45 43H67Q63 53 48 52Z"]],
  halo: [["ring", oval(50, 11, 12, 3.5)]],
  crown: [["gold", "M37 24L34 7l10 8 7-11 7 11 10-8-3 17Z"]],
  ears: [["skin", "M38 32L18 24Q22 41 38 42ZM64 30L80 22Q79 37 66 40Z"]],
  tusks: [["bone", "M52 48l2-6 2 6ZM60 47l2-6 2 5Z"]],
  skull: [
    ["bone", "M35 36Q35 20 51 20Q68 20 68 36Q68 43 64 45V52H45V47Q35 45 35 36Z"],
    ["ink", oval(51, 37, 4.2) + oval(62, 37, 3.6, 4.2) + "M50 47h1.5v5H50ZM57 47h1.5v5H57Z"],
    ["spark", oval(52, 37, 1.6) + oval(62.5, 37, 1.5)],
  ],
  hand: [["skin", oval(73, 66, 4.5)]],
  sword: [
    ["steel", "M72 59L80 22l6-6 2 9L79 61Z"],
    ["gold", "M66 56l19 5-1 4-19-5Z"],
  ],
  lance: [
    ["wood", "M66 92L81 26l3 1L69 93Z"],
    ["glow", "M77 27L87 4l1 25-6 5Z"],
  ],
  axe: [
    ["wood", "M69 80L79 28l4 1L73 81Z"],
    ["steel", "M80 35Q90 34 94 25Q102 42 90 56Q88 47 78 45Z"],
  ],
  dagger: [["steel", "M75 62L95 53 79 69Z"]],
  staff: [
    ["wood", "M70 93L77 34h4L74 93Z"],
    ["glow", oval(80, 28, 7)],
    ["shine", oval(78, 26, 2)],
  ],
  bow: [
    ["line", "M71 40V90"],
    ["wood", "M70 38Q98 65 70 92Q88 65 70 38Z"],
    ["steel", "M60 64H90v-3l7 4-7 4v-3H60Z"],
  ],
  shield: [
    ["gold", "M22 58l14-4 14 4Q51 79 36 87Q21 79 22 58Z"],
    ["main", "M26 61l10-3 10 3Q46 76 36 82Q26 76 26 61Z"],
  ],
  beast: [
    ["shade", "M28 66Q6 66 6 42Q22 44 32 60Z"],
    ["shade", "M36 74h8l1 20h-9ZM62 74h8l3 20H63Z"],
    ["main", "M24 70Q24 54 46 55H66L68 78 63 80l1 14H54L52 81H38L34 94H24L27 80Z"],
    ["shade", "M57 42L58 23 70 36ZM70 36L78 22 82 42Z"],
    ["main", "M54 52Q53 34 70 34Q82 35 84 47L96 52Q94 64 72 65Q56 65 54 52Z"],
    ["bone", "M66 58Q82 58 94 55Q90 65 72 65Z"],
    ["ink", oval(95, 52, 2.6, 2.2) + oval(75, 47, 2, 2.8)],
  ],
  boar: [
    ["dark", "M26 78h10v16H26ZM58 78h10v16H58Z"],
    ["shade", "M22 54l4-12 7 6 5-12 8 8 7-10 5 11 8-5v16Z"],
    ["main", "M12 66Q12 44 48 44Q76 44 84 60L92 63V77L78 81Q50 90 24 84Q12 78 12 66Z"],
    ["shade", "M60 52l2-14 10 12Z" + oval(91, 70, 4, 7)],
    ["bone", "M74 76Q86 76 85 58Q80 69 73 70Z"],
    ["ink", oval(72, 59, 2, 2.6)],
  ],
  bird: [
    ["gold", "M44 82h4v9l4 3H42ZM55 82h4v9l4 3H53Z"],
    ["shade", "M36 70L12 80l8 4-2 6 22-8ZM40 40l-3-14 12 8ZM60 34l11-8-2 14Z"],
    ["main", oval(53, 59, 21, 27)],
    ["bone", oval(58, 70, 11, 13) + oval(52, 47, 7) + oval(66, 47, 6, 7)],
    ["shade", "M42 56Q24 44 12 48Q16 72 42 76Z"],
    ["gold", "M57 52h8l-3 8Z"],
    ["ink", oval(54, 47, 2.8) + oval(67, 47, 2.6)],
  ],
  bat: [
    [
      "shade",
      "M42 50Q24 28 2 42Q10 48 10 60Q20 54 24 66Q32 58 42 68ZM60 50Q78 28 98 42Q90 48 90 60Q82 54 78 66Q70 58 60 68Z",
    ],
    ["main", "M38 48L37 30l10 10h8L65 30 64 48Q68 72 51 74Q34 72 38 48Z"],
    ...eyes(48, 52, "spark"),
    ["bone", "M47 61h4l-2 6ZM54 61h4l-2 6Z"],
  ],
  slime: [
    ["main", "M18 86Q18 56 46 48Q52 44 52 38Q62 46 62 50Q84 60 84 86Q84 95 51 95Q18 95 18 86Z"],
    ["shine", "M28 72Q32 60 44 56Q36 64 33 75Z"],
    ...eyes(56, 72),
    ["line", "M57 81q4 4 8 0"],
  ],
  wisp: [
    [
      "main",
      "M28 62Q26 44 40 32Q40 42 46 42Q44 24 58 14Q56 30 68 40Q78 50 76 64Q74 84 52 84Q30 84 28 62Z",
    ],
    ["glow", "M38 66Q38 54 52 48Q68 54 68 66Q68 78 53 78Q38 78 38 66Z"],
    ...eyes(52, 63),
  ],
  spider: [
    ["limb", "M40 72L20 62 8 92M44 76L30 74 24 93M62 76L76 74 80 93M66 72L86 62 94 92"],
    ["main", oval(40, 60, 22, 19)],
    ["glow", "M32 50h14l-5 9 5 9H32l5-9Z"],
    ["shade", oval(65, 71, 14, 12)],
    ...eyes(63, 69, "spark"),
  ],
  turtle: [
    ["skin", "M24 78h13v16H24ZM56 78h13v16H56Z" + oval(81, 66, 13, 11)],
    ["main", "M14 80Q16 44 46 44Q74 44 76 80Z"],
    ["shade", "M36 54h18l6 11-6 10H36l-6-10Z"],
    ["bone", "M11 78H78v6H11Z"],
    ["ink", oval(85, 63, 2, 2.7)],
  ],
  mushroom: [
    ["bone", "M38 56H64Q70 80 66 94H35Q32 78 38 56Z"],
    ["main", "M16 58Q20 24 51 24Q82 24 86 58Q51 68 16 58Z"],
    ["bone", oval(36, 44, 6, 5) + oval(58, 35, 5, 4) + oval(70, 50, 5, 4)],
    ...eyes(50, 75),
  ],
  tree: [
    ["wood", "M36 40H66L68 56 84 48l4 6L68 68 70 84 80 94H58l-6-5-6 5H22L34 84V68L14 58l4-6 17 6Z"],
    [
      "main",
      "M22 40Q8 32 20 20Q22 6 40 9Q52 -2 64 9Q82 6 83 21Q94 33 80 42Q66 50 52 43Q36 50 22 40Z",
    ],
    ...eyes(50, 58, "spark"),
    ["line", "M47 72l5-3 5 3 5-3"],
  ],
  golem: [
    ["shade", "M32 72h15v22H28ZM55 72h15l5 22H55Z"],
    ["main", "M24 34L50 28l28 6-6 42H30Z"],
    ["shade", "M10 42l14-10 8 12-6 16 2 18H8ZM92 42L78 32 70 44l6 16-2 18H95Z"],
    ["main", "M39 16l14-5 14 6v19H39Z"],
    ["glow", "M52 46l7 10-7 10-7-10Z"],
    ...eyes(52, 25, "spark"),
  ],
  dragon: [
    ["shade", "M44 56Q44 20 14 8Q18 22 4 32Q18 34 14 50Q28 46 34 64Z"],
    [
      "main",
      "M34 84Q12 90 3 70Q16 78 28 68Q36 52 54 52L56 32Q58 18 72 20Q82 21 85 28L98 32Q98 44 74 45Q80 66 70 82L76 94H58L56 86H48L50 94H32Z",
    ],
    ["bone", "M64 46H74Q80 66 70 82L58 84Q68 66 64 46ZM62 23L52 7 70 20ZM71 20L68 4 78 22Z"],
    ["spark", "M73 27l8 3-7 3Z"],
    ["line", "M82 38l14-2"],
  ],
  dummy: [
    ["wood", "M47 60h7v30h10v4H37v-4h10ZM20 50H82v6H20Z"],
    ["straw", "M36 46H66L63 78H39Z" + oval(51, 31, 13)],
    ["main", oval(51, 61, 9)],
    ["bone", oval(51, 61, 4)],
    ["line", "M46 27l5 5m0-5l-5 5M55 27l5 5m0-5l-5 5"],
  ],
  totem: [
    ["dark", "M30 94l4-12H68l4 12Z"],
    ["main", "M38 82L33 42 51 16 69 42 64 82Z"],
    ["glow", "M51 16L57 46 51 82 45 46Z"],
  ],
};
