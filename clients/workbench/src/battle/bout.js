// The battle that is shown. The program plays it whole, with the designer's moves and otherwise by
// the AI, so it is always a replay. Playing a side only stops that replay where the side may choose.

import { playback } from "../../shared/battle/playback.js";
import { Replay } from "../../shared/battle/replay.js";
import { View } from "../../shared/battle/view.js";
import { pick } from "../../shared/commands/orders.js";
import { redraw } from "../../shared/frames.js";
import { Answer } from "../game.js";
import { currentSetup, seatEnemies } from "../setup.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

/**
 * @typedef {object} Step
 * @property {number} step
 * @property {number} round
 * @property {Protocol.BattleEvent[]} events
 * @property {Pick<Protocol.BattlePrompt, "units" | "cut_ins">} [prompt] The one that follows.
 */

/**
 * @typedef {object} Fought
 * @property {Protocol.Battle} opening
 * @property {Step[]} steps
 * @property {string} outcome For the first side.
 * @property {{step: number, message: string}[]} misfits The moves that no longer fit.
 * @property {string} [failure] Of a scenario.
 */

/** @typedef {Step} Moment A part of a step: one action, with what follows from it. */
/** @typedef {Protocol.Command & {kind?: "queue"}} Given */

/** @type {Answer<Fought>} */
export const battle = new Answer("battle");

export const bout = {
  side: 0,
  plays: false,
  /** @type {{step: number, side: number, commands: Given[]}[]} */
  moves: [],
  /** @type {{file: string, name: string, mode?: string} | undefined} In place of the setup. */
  scenario: undefined,
  /** @type {BoutView | undefined} */
  view: undefined,
};

/** What the moves were made in. They mean nothing in another battle. */
let movedIn = "";
let startsAnew = true;
/** Whether the designer has just taken a side, which then goes on to its next choice. */
let goesOn = false;

/**
 * A step may be a whole round, which is too much to scrub by.
 * @param {Step} step
 * @returns {Moment[]}
 */
function momentsOf({ events, prompt, ...rest }) {
  const isAction = (/** @type {Protocol.BattleEvent} */ event) =>
    event.kind === "action" && event.by !== "trigger";
  const starts = [0, ...events.flatMap((event, at) => (isAction(event) ? at : [])).slice(1)];
  return starts.map((start, at) => ({
    ...rest,
    events: events.slice(start, starts[at + 1]),
    prompt: at === starts.length - 1 ? prompt : undefined,
  }));
}

/** Its steps are moments. */
class Reel extends Replay {
  /**
   * It gets there at once, so that `step` is always what the field shows, and stays there.
   * @param {number} step
   */
  seek(step) {
    super.seek(step);
    this.advance(0);
    this.paused = true;
  }

  toggle() {
    const wasPlaying = this.isPlaying;
    super.toggle();
    this.paused = wasPlaying;
  }
}

export class BoutView extends View {
  /** @type {Given[]} The commands for this step so far. */
  #given = [];
  takeBack = undefined;

  /** @param {Fought} fought */
  constructor(fought) {
    const { opening } = fought;
    const steps = fought.steps.flatMap(momentsOf);
    const { side } = bout;
    const state = { ...opening, battle: `side ${side}`, step: 0, side, players: [] };
    const page = /** @type {Protocol.ReplayGetReply} */ ({ steps, last_step: steps.length });
    const reel = new Reel(state, page, async () => undefined);
    super(state, opening.seats.find((seat) => seat.side === side)?.player, reel);
    this.fought = fought;
    this.moments = steps;
    this.reel = reel;
  }

  /** The step that the moment on the field is part of. */
  get step() {
    return this.moments[this.reel.step - 1]?.step ?? 0;
  }

  /** How many of that step's moments have been shown. */
  get actions() {
    return this.moments.slice(0, this.reel.step).filter(({ step }) => step === this.step).length;
  }

  get latest() {
    return this.state;
  }

