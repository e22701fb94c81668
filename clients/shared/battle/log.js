// The battle's log. The server does not send a live battle's past, so the tab keeps it.

import { appendLines, byId, classNames, html } from "../dom.js";
import { store, storedJson } from "../storage.js";
import { Narrator } from "./narrator.js";

/** @import { BattleEvent } from "../sdk/types/protocol.js" */
/** @import { View } from "./view.js" */
/** @import { Line } from "./narrator.js" */

const LINES_MAX = 200;
const STORED_AS = "turnstone.log";

export class Log {
  #view;
  #narrator;
  /** @type {Line[]} */
  #lines = [];
  /** How many of the last lines are not on the page yet; infinite if the page shows others. */
  #undrawn = Infinity;
  /** The last step that was told. */
  #step = 0;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    this.#narrator = new Narrator(view);
    const stored = storedJson("sessionStorage", STORED_AS);
    if (view.role !== "replay" && stored?.key === this.#key) {
      this.#lines = stored.lines;
      this.#step = stored.step;
      view.names.learn(stored.units);
    }
  }

  get #key() {
    return `${this.#view.me} ${this.#view.state.battle}`;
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
    const line = this.#narrator.tell(event);
    if (line) {
      this.#add(line);
    }
    this.#step = this.#view.state.step;
  }

  /** @param {string} text Something that is no event of the rules. */
  note(text) {
    this.#add({ text, kind: "note" });
    this.#narrator.interrupt();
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
    const lines = fresh.map(({ text, kind, indented }) =>
      html(`p.log-${kind}`, { class: classNames({ indented }) }, text),
    );
    appendLines(feed, ...lines);
    this.#undrawn = 0;
  }

  /** @param {Line} line */
  #add(line) {
    this.#lines.push(line);
    this.#lines.splice(0, this.#lines.length - LINES_MAX);
    this.#undrawn++;
  }
}
