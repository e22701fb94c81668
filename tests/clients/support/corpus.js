// Compact frames with what they must decode to, for every SDK's decoder.
//
// A corpus is a list of connections, each a list of [hex, json]. The JSON is empty for a frame that
// only defines, and "!" for one that must be refused, which is its connection's last. In a file,
// each frame is a line with a tab between the two, and an empty line begins a new connection.
import fs from "node:fs";
import path from "node:path";

import { Decoder } from "../../../clients/js/src/compact.js";
import { inCheckout } from "./paths.js";
import { program, start, temporaryFolder } from "./server.js";

export const REFUSED = "!";

const EXAMPLE_MUTANTS = 3000;
const GAME_MUTANTS = 200;
const GAME_FRAMES_MUTATED = 4;

/** The examples of the format's page, which are one connection. */
export function examples() {
  const page = fs.readFileSync(inCheckout("docs/compact.md"), "utf8");
  return Array.from(page.matchAll(/```compact\n(.*?)^= ?(.*?)\n```/gms), ([, bytes, json]) => {
    const lines = bytes.match(/^ *([0-9A-F]{2}( |$))+/gm);
    return [lines.join("").replaceAll(" ", "").toLowerCase(), json];
  });
}

/** Each rule and limit of the format, from just within and just beyond. */
export function edges() {
  const member = (hex, json) => [[`ec01e90165${hex}`, json === REFUSED ? json : `{"e":${json}}`]];
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const thousand = [`ef00ebe707${"00".repeat(999)}`, ""];
  return [
    member("dcffffffffffffff0f", "9007199254740991"),
    member("dc8080808080808010", REFUSED),
    member("dc808080808080808000", REFUSED),
    member("d3dd0ae003e503", "[1,0.0003,-0.0003]"),
    member("e90aefbbbfe69c88f09f90ba", '"\ufeff月🐺"'),
    ...["ff", "c080", "eda080", "e69c"].map((hex) => member(`e90${hex.length / 2}${hex}`, REFUSED)),
    ...["3031", "312e", "2031", "2b31"].map((hex) => member(`ea02${hex}`, REFUSED)),
    member(`${"d1".repeat(62)}d0`, nested(63)),
    member(`${"d1".repeat(63)}d0`, REFUSED),
    member("ebffffffffffffff0f00", REFUSED),
    ...["", "0000", "60", "f0", "f8", "ef0000", "ec010000"].map((hex) => member(hex, REFUSED)),
    ...["00", "d0", "e6", "ef00", "ef00f0", "ef804000", "ef00d0ef0160"].map((hex) => [
      [hex, REFUSED],
    ]),
    [["efff3fe7ec01e90165bfff", '{"e":false}']],
    [["ec01e9095f5f70726f746f5f5fec01e9016501", '{"__proto__":{"e":1}}']],
    [["ef00ec02e90132f0e90131f1600506", '{"2":5,"1":6}']],
    [["ef00e90161ef01ec016060ef00e9016261", '{"a":"a"}']],
    [[`ef00ebff07${"00".repeat(1023)}`, ""]],
    [[`ef00eb8008${"00".repeat(1024)}`, REFUSED]],
    [[`ef00e9fd3f${"61".repeat(8189)}`, ""]],
    [[`ef00e9fe3f${"61".repeat(8190)}`, REFUSED]],
    [["ef00d2f0f8", ""], ...member("60e900", REFUSED)],
    [["ef00d1f0ef01d1f8", ""], ...member("d2600761", "[[7],[7]]"), ...member("61", REFUSED)],
    [thousand, ...member(`ebe807${"60".repeat(1000)}`, REFUSED)],
  ];
}

let played;

/** Every message of the engine's random games, as the server's encoder wrote it. */
export function games(t) {
  played ??= (async () => {
    const file = path.join(temporaryFolder(t), "games");
    const writer = path.join(path.dirname(program), "test_compact");
    const env = { ...process.env, COMPACT_CORPUS: file };
    await start(t, writer, ["-j1", "--filter", "games/*"], { env }).finished();

    const connections = fs.readFileSync(file, "utf8").split("\n\n");
    const framesOf = (text) => text.split("\n").filter(Boolean);
    return connections
      .map((text) => framesOf(text).map((line) => line.split("\t")))
      .filter((frames) => frames.length > 0);
  })();
  return played;
}

/** Whole numbers below a limit, the same in every run. */
function dice() {
  let state = 1;
  return (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
}

/** Damages the last frame, and gives it the JavaScript decoder's verdict. */
function mutate(frames, roll) {
  const bytes = [...Buffer.from(frames.at(-1)[0], "hex")];
  for (let edits = 1 + roll(2); edits > 0; edits--) {
    bytes.splice(roll(bytes.length), roll(2), ...(roll(4) > 0 ? [roll(256)] : []));
  }

  const decoder = new Decoder();
  const before = frames.slice(0, -1);
  before.forEach(([hex]) => decoder.decode(Buffer.from(hex, "hex")));
  const frame = Buffer.from(bytes);
  try {
    return [...before, [frame.toString("hex"), JSON.stringify(decoder.decode(frame)) ?? ""]];
  } catch (error) {
    if (error instanceof URIError || error.message.startsWith("a compact frame ")) {
      return [...before, [frame.toString("hex"), REFUSED]];
    }
    throw error;
  }
}

/** Damaged frames. It fails if the JavaScript decoder does anything but decode or refuse one. */
export async function mutants(t) {
  const roll = dice();
  const [page, battles] = [examples(), await games(t)];
  const some = (count, pick) => Array.from({ length: count }, () => mutate(pick(), roll));
  const all = [
    ...some(EXAMPLE_MUTANTS, () => page.slice(0, 1 + roll(page.length))),
    ...some(GAME_MUTANTS, () =>
      battles[roll(battles.length)].slice(0, 1 + roll(GAME_FRAMES_MUTATED)),
    ),
  ];

  // No server sends the character 0, and not every engine's strings can hold it.
  return [...edges(), ...all.filter((frames) => !frames.at(-1)[1].includes("\\u0000"))];
}

function write(t, connections) {
  const file = path.join(temporaryFolder(t), "corpus");
  const linesOf = (frames) => frames.map((frame) => `${frame.join("\t")}\n`).join("");
  fs.writeFileSync(file, connections.map(linesOf).join("\n"));
  return file;
}

export const corpusFile = async (t) => write(t, [examples(), ...(await games(t))]);
export const mutantsFile = async (t) => write(t, await mutants(t));
