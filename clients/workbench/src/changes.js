// What the last save changed, cell by cell.

import { html } from "../shared/dom.js";
import { placeWords } from "./folder.js";
import { now } from "./game.js";

/** @import { Change, Written } from "./game.js" */

const CHANGES_SHOWN_MAX = 100;

/** @param {Written} [row] */
function textsOf({ cells = [] } = {}) {
  return new Map(cells.map(({ column, text }) => [column, text]));
}

/** @param {Change} change */
function changeLine({ table, id, before, after }) {
  const [was, is] = [textsOf(before), textsOf(after)];
  const columns = [...new Set([...was.keys(), ...is.keys()])];
  const changed = columns.filter((column) => was.get(column) !== is.get(column));
  const cells = changed.map((column) =>
    html(
      "span",
      {},
      `${column} `,
      html("del", {}, was.get(column)),
      " → ",
      html("ins", {}, is.get(column) ?? "empty"),
    ),
  );
  const first = after?.cells?.find(({ column }) => changed.includes(column));
  const whole = after ? html("ins", {}, "new") : html("del", {}, "removed");
  return html(
    "li",
    {},
    html("code.place", {}, (after && placeWords(after, first?.cell)) || table),
    html("b", {}, id),
    before && after ? cells : whole,
  );
}

export function changeList() {
  const changes = now.game?.changes ?? [];
  const more = changes.length - CHANGES_SHOWN_MAX;
  return (
    changes.length > 0 &&
    html(
      "section.panel.changes",
      { key: "changes", "aria-label": "Changes" },
      html("h2", {}, "What the last save changed"),
      html(
        "ul",
        {},
        changes.slice(0, CHANGES_SHOWN_MAX).map(changeLine),
        more > 0 && html("li", {}, `and ${more} more`),
      ),
    )
  );
}
