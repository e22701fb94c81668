// Where to fight monsters.

import { scenery } from "../../shared/art/scenery.js";
import { assetWords, catalog, nameOf, rowOf } from "../../shared/catalog.js";
import { button, html } from "../../shared/dom.js";
import { amLeader, ask, session } from "../session.js";

/** @import { Mode, StageRow } from "../../shared/sdk/types/protocol.js" */
/** @import { Child } from "../../shared/dom.js" */

/** @type {Record<Mode, string>} */
export const MODE_NAMES = { rounds: "Rounds", turns: "Turns", timeline: "Timeline" };

/**
 * @param {{id: string, name: string, description?: string}} row
 * @param {string} stage Gives the picture and the cost.
 * @param {string[]} chips
 * @param {Child} action
 * @param {string | false} note Shown in place of the description.
 */
export function card(row, stage, chips, action, note = false) {
  const { description, cost } = rowOf("stages", stage) ?? {};
  const costs = cost ? assetWords(cost).map((words) => `Costs ${words}`) : [];
  return html(
    "li.card",
    { key: row.id },
    html("div.picture", {}, scenery(stage), html("h3", {}, row.name)),
    html("p", { class: note && "note" }, note || (row.description ?? description)),
    html(
      "div.actions",
      {},
      [...chips, ...costs].map((chip) => html("span.chip", {}, chip)),
      action,
    ),
  );
}

/**
 * A stage as a challenge's: its name, and what that costs each player, if anything.
 * @param {string} stage
 */
export function challengeWords(stage) {
  const row = rowOf("stages", stage);
  const costs = row?.challenge_stakes ? assetWords(row.cost) : [];
  return nameOf("stages", stage) + (costs.length > 0 ? ` (costs ${costs.join(", ")})` : "");
}

/** @param {string} label */
export function leadersButton(label) {
  const title = amLeader() ? undefined : "The party's leader chooses";
  return { class: "primary", "aria-label": label, "data-unavailable": !amLeader(), title };
}

/** @param {StageRow} stage */
function stageCard(stage) {
  const { content } = session;
  const start = () => ask("battle_start_send", { stage: stage.id, content });
  const fight = button("Fight", start, leadersButton(`Fight: ${stage.name}`));
  return card(stage, stage.id, [MODE_NAMES[stage.mode]], fight);
}

export function stagesSection() {
  const open = (catalog.stages ?? [])
    .filter((stage) => !stage.versus && !stage.backend_only)
    .sort((one, other) => one.order - other.order);
  return [
    html("h2", {}, amLeader() ? "Stages" : "Stages · your leader chooses"),
    html("ul.cards", { key: "stages" }, open.map(stageCard)),
  ];
}
