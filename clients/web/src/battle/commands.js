// The panel under the field, and the keyboard's way through it.

import { portrait } from "../art/figures.js";
import { skillIcon } from "../art/icons.js";
import { button, byId, classNames, html, isTyping } from "../dom.js";
import { client, nameOf, rowOf, wordsOf } from "../session.js";
import { valueChips } from "./field.js";
import {
  aimAt,
  aimsAtGround,
  canCutIn,
  chooseSkill,
  currentOrder,
  give,
  giveAtPoint,
  isAnswered,
  pick,
} from "./orders.js";

/** @import * as Protocol from "../../sdk/types/protocol.js" */
/** @import { Order } from "./orders.js" */
/** @import { View } from "./view.js" */

const AIM_STEP_PX = 24;
const NUMBER_KEYS = "1234567890";

/** @type {Record<string, Protocol.Position | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @type {Record<Protocol.Aim, string>} */
const HINTS = {
  unit: "Choose a target.",
  position: "Choose a spot on the ground.",
  direction: "Choose a direction on the ground.",
  option: "Choose how.",
  none: "Choose a skill.",
};

/** A button that kept the focus would take the Enter that is meant to confirm a command. */
export function freeEnter() {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && !focused.matches(".unit")) {
    focused.blur();
  }
}

/** @param {Protocol.PromptSkill} skill */
function skillNote({ disabled, cooldown, count, cost = {}, free, slot }) {
  const costs = Object.entries(cost)
    .filter(([, amount]) => amount > 0)
    .map(([resource, amount]) => `${amount} ${nameOf("resources", resource)}`);

  if (disabled === "cooldown") {
    return `Ready in ${cooldown}`;
  }
  if (disabled !== undefined) {
    return disabled === "cost"
      ? `Needs ${costs.join(", ")}`
      : disabled === "condition"
        ? "Not now"
        : wordsOf(disabled);
  }
  return (
    [...costs, count && `${count} left`, free && "Free"].filter(Boolean).join(", ") ||
    (slot === "other" ? "" : slot)
  );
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
      key: skill.skill,
      title: rowOf("skills", skill.skill)?.description,
      disabled: skill.disabled !== undefined,
      "aria-pressed": skill === order.skill,
      "aria-keyshortcuts": NUMBER_KEYS[at],
      onclick: () => chooseSkill(order, skill),
    },
    skillIcon(skill.skill),
    html("span", {}, html("b", {}, skill.name), html("small", {}, skillNote(skill))),
    at < NUMBER_KEYS.length && html("kbd", { "aria-hidden": true }, NUMBER_KEYS[at]),
  );
}

/**
 * @param {View} view
 * @param {Protocol.PromptUnit} asked
 * @param {Order | undefined} order
 */
function unitTab(view, asked, order) {
  return html(
    "button.unit-tab",
    {
      key: asked.unit,
      class: classNames({ answered: isAnswered(asked) }),
      "aria-pressed": asked.unit === order?.unit.id,
      onclick: () => pick({ unit: asked.unit }),
    },
    portrait(view.unit(asked.unit)?.unit ?? ""),
    view.nameOf(asked.unit),
    asked.chosen && html("small", {}, nameOf("skills", asked.chosen.skill)),
  );
}

/** @param {Protocol.Unit} unit */
function resourceChips({ values }) {
  const held = Object.entries(values).filter(([id]) => rowOf("resources", id) !== undefined);
  return html("div.resources", { key: "resources" }, valueChips(Object.fromEntries(held)));
}

/** @param {View} view */
function cutInButtons(view) {
  const mine = view.state.units.filter((unit) => canCutIn(view, unit));
  return mine.flatMap((unit) =>
    unit.skills
      .filter((skill) => skill.out_of_turn)
      .map(({ skill, name }) => {
        const cutIn = () => {
          freeEnter();
          pick({ unit: unit.id, skill, cutsIn: true });
          const order = currentOrder(view, null);
          if (order?.skill !== undefined) {
            chooseSkill(order, order.skill);
          }
        };
        return button(`Cut in: ${name}`, cutIn, { key: `${unit.id} ${skill}`, class: "small" });
      }),
  );
}

