// The battle's log. A line is indented only under the action that it belongs to; any other stands
// alone and names its cause. The server does not send a live battle's past, so the tab keeps it.

import { appendLine, byId, classNames, html } from "../dom.js";
import { myId } from "../session.js";
import { store, storedJson } from "../storage.js";
import { causeWords, sentence } from "./sentences.js";

/** @import { BattleEvent, Cause } from "../../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */

/** @typedef {{text: string, kind: string, indented?: boolean}} Line */

const LINES_MAX = 200;
const STORED_AS = "turnstone.log";

export class Log {
  #view;
  /** @type {Line[]} */
  #lines = [];
  /** How many of the last lines are not on the page yet; infinite if the page shows others. */
  #undrawn = Infinity;
  /** The last step that was told. */
  #step = 0;
  /** @type {number | undefined} The action that an indented line would now be read as part of. */
  #openAction;
  /** @type {Map<number | undefined, Cause>} Whose each action is, for when another has cut into it. */
  #actions = new Map();

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    const stored = storedJson("sessionStorage", STORED_AS);
    if (view.role !== "replay" && stored?.key === this.#key) {
      this.#lines = stored.lines;
      this.#step = stored.step;
      view.names.learn(stored.units);
    }
  }

  get #key() {
    return `${myId()} ${this.#view.state.battle}`;
  }

  /** Goes on from the view's state, and owns up to what it has missed. */
  resume() {
    const { step, round } = this.#view.state;
    if (step === 0) {
      this.#lines = [];
      this.#undrawn = Infinity;
    } else if (step > this.#step) {
      this.note(this.#lines.length > 0 ? "The battle went on meanwhile." : "It is under way.");
    }
    if (step === 0 || step > this.#step) {
      this.#add({ text: `Round ${Math.max(1, round)}`, kind: "round" });
    }
    this.#step = step;
  }

  /** @param {BattleEvent} event It is already in the view's state. */
  tell(event) {
    const { kind, action } = event;
    if (event.kind === "action") {
      this.#actions.set(action, { unit: event.unit, skill: event.skill });
    }

    const leads = kind === "action" || (event.kind === "cast" && event.phase === "release");
    const indented = !leads && action !== undefined && action === this.#openAction;
    const isPlain = indented && !(event.cause?.status ?? event.cause?.field);
    const cause = isPlain ? undefined : (event.cause ?? this.#actions.get(action));
    const text = sentence(this.#view, event, cause && causeWords(this.#view, cause));

    if (text) {
      this.#add({ text, kind, indented });
      this.#openAction = leads || indented ? action : undefined;
    }
    this.#step = this.#view.state.step;
  }

  /** @param {string} text Something that is no event of the rules. */
  note(text) {
    this.#add({ text, kind: "note" });
    this.#openAction = undefined;
  }

  /** Keeps it for after a reload. */
  store() {
    const { names, role } = this.#view;
    if (role !== "replay") {
      const stored = { key: this.#key, step: this.#step, lines: this.#lines, units: names.seen };
      store("sessionStorage", STORED_AS, JSON.stringify(stored));
    }
  }

  draw() {
    const feed = byId("log");
    if (this.#undrawn === Infinity) {
      feed.replaceChildren();
    }
    const fresh = this.#lines.slice(Math.max(0, this.#lines.length - this.#undrawn));
    for (const { text, kind, indented } of fresh) {
      appendLine(feed, html(`p.log-${kind}`, { class: classNames({ indented }) }, text));
    }
    this.#undrawn = 0;
  }

  /** @param {Line} line */
  #add(line) {
    this.#lines.push(line);
    this.#lines.splice(0, this.#lines.length - LINES_MAX);
    this.#undrawn++;
  }
}
