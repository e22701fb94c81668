// Tells a battle's events as lines. A line is indented only under the action that it belongs to;
// any other stands alone and names its cause.

import { causeWords, sentence } from "./sentences.js";

/** @import { BattleEvent, Cause } from "../sdk/types/protocol.js" */
/** @import { Subject } from "./sentences.js" */

/** @typedef {{text: string, kind: string, indented?: boolean}} Line */

export class Narrator {
  #subject;
  /** @type {number | undefined} The action that an indented line would now be read as part of. */
  #openAction;
  /** @type {Map<number | undefined, Cause>} Whose each action is, for when another has cut into it. */
  #actions = new Map();

  /** @param {Subject} subject */
  constructor(subject) {
    this.#subject = subject;
  }

  /**
   * @param {BattleEvent} event It is already in the subject's state.
   * @returns {Line | undefined} Nothing for what is not worth a line.
   */
  tell(event) {
    const { kind, action } = event;
    if (event.kind === "action") {
      this.#actions.set(action, { unit: event.unit, skill: event.skill });
    }

    const leads = kind === "action" || (event.kind === "cast" && event.phase === "release");
    const indented = !leads && action !== undefined && action === this.#openAction;
    const isPlain = indented && !(event.cause?.status ?? event.cause?.field);
    const cause = isPlain ? undefined : (event.cause ?? this.#actions.get(action));
    const text = sentence(this.#subject, event, cause && causeWords(this.#subject, cause));

    if (!text) {
      return undefined;
    }
    this.#openAction = leads || indented ? action : undefined;
    return { text, kind, indented };
  }

  /** Something else has been said, under which the next line must not be indented. */
  interrupt() {
    this.#openAction = undefined;
  }
}