/**
 * @param {View} view
 * @param {Protocol.BattlePrompt | null} prompt
 */
function waitingHint(view, prompt) {
  if (view.auto) {
    return "The AI is playing for you.";
  }
  if (prompt === null) {
    return "";
  }

  const slow = view.state.players.filter(
    ({ id, bot }) => !bot && id !== client.state.player?.id && !client.state.ready.includes(id),
  );
  return view.state.mode === "rounds" && slow.length > 0
    ? `Waiting for ${slow.map(({ name }) => name).join(", ")}…`
    : "Waiting for the others…";
}

/**
 * @param {View} view
 * @param {Protocol.BattlePrompt | null} prompt
 * @param {Order | undefined} order
 */
export function commandPanel(view, prompt, order) {
  const skill = order?.skill;
  const hint = order ? HINTS[skill?.aim ?? "none"] : waitingHint(view, prompt);
  const description = skill && rowOf("skills", skill.skill)?.description;
  const options = (skill?.aim === "option" && skill.options) || [];

  return [
    html(
      "div.actions",
      { key: "units" },
      prompt?.units.map((asked) => unitTab(view, asked, order)),
      order && resourceChips(order.unit),
      cutInButtons(view),
      order?.cutsIn && button("Cancel", () => pick({}), { class: "small quiet" }),
      html(
        "p.hint",
        { key: "hint" },
        html(
          "b",
          { role: "status" },
          prompt?.kind === "choice" && order ? `Decide now! ${hint}` : hint,
        ),
        " ",
        description,
      ),
      order &&
        skill &&
        options.map((option) =>
          button(wordsOf(option), () => give(order, { skill: skill.skill, option }), {
            class: "primary option",
          }),
        ),
    ),
    order &&
      html(
        "div.skills",
        { key: "skills" },
        order.skills.map((each, at) => skillButton(order, each, at)),
      ),
  ];
}

/**
 * Moves the focus among the legal targets or options. Without it, the first counts as chosen.
 * @param {number} step
 */
function focusChoice(step) {
  const choices = [...byId("battle").querySelectorAll(".targetable, .option")];
  const at = choices.findIndex((choice) => choice === document.activeElement);
  const next = /** @type {HTMLElement | undefined} */ (
    choices.at((Math.max(0, at) + step) % choices.length)
  );
  next?.focus();
}

/**
 * Digits choose a skill, arrows aim, and Enter confirms.
 * @param {View} view
 * @param {Order} order
 * @param {KeyboardEvent} event
 */
export function handleCommandKey(view, order, event) {
  const numbered = order.skills[NUMBER_KEYS.indexOf(event.key)];
  const arrow = ARROWS[event.key];
  const focused = document.activeElement;
  const confirms =
    event.key === "Enter" &&
    !focused?.matches(":is(.button, .unit-tab, .targetable, .skill[aria-pressed=false]):focus");
  if (isTyping() || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }

  if (numbered !== undefined) {
    freeEnter();
    chooseSkill(order, numbered);
  } else if (event.key === "Escape") {
    pick({});
  } else if (arrow !== undefined && aimsAtGround(order)) {
    const { x, y } = view.camera.toScreen(order.point);
    aimAt(view.camera.toGround({ x: x + arrow.x * AIM_STEP_PX, y: y + arrow.y * AIM_STEP_PX }));
  } else if (arrow !== undefined) {
    focusChoice(arrow.x + arrow.y);
  } else if (confirms && aimsAtGround(order)) {
    giveAtPoint(order, order.point);
  } else if (confirms && order.skill !== undefined) {
    const { skill, aim, targets, options } = order.skill;
    give(order, { skill, target: aim === "unit" ? targets[0] : undefined, option: options?.[0] });
  } else {
    return;
  }
  event.preventDefault();
}