  /** What the played side may choose at this step, if anything. */
  get #offer() {
    const offer = this.moments[this.reel.step - 1]?.prompt;
    return bout.plays && offer?.units.length ? offer : undefined;
  }

  get awaitsMove() {
    const { step } = this;
    const hasMoved =
      bout.moves.some((move) => move.step === step && move.side === this.side) &&
      !this.fought.misfits.some((misfit) => misfit.step === step);
    return this.#offer !== undefined && !hasMoved;
  }

  /** Whether the battle stands still at the end of a moment. */
  get isAtRest() {
    return !this.reel.isPlaying || (this.awaitsMove && !playback.busy);
  }

  /** @returns {Protocol.BattlePrompt | null} */
  get prompt() {
    const offer = this.#offer;
    if (offer === undefined || playback.busy || !this.isAtRest || !battle.isFresh) {
      return null;
    }
    const units = offer.units.map((asked) => {
      const chosen = this.#given.find(({ unit, kind }) => unit === asked.unit && !kind);
      return { ...asked, chosen };
    });
    const { battle: id, round } = this.state;
    return {
      ...offer,
      units,
      type: "battle_prompt",
      kind: "turn",
      battle: id,
      prompt: this.reel.step,
      round,
      time_left_ms: 0,
    };
  }

  get waitingHint() {
    if (this.state.ended) {
      return "It is over. Go back to any moment to choose differently.";
    }
    return this.reel.paused ? "Press Play to go on to your next choice." : "";
  }

  /** For when the battle has gone to another step. */
  forgetCommands() {
    this.#given = [];
  }

  /**
   * @param {Protocol.BattlePrompt} prompt
   * @param {Protocol.Command} command
   */
  async send(prompt, command) {
    this.#given = [
      ...this.#given.filter(({ unit, kind }) => kind || unit !== command.unit),
      command,
    ];
    if (prompt.units.every(({ unit, chosen }) => chosen || unit === command.unit)) {
      this.commit();
    }
  }

  /** @param {Protocol.Command} command */
  async cutIn(command) {
    this.#given.push({ ...command, kind: "queue" });
  }

  get cutIns() {
    return this.#given.filter(({ kind }) => kind);
  }

  /** Makes a move of the commands so far. What was played after this step is forgotten. */
  commit() {
    const { side, reel, step } = this;
    const kept = bout.moves.filter(
      (move) => move.step < step || (move.step === step && move.side !== side),
    );
    bout.moves = [...kept, { step, side, commands: this.#given }];
    this.#given = [];
    reel.paused = false;
    currentView();
    redraw();
  }
}

/** What the program is told of the battle. */
export function question() {
  if (bout.scenario) {
    return { scenario: bout.scenario };
  }
  const steps = [...new Set(bout.moves.map(({ step }) => step))];
  const moves = steps.map((step) => ({
    step,
    do: bout.moves.flatMap((move) => (move.step === step ? move.commands : [])),
  }));
  return { setup: currentSetup(), moves };
}

/** @param {typeof bout.scenario} scenario */
export function openScenario(scenario) {
  Object.assign(bout, { scenario, plays: false });
}

/**
 * @param {number} side
 * @param {boolean} plays
 */
export function take(side, plays) {
  Object.assign(bout, { side, plays });
  goesOn = plays;
  if (plays && side === 1) {
    seatEnemies();
  }
}

/** The view of the latest answer. After a change of the tables it is at the moment where it was. */
export function currentView() {
  const fight = JSON.stringify(bout.scenario ?? currentSetup());
  if (fight !== movedIn) {
    [movedIn, startsAnew, bout.moves] = [fight, true, []];
  }

  const fought = battle.to({ ...question(), side: bout.side });
  if (battle.isFresh && fought !== bout.view?.fought) {
    const { step = 1, paused = true } = startsAnew ? {} : (bout.view?.reel ?? {});
    playback.skip();
    bout.view = fought && new BoutView(fought);
    if (bout.view) {
      bout.view.reel.rewind();
      bout.view.reel.seek(startsAnew && fought?.failure ? bout.view.moments.length : step);
      bout.view.reel.paused = paused;
    }
    goesOn ||= startsAnew && bout.plays;
    startsAnew = false;
    pick({});
  }
  if (goesOn && battle.isFresh && bout.view) {
    goesOn = false;
    bout.view.reel.paused = false;
    redraw();
  }
  return bout.view;
}

/**
 * @param {number} elapsedMs
 * @returns {boolean} Whether more is to be shown without anybody's doing.
 */
export function tickBattle(elapsedMs) {
  const { view } = bout;
  if (view === undefined || !battle.isFresh) {
    return false;
  }
  if (view.awaitsMove || view.reel.paused) {
    playback.update(elapsedMs);
    return playback.busy;
  }
  view.reel.advance(elapsedMs);
  return view.reel.isMoving;
}
