// Where to fight: stages, and queues against other players.

import { scenery } from "../art/scenery.js";
import { button, html } from "../dom.js";
import { amLeader, ask, assetWords, client, rowOf, session } from "../session.js";

/** @import { Mode, QueueRow, StageRow } from "../../sdk/types/protocol.js" */
/** @import { Child } from "../dom.js" */

/** @type {Record<Mode, string>} */
export const MODE_NAMES = { rounds: "Rounds", turns: "Turns", timeline: "Timeline" };

/**
 * @param {{id: string, name: string, description?: string}} row
 * @param {string} stage
 * @param {string[]} chips
 * @param {Child} action
 */
function card(row, stage, chips, action) {
  return html(
    "li.card",
    { key: row.id },
    html("div.picture", {}, scenery(stage), html("h3", {}, row.name)),
    html("p", {}, row.description ?? rowOf("stages", stage)?.description),
    html(
      "div.actions",
      {},
      chips.map((chip) => html("span.chip", {}, chip)),
      action,
    ),
  );
}

/** @param {string} label */
function leadersButton(label) {
  const title = amLeader() ? undefined : "The party's leader chooses";
  return { class: "primary", "aria-label": label, disabled: !amLeader(), title };
}

/** @param {StageRow} stage */
function stageCard(stage) {
  const start = () => ask("battle_start_send", { stage: stage.id });
  const chips = [MODE_NAMES[stage.mode], ...assetWords(stage.cost)];
  return card(
    stage,
    stage.id,
    chips,
    button("Fight", start, leadersButton(`Fight: ${stage.name}`)),
  );
}

/** @param {QueueRow} queue */
function queueCard(queue) {
  const join = () => ask("match_join", { queue: queue.id });
  const action =
    client.state.queue === queue.id
      ? button("Searching… Cancel", () => ask("match_leave"), { key: "queue", class: "searching" })
      : button("Find a match", join, {
          key: "queue",
          ...leadersButton(`Find a match: ${queue.name}`),
        });
  const chips = [`${queue.seats} v ${queue.seats}`, ...(queue.ranked ? ["Ranked"] : [])];
  return card(queue, queue.stage, chips, action);
}

export function stagesSection() {
  const { stages = [], queues = [] } = session.catalog;
  const open = stages
    .filter((stage) => !stage.versus && !stage.backend_only)
    .sort((one, other) => one.order - other.order);
  return [
    html("h2", {}, "Stages"),
    html("ul.cards", { key: "stages" }, open.map(stageCard)),
    queues.length > 0 && html("h2", {}, "Arena"),
    html("ul.cards", { key: "queues" }, queues.map(queueCard)),
  ];
}
