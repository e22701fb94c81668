// Where to fight monsters.

import { scenery } from "../../shared/art/scenery.js";
import { assetWords, catalog, nameOf, rowOf } from "../../shared/catalog.js";
import { button, html } from "../../shared/dom.js";
import { allPages, reading } from "../keeping/reading.js";
import { variableChips } from "../keeping/variables.js";
import { lockWords, spendWords } from "../keeping/words.js";
import { amLeader, ask, askQuietly, session } from "../session.js";

/** @import { Mode, Profile, StageListReply, StageRow } from "../../shared/sdk/types/protocol.js" */
/** @import { Child } from "../../shared/dom.js" */

/** @type {Record<Mode, string>} */
export const MODE_NAMES = { rounds: "Rounds", turns: "Turns", timeline: "Timeline" };

/**
 * @param {{id: string, name: string, description?: string}} row
 * @param {string} stage Gives the picture and the cost.
 * @param {(string | HTMLElement)[]} chips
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
      [...chips, ...costs].map((chip) =>
        chip instanceof Node ? chip : html("span.chip", {}, chip),
      ),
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

/** The stages as they stand for this player, by id. */
const standings = reading(async () => {
  const pages = await allPages((after) => askQuietly("stage_list", { after }));
  return pages && new Map(pages.flatMap(({ stages }) => stages).map((stage) => [stage.id, stage]));
});

/**
 * A locked stage can still be tried: the server has the last word, and says the same.
 * @param {StageRow} stage
 * @param {Partial<StageListReply["stages"][number]>} standing
 */
function stageCard(stage, { spends, variables, locked } = {}) {
  const { content } = session;
  const start = () => ask("battle_start_send", { stage: stage.id, content });
  const fight = button("Fight", start, {
    ...leadersButton(`Fight: ${stage.name}`),
    class: !locked && "primary",
  });
  const chips = [
    ...variableChips(variables),
    MODE_NAMES[stage.mode],
    ...spendWords(spends).map((words) => `Costs ${words}`),
  ];
  const shown = card(
    stage,
    stage.id,
    chips,
    fight,
    locked ? `Locked. ${lockWords(locked)}.` : false,
  );
  shown.classList.toggle("locked", locked !== undefined);
  return shown;
}

/** @param {Profile} profile */
export function stagesSection(profile) {
  const listed = standings(profile);
  const cards = (catalog.stages ?? [])
    .filter((stage) => !stage.versus && !stage.backend_only)
    .sort((one, other) => one.order - other.order)
    .map((stage) => stageCard(stage, listed?.get(stage.id)));
  return [
    html("h2", {}, amLeader() ? "Stages" : "Stages · your leader chooses"),
    html("ul.cards", { key: "stages" }, cards),
  ];
}
