// Shows a long list a page at a time.

import { button, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";

export class Pager {
  page = 0;

  /**
   * @param {string} what Such as "units".
   * @param {number} size
   */
  constructor(what, size) {
    this.what = what;
    this.size = size;
  }

  /**
   * @template Entry
   * @param {Entry[]} entries
   * @returns {[shown: Entry[], controls: HTMLElement | false]}
   */
  cut(entries) {
    const last = Math.max(0, Math.ceil(entries.length / this.size) - 1);
    this.page = Math.min(this.page, last);
    const start = this.page * this.size;
    const shown = entries.slice(start, start + this.size);

    const turn = (/** @type {string} */ label, /** @type {number} */ page) => {
      const go = () => {
        this.page = page;
        redraw();
      };
      return button(label, go, {
        class: "small",
        "aria-label": `${label} ${this.what}`,
        "data-repeats": true,
        "data-unavailable": page < 0 || page > last,
      });
    };
    const controls = html(
      "div.pager",
      { key: `pages of ${this.what}`, "data-local": true },
      turn("Previous", this.page - 1),
      html("small", {}, `${start + 1}–${start + shown.length} of ${entries.length}`),
      turn("Next", this.page + 1),
    );
    return [shown, last > 0 && controls];
  }
}
