// Decodes the compact encoding, which docs/compact.md in Turnstone's source specifies.

export const FRAME_BYTES_MAX = 16 * 1024 * 1024;

const ENTRIES_MAX = 8192;
const DEPTH_MAX = 64;
const MESSAGE_VALUES_MAX = 1_000_000;
const DEFINITION_VALUES_MAX = 1024;
const DEFINITION_BYTES_MAX = 8192;
const VARINT_BYTES_MAX = 8;
const DIVISORS = [1, 10, 100, 1000, 10_000];
const ESCAPES = Array.from({ length: 256 }, (_, byte) => `%${byte.toString(16).padStart(2, "0")}`);
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** The first tag of each kind. */
const TAG = {
  entry: 96,
  farEntry: 160,
  wideNumber: 192,
  shortList: 208,
  positive: 220,
  negative: 225,
  null: 230,
  false: 231,
  true: 232,
  string: 233,
  numeral: 234,
  list: 235,
  object: 236,
  run: 237,
  rising: 238,
  definition: 239,
  hole: 240,
  echo: 248,
};

/**
 * A value as it was defined. An object is a list of pairs, since its holes are filled in the order
 * in which they were written, which a JavaScript object need not keep.
 * @typedef {null | boolean | number | string | {hole: number} | {echo: number}
 *   | {items: Entry[]} | {pairs: [string, Entry][]}} Entry
 */

/**
 * @param {boolean} condition
 * @param {string} fault
 * @returns {asserts condition}
 */
function check(condition, fault) {
  if (!condition) {
    throw new Error(`a compact frame ${fault}`);
  }
}

/** One connection's decoder. It is of no use once it has thrown. */
export class Decoder {
  /** @type {(Entry | undefined)[]} */
  #entries = [];
  /** @type {Uint8Array} */
  #bytes = new Uint8Array();
  #at = 0;
  #defining = false;
  #valuesLeft = 0;
  /** @type {unknown[]} */
  #registers = [];

  /**
   * Throws if the frame breaks a rule.
   * @param {Uint8Array} frame
   * @returns {object | undefined} Its message, unless it only defines.
   */
  decode(frame) {
    check(frame.length <= FRAME_BYTES_MAX, "is too long");
    this.#bytes = frame;
    this.#at = 0;
    this.#registers = [];

    this.#defining = true;
    while (frame[this.#at] === TAG.definition) {
      this.#at++;
      const number = this.#varint();
      check(number < ENTRIES_MAX, "defines too high an entry");
      check(!(frame[this.#at] >= TAG.hole), "defines an entry that is only a hole or an echo");
      this.#valuesLeft = DEFINITION_VALUES_MAX;
      const start = this.#at;
      this.#entries[number] = this.#read(0);
      check(this.#at - start <= DEFINITION_BYTES_MAX, "has too long a definition");
    }
    if (this.#at === frame.length) {
      return undefined;
    }

    this.#defining = false;
    this.#valuesLeft = MESSAGE_VALUES_MAX;
    const message = this.#read(0);
    check(typeof message === "object" && message !== null, "holds no object");
    check(!Array.isArray(message), "holds no object");
    check(this.#at === frame.length, "has bytes after its message");
    return message;
  }

  #byte() {
    check(this.#at < this.#bytes.length, "ends early");
    return this.#bytes[this.#at++];
  }

  #varint() {
    let sum = 0;
    for (let count = 0, scale = 1; ; count++, scale *= 128) {
      const byte = this.#byte();
      sum += (byte % 128) * scale;
      check(count < VARINT_BYTES_MAX && sum <= Number.MAX_SAFE_INTEGER, "has too large a varint");
      if (byte < 128) {
        return sum;
      }
    }
  }

  // Not every platform has a TextDecoder. This also refuses what is not UTF-8.
  #text() {
    const length = this.#varint();
    check(length <= this.#bytes.length - this.#at, "ends early");
    const bytes = this.#bytes.subarray(this.#at, (this.#at += length));
    return decodeURIComponent(Array.from(bytes, (byte) => ESCAPES[byte]).join(""));
  }

  #count() {
    check(this.#valuesLeft-- > 0, "has too many values");
  }

  /**
   * @param {number} depth How many lists and objects it is inside.
   * @returns {any} An Entry while defining, and otherwise a value for the game.
   */
  #read(depth) {
    const tag = this.#byte();
    if (tag >= TAG.entry && tag < TAG.wideNumber) {
      const number = tag < TAG.farEntry ? tag - TAG.entry : this.#wide(tag - TAG.farEntry);
      const entry = this.#entries[number];
      check(entry !== undefined, "names an entry that is not defined");
      check(!this.#defining || typeof entry === "string", "defines an entry from another");
      return this.#fill(entry, depth);
    }

    this.#count();
    if (tag < TAG.entry) {
      return tag;
    } else if (tag < TAG.shortList) {
      return this.#wide(tag - TAG.wideNumber);
    } else if (tag < TAG.positive) {
      return this.#list(tag - TAG.shortList, depth, () => this.#read(depth + 1));
    } else if (tag < TAG.negative) {
      return this.#varint() / DIVISORS[tag - TAG.positive];
    } else if (tag < TAG.null) {
      return -this.#varint() / DIVISORS[tag - TAG.negative];
    } else if (tag < TAG.definition) {
      return this.#readSingle(tag, depth);
    }

    check(this.#defining && tag >= TAG.hole, "has a tag out of place");
    return tag < TAG.echo ? { hole: tag - TAG.hole } : { echo: tag - TAG.echo };
  }

  /** @param {number} high */
  #wide(high) {
    return high * 256 + this.#byte();
  }

  /**
   * Reads a value of a kind that has only one tag.
   * @param {number} tag
   * @param {number} depth
   */
  #readSingle(tag, depth) {
    switch (tag) {
      case TAG.string:
        return this.#text();
      case TAG.numeral: {
        const numeral = this.#text();
        check(JSON_NUMBER.test(numeral), "has a malformed number");
        return Number(numeral);
      }
      case TAG.list:
        return this.#list(this.#varint(), depth, () => this.#read(depth + 1));
      case TAG.object:
        return this.#object(this.#varint(), depth, () => [this.#key(depth), this.#read(depth + 1)]);
      case TAG.run: {
        const first = this.#byte();
        return this.#list(this.#byte(), depth, (at) => {
          this.#count();
          return first + at;
        });
      }
      case TAG.rising: {
        let sum = 0;
        return this.#list(this.#varint(), depth, () => {
          this.#count();
          sum += this.#varint();
          return sum / 10_000;
        });
      }
      default:
        return tag === TAG.null ? null : tag === TAG.true;
    }
  }

