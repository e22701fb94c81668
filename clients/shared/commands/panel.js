// The panel under the field. Its rows keep their places from one unit and skill to the next.

import { portrait } from "../art/figures.js";
import { skillIcon } from "../art/icons.js";
import { pileChips, skillText, valueChips } from "../battle/inspection.js";
import { nameOf, rowOf, translated, wordsOf } from "../catalog.js";
import { button, classNames, html } from "../dom.js";
import { toggleInspection } from "./keys.js";
import { NUMBER_KEYS, chooseSkill, currentOrder, give, isAnswered, pick } from "./orders.js";

/** @import * as Protocol from "../sdk/types/protocol.js" */
/** @import { Commander, Order } from "./orders.js" */

/** @type {Record<Protocol.Aim, string>} */
const HINTS = {
  unit: "Choose a target.",
  position: "Choose a spot on the ground.",
  direction: "Choose a direction on the ground.",
  option: "Choose how.",
  none: "Choose a skill.",
};

/** @param {Protocol.PromptSkill} skill */
function skillNote({ disabled, cooldown, count, cost = {}, free, slot, pile }) {
  const costs = Object.entries(cost)
    .filter(([, amount]) => amount > 0)
    .map(([resource, amount]) => `${amount} ${nameOf("resources", resource)}`);
  const notes = [...costs, count && `${count} left`, free && !pile && "Free"].filter(Boolean);

  if (disabled === undefined) {
    return notes.join(", ") || (slot === "other" || pile ? "" : slot);
  }
  return {
    restricted: "Blocked",
    casting: "Busy casting",
    cooldown: `Ready in ${cooldown}`,
    cost: `Needs ${costs.join(", ")}`,
    item: "None left",
    condition: "Not now",
    no_target: "No target",
  }[disabled];
}

/**
 * @param {Order} order
 * @param {Protocol.PromptSkill} skill
 * @param {number} at
 */
function skillButton(order, skill, at) {
  return html(
    `button.skill.slot-${skill.slot}`,
    {
      key: `${order.unit.id} ${skill.skill} ${skill.instance ?? ""}`,
      class: classNames({ "in-hand": skill.pile === "hand" }),
      title: skillText(order.unit, skill.skill),
      "data-unavailable": skill.disabled !== undefined,
      "aria-pressed": skill === order.skill,
      "aria-keyshortcuts": NUMBER_KEYS[at],
      onclick: () => chooseSkill(order, skill),
    },
    skillIcon(skill.skill),
    html(
      "span",
      {},
      html("b", {}, translated("skills", skill.skill, skill.name)),
      html("small", {}, skillNote(skill)),
    ),
    skill.pile === "hand" && html("small.rules", {}, skillText(order.unit, skill.skill)),
    at < NUMBER_KEYS.length && html("kbd", { "aria-hidden": true }, NUMBER_KEYS[at]),
  );
}

/**
 * @param {Commander} view
 * @param {Protocol.PromptUnit} asked
 * @param {Order | undefined} order
 */
function unitTab(view, asked, order) {
  const row = view.latest.units.find(({ id }) => id === asked.unit)?.unit ?? "";
  return html(
    "button.unit-tab",
    {
      key: asked.unit,
      class: classNames({ answered: isAnswered(asked) }),
      "aria-pressed": asked.unit === order?.unit.id,
      onclick: () => pick({ unit: asked.unit }),
    },
    portrait(row),
    html(
      "span",
      {},
      view.names.of(asked.unit),
      asked.chosen?.skill && html("small", {}, nameOf("skills", asked.chosen.skill)),
    ),
  );
}

/** @param {Protocol.Unit} unit */
function resourceChips({ values, piles }) {
  const held = Object.entries(values).filter(([id]) => rowOf("resources", id) !== undefined);
  const chips = [...valueChips(Object.fromEntries(held)), ...pileChips(piles)];
  return html("div.resources", { key: "resources" }, chips);
}

/** @param {Commander} view */
function cutInButtons(view) {
  return (view.prompt?.cut_ins ?? []).flatMap(({ unit, skills }) =>
    skills.map(({ skill, instance, name }) => {
      const cutIn = () => {
        pick({ unit, skill, instance, cutsIn: true });
        const order = currentOrder(view);
        if (order?.skill !== undefined && order.skill.area === undefined) {
          chooseSkill(order, order.skill);
        }
      };
      const key = `${unit} ${skill} ${instance ?? ""}`;
      return button(`Cut in: ${name}`, cutIn, { key, class: "small" });
    }),
  );
}

/** @param {Order} order */
function orderHint({ view, skill }) {
  if (view.inspected !== undefined) {
    return "Choose a unit to inspect.";
  }

  if (skill?.position?.squares !== undefined) {
    return view.prompt?.kind === "choice" ? "Decide now! Choose a square." : "Choose a square.";
  }

  const hint =
    skill?.aim === "none" && skill.area ? "It covers this." : HINTS[skill?.aim ?? "none"];
  return view.prompt?.kind === "choice" ? `Decide now! ${hint}` : hint;
}

/**
 * The buttons that complete an order which is not aimed at a unit.
 * @param {Order} order
 */
function completions(order) {
  const { skill } = order;
  if (skill?.aim === "option") {
    return (skill.options ?? []).map((option) =>
      button(wordsOf(option), () => give({ ...order, option }), {
        class: classNames({ "small option": true, primary: option === order.option }),
      }),
    );
  }
  return (
    (skill?.aim === "position" || skill?.aim === "direction" || skill?.area) &&
    skill.aim !== "unit" &&
    button("Confirm", () => give(order), { class: "small primary" })
  );
}

/**
 * @param {Commander} view
 * @param {Order | undefined} order
 */
export function commandPanel(view, order) {
  return [
    html(
      "div.choosers",
      { key: "units" },
      view.prompt?.units.map((asked) => unitTab(view, asked, order)),
      cutInButtons(view),
      order && resourceChips(order.unit),
    ),
    html(
      "div.step",
      { key: "step" },
      html(
        "p.hint",
        { key: "hint" },
        html(
          "b",
          { role: "status" },
          order ? orderHint(order) : view.waitingHint,
          order?.target && html("span.spoken", {}, ` ${view.names.of(order.target)} is marked.`),
          order?.skill?.position?.squares &&
            html(
              "span.spoken",
              {},
              ` Column ${Math.floor(order.point.x)}, row ${order.point.y} is marked.`,
            ),
        ),
        " ",
        order?.skill && skillText(order.unit, order.skill.skill),
      ),
      order && completions(order),
      order?.cutsIn && button("Cancel", () => pick({}), { class: "small", "data-local": true }),
      view.takeBack && button("Take my units back", view.takeBack, { class: "primary" }),
      order?.skill?.aim === "unit" &&
        button("Inspect", () => toggleInspection(view, order), {
          class: "small",
          "aria-keyshortcuts": "I",
          "aria-pressed": view.inspected !== undefined,
          "data-local": true,
        }),
    ),
    order &&
      html(
        "div.skills",
        { key: "skills" },
        order.skills.map((each, at) => skillButton(order, each, at)),
      ),
  ];
}
