// The player's items, spare pieces of gear and variables.

import { valueChips } from "../../shared/battle/inspection.js";
import { nameOf, rowOf } from "../../shared/catalog.js";
import { confirmed } from "../../shared/confirm.js";
import { button, html } from "../../shared/dom.js";
import { ask } from "../session.js";
import { readCollection, sparePieces } from "./collection.js";
import { Pager } from "./pager.js";
import { variableChips } from "./variables.js";
import { titleOf } from "./words.js";

/** @import { Instance, Profile } from "../../shared/sdk/types/protocol.js" */
/** @import { Child } from "../../shared/dom.js" */

export const PIECES_A_PAGE = 6;

const pager = new Pager("pieces", PIECES_A_PAGE);

/** @param {Instance} instance A unit or a piece. */
export async function release(instance) {
  const title = html("bdi", {}, titleOf(instance));
  const level = instance.level !== undefined && `, level ${instance.level}`;
  const question = html("p", {}, "Give up ", title, level, "? This cannot be undone.");
  if (await confirmed(question, "Give up for good")) {
    await ask("collection_release", { ids: [instance.id] });
  }
}

/**
 * @param {Instance} piece
 * @param {Child} action
 */
export function pieceLine(piece, action) {
  const about = [html("b", {}, titleOf(piece)), valueChips(piece.stats ?? {})];
  return html("li.line.piece", { key: piece.id }, html("div.who.actions", {}, about), action);
}

/** @param {Profile} profile */
export function bag({ items, variables }) {
  readCollection();
  const chips = [
    ...items.map(({ item, count }) =>
      html(
        "span.chip",
        { title: rowOf("items", item)?.description },
        `${count} × ${nameOf("items", item)}`,
      ),
    ),
    ...variableChips(variables),
  ];
  const [pieces, pages] = pager.cut(sparePieces());
  const lines = pieces.map((piece) =>
    pieceLine(
      piece,
      button("Discard", () => release(piece), { class: "small quiet" }),
    ),
  );

  return html(
    "section.panel",
    { key: "bag" },
    html("h2", {}, "Bag"),
    chips.length + lines.length === 0 && html("p.empty", {}, "Empty."),
    chips.length > 0 && html("div.actions", {}, chips),
    lines.length > 0 && html("ul", { key: "pieces" }, lines),
    pages,
  );
}