  /** @param {number} depth */
  #key(depth) {
    const key = this.#read(depth + 1);
    check(typeof key === "string", "has a key that is not a string");
    this.#valuesLeft++;
    return key;
  }

  /**
   * @template Item
   * @param {number} count
   * @param {number} depth
   * @param {(at: number) => Item} next
   */
  #repeat(count, depth, next) {
    check(depth < DEPTH_MAX, "is too deep");
    const items = [];
    while (items.length < count) {
      items.push(next(items.length));
    }
    return items;
  }

  /**
   * @param {number} count
   * @param {number} depth
   * @param {(at: number) => unknown} next
   */
  #list(count, depth, next) {
    const items = this.#repeat(count, depth, next);
    return this.#defining ? { items } : items;
  }

  /**
   * As with JSON.parse, the key `__proto__` makes a plain member.
   * @param {number} count
   * @param {number} depth
   * @param {(at: number) => [string, unknown]} next
   */
  #object(count, depth, next) {
    const pairs = this.#repeat(count, depth, next);
    return this.#defining ? { pairs } : Object.fromEntries(pairs);
  }

  /**
   * Makes a fresh copy of an entry, and reads what fills its holes.
   * @param {Entry} entry
   * @param {number} depth
   * @returns {unknown}
   */
  #fill(entry, depth) {
    if (typeof entry !== "object" || entry === null) {
      this.#count();
      return entry;
    } else if ("hole" in entry) {
      const value = this.#read(depth);
      this.#registers[entry.hole] = value;
      return value;
    }

    this.#count();
    if ("echo" in entry) {
      check(typeof this.#registers[entry.echo] === "number", "echoes what is not a number");
      return this.#registers[entry.echo];
    } else if ("items" in entry) {
      return this.#list(entry.items.length, depth, (at) => this.#fill(entry.items[at], depth + 1));
    }
    return this.#object(entry.pairs.length, depth, (at) => {
      const [key, member] = entry.pairs[at];
      return [key, this.#fill(member, depth + 1)];
    });
  }
}
