// What units are called. The field, the order of turns and the log all ask here.

import { rowOf, translated } from "../catalog.js";

/** @import { Battle, Unit } from "../sdk/types/protocol.js" */

/** @typedef {Pick<Unit, "id" | "unit" | "name" | "owner">} Seen */

/** @param {Seen} unit */
function isHero(unit) {
  return rowOf("units", unit.unit)?.kind === "hero";
}

export class Names {
  /**
   * Every unit that has been seen, so that a name outlasts its unit and is never given twice.
   * @type {Seen[]}
   */
  seen = [];

  #players;
  #me;
  #nameUnseen;

  /**
   * @param {Battle["players"]} players
   * @param {string} [me] The player who looks on, whose units go by their own names.
   * @param {(id: number | undefined) => string} nameUnseen
   */
  constructor(players, me, nameUnseen = () => "Someone unseen") {
    this.#me = me;
    this.#nameUnseen = nameUnseen;
    this.#players = players;
  }

  /** @param {Seen[]} units */
  learn(units) {
    for (const { id, unit, name, owner } of units) {
      if (this.#find(id) === undefined) {
        this.seen.push({ id, unit, name, owner });
      }
    }
  }

  /**
   * A unit's name, and its number among those of that name if there are several.
   * @param {number | undefined} id
   * @returns {{name: string, number?: number}}
   */
  partsOf(id) {
    const unit = this.#find(id);
    if (unit === undefined) {
      return { name: this.#nameUnseen(id) };
    }

    const name = this.#plainName(unit);
    const namesakes = this.seen.filter((other) => this.#plainName(other) === name);
    return namesakes.length > 1 ? { name, number: namesakes.indexOf(unit) + 1 } : { name };
  }

  /** @param {number | undefined} id */
  of(id) {
    return Object.values(this.partsOf(id)).join(" ");
  }

  /** @param {number | undefined} id */
  #find(id) {
    return this.seen.find((unit) => unit.id === id);
  }

  /**
   * Another player's only hero goes by that player's name: "Bob", beside "Bob’s Ember Fox".
   * @param {Seen} unit
   */
  #plainName(unit) {
    const owner = this.#players.find(({ id }) => id === unit.owner);
    const name = translated("units", unit.unit, unit.name);
    if (owner === undefined || owner.id === this.#me) {
      return name;
    }

    const heroes = this.seen.filter((other) => other.owner === owner.id && isHero(other));
    return heroes.length === 1 && heroes[0] === unit ? owner.name : `${owner.name}’s ${name}`;
  }
}
