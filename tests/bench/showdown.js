// Pokémon Showdown's simulator, driven directly: no streams, no validation, and its own default
// choices. For each line of input, it plays for that many milliseconds of CPU, and prints how many
// moves were used.
import { createInterface } from "node:readline";
import { Battle, Teams, toID } from "@pkmn/sim";

const TEAMS = [
  [
    "Garchomp||lifeorb|roughskin|earthquake,dragonclaw,stoneedge,swordsdance|Jolly||||||",
    "Rotom-Wash||leftovers|levitate|hydropump,thunderbolt,willowisp,painsplit|Bold||||||",
    "Volcarona||heavydutyboots|flamebody|fierydance,bugbuzz,quiverdance,gigadrain|Timid||||||",
    "Corviknight||rockyhelmet|pressure|bravebird,bodypress,roost,defog|Impish||||||",
    "Clefable||leftovers|magicguard|moonblast,flamethrower,calmmind,moonlight|Bold||||||",
    "Weavile||choiceband|pressure|iciclecrash,knockoff,iceshard,lowkick|Jolly||||||",
  ],
  [
    "Tyranitar||assaultvest|sandstream|crunch,rockslide,earthquake,icepunch|Adamant||||||",
    "Toxapex||blacksludge|regenerator|surf,toxic,recover,haze|Bold||||||",
    "Gyarados||sitrusberry|intimidate|waterfall,icefang,dragondance,crunch|Jolly||||||",
    "Gengar||focussash|cursedbody|sludgebomb,shadowball,focusblast,nastyplot|Timid||||||",
    "Scizor||lifeorb|technician|bulletpunch,xscissor,swordsdance,closecombat|Adamant||||||",
    "Blissey||leftovers|naturalcure|seismictoss,softboiled,thunderwave,stealthrock|Calm||||||",
  ],
].map((sets) => sets.join("]"));

let battles = 0;

/** @returns {number} How many moves a whole battle took. */
function play() {
  const battle = new Battle({
    formatid: toID("gen9customgame"),
    seed: `1,2,3,${++battles}`,
    p1: { name: "a", team: Teams.unpack(TEAMS[0]) },
    p2: { name: "b", team: Teams.unpack(TEAMS[1]) },
  });
  while (!battle.ended) {
    battle.makeChoices();
  }
  return battle.log.filter((line) => line.startsWith("|move|")).length;
}

function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

for await (const line of createInterface({ input: process.stdin })) {
  const end = cpuMilliseconds() + Number(line);
  let moves = 0;
  while (cpuMilliseconds() < end) {
    moves += play();
  }
  console.log(moves);
}
