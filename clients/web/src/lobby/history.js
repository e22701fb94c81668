// Past battles.

import { assetWords, nameOf } from "../../shared/catalog.js";
import { button, html } from "../../shared/dom.js";
import { whileOut } from "../../shared/steady.js";
import { momentWords } from "../../shared/time.js";
import { watchReplay } from "../battle/screen.js";
import { movedWords } from "../keeping/gains.js";
import { titleOf } from "../keeping/words.js";
import { askQuietly, client, onExit } from "../session.js";

/** @import { PastBattle } from "../../shared/sdk/types/protocol.js" */

/** @type {PastBattle[]} */
let battles = [];
/** @type {string | undefined} */
let next;

/** @param {string} [after] Without it, the list starts again. */
export async function refreshHistory(after) {
  const page = await askQuietly("battle_history", { after });
  if (page !== undefined && (after === undefined || after === next)) {
    battles = after === undefined ? page.battles : [...battles, ...page.battles];
    next = page.next;
  }
}

export function startHistory() {
  client.on("battle_end_sync", () => refreshHistory());
  onExit(() => {
    battles = [];
    next = undefined;
  });
}

/** @param {PastBattle} past */
function battleRow(past) {
  const { rewards } = past;
  const gains = [
    ...assetWords(rewards),
    ...movedWords(rewards),
    ...(rewards.made ?? []).map(titleOf),
  ];
  const facts = [momentWords(past.ended_at), `Round ${past.rounds}`, ...gains];
  return html(
    "li.line",
    { key: past.battle },
    html(`span.chip.outcome.${past.outcome}`, {}, past.outcome),
    html(
      "div.who",
      {},
      html("b", {}, nameOf("stages", past.stage)),
      html("small", {}, facts.join(" · ")),
    ),
    button("Watch", () => watchReplay(past.battle, past.outcome), { class: "small" }),
  );
}

export function historySection() {
  return html(
    "section.panel",
    { key: "history" },
    html("h2", {}, "Your battles"),
    battles.length > 0 ? html("ul", {}, battles.map(battleRow)) : html("p.empty", {}, "None yet."),
    next !== undefined && button("Older", () => whileOut(refreshHistory(next))),
  );
}
