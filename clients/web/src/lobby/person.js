// Another player, and what can be done with them.

import { portrait, portraitOf } from "../../shared/art/figures.js";
import { catalog } from "../../shared/catalog.js";
import { choose, confirmed } from "../../shared/confirm.js";
import { button, classNames, html } from "../../shared/dom.js";
import { whileOut } from "../../shared/steady.js";
import { whisperTo } from "../chat/box.js";
import { amLeader, ask, client, isOffered, session, toast } from "../session.js";
import { isListed, refreshLists } from "./lists.js";
import { challengeWords } from "./stages.js";

/** @import { ListedPlayer, Player } from "../../shared/sdk/types/protocol.js" */

/** @typedef {Player & Partial<ListedPlayer>} Person One who spoke in chat counts as online. */
/** @typedef {{label: string, act: () => unknown}} Action */

const REPORT_REASONS = ["Abuse", "Spam", "Offensive name", "Cheating"];

/**
 * @param {Promise<unknown>} request
 * @param {string} news Shown if it succeeds.
 */
async function announce(request, news) {
  if (await request) {
    toast(news);
  }
}

/** @param {Promise<unknown>} request One that changes the player's lists. */
async function relist(request) {
  const reply = await request;
  if (reply !== undefined) {
    await whileOut(refreshLists());
  }
  return reply;
}

/**
 * The server picks the stage, unless one has stakes: then the player does.
 * @param {Person} person
 */
async function challenge({ id: player, name }) {
  const { content } = session;
  const stages = (catalog.stages ?? []).filter((row) => row.versus && !row.backend_only);
  const choices = stages.map(({ id }) => ({ label: challengeWords(id), stage: id }));
  const chosen = stages.some((row) => row.challenge_stakes)
    ? await choose(`Where do you challenge ${name}?`, choices)
    : { stage: undefined };

  if (chosen !== undefined) {
    announce(
      ask("challenge_send", { player, stage: chosen.stage, content }),
      `Challenged ${name}.`,
    );
  }
}

/** @param {Person} person */
async function reportPerson({ id: player, name }) {
  const question = [
    html("p", {}, "Why are you reporting ", html("bdi", {}, name), "?"),
    html("small", {}, "The game's operators will see what they have lately said to you."),
  ];
  const chosen = await choose(
    question,
    REPORT_REASONS.map((label) => ({ label })),
  );
  if (chosen !== undefined) {
    announce(ask("player_report", { player, reason: chosen.label }), `Reported ${name}.`);
  }
}

/**
 * @param {Person} person
 * @returns {(Action | false)[]}
 */
function playActions(person) {
  const { id: player, name, online = true, battle, in_party } = person;
  const { party, battle: own } = client.state;
  const isMate = party?.members.some(({ id }) => id === player) ?? false;
  const isFree = online && amLeader() && battle === undefined && own === null && !isMate;
  const hasRoom = party === null || party.members.length < party.max_size;

  const invite = () => announce(ask("party_invite_send", { player }), `Invited ${name}.`);
  return [
    isFree && hasRoom && !in_party && { label: "Invite", act: invite },
    battle !== undefined && { label: "Watch", act: () => ask("battle_watch", { battle }) },
    online && isOffered("chat") && { label: "Whisper", act: () => whisperTo(person) },
    isFree && isOffered("battles") && { label: "Challenge", act: () => challenge(person) },
  ];
}

/**
 * @param {Person} person
 * @returns {Action[]} The likeliest first.
 */
function actionsFor(person) {
  const { id: player, name } = person;
  const isFriend = isListed("friends", player);
  const isAsking = isListed("requests", player);
  const isAsked = isListed("requests_sent", player);

  const add = () => relist(ask("friend_add", { player }));
  const remove = () => relist(ask("friend_remove", { player }));
  const setBlock = (/** @type {boolean} */ on) => relist(ask("player_block", { player, on }));
  const unfriend = async () =>
    (await confirmed(`Stop being friends with ${name}?`, "Unfriend")) && remove();
  const block = async () =>
    (await confirmed(`Block ${name}? You will not hear them, or be friends.`, "Block")) &&
    setBlock(true);
  const report = { label: "Report", act: () => reportPerson(person) };

  if (isListed("blocked", player)) {
    return [{ label: "Unblock", act: () => setBlock(false) }, report];
  }
  return [
    isAsking && { label: "Accept", act: add },
    isAsking && { label: "Refuse", act: remove },
    ...playActions(person),
    isAsked && { label: "Withdraw request", act: remove },
    isFriend && { label: "Unfriend", act: unfriend },
    !(isFriend || isAsking || isAsked) && {
      label: "Befriend",
      act: () => announce(add(), `Asked ${name} to be your friend.`),
    },
    { label: "Block", act: block },
    report,
  ].filter((action) => action !== false);
}

/** @param {Person} person */
function summary(person) {
  const { id, name, level, online, battle, in_party } = person;
  const doing = battle ? "Fighting" : in_party ? "In a party" : online ? "Online" : "Offline";
  return [
    portrait(portraitOf(person)),
    html(
      "div.who",
      {},
      html("bdi", {}, name),
      html("small", {}, `Level ${level}`, online !== undefined && ` · ${doing}`),
      isListed("requests", id) && html("small", {}, "Asks to be friends"),
    ),
  ];
}

/**
 * Offers all that can be done with them.
 * @param {Person} person
 */
export async function showPerson(person) {
  const action = await choose(html("div.person", {}, summary(person)), actionsFor(person));
  action?.act();
}

/**
 * The same for one of these, whom the player picks if there are several.
 * @param {Person[]} people
 */
export async function showOneOf(people) {
  const choices = people.map((person) => ({ label: person.name, person }));
  const chosen = choices.length === 1 ? choices[0] : await choose("Which player?", choices);
  return chosen && showPerson(chosen.person);
}

/**
 * @param {ListedPlayer} person
 * @param {string[]} [labels] The actions to show in the row. Otherwise the likeliest.
 */
export function personRow(person, labels) {
  const actions = actionsFor(person);
  const shown = labels
    ? actions.filter(({ label }) => labels.includes(label))
    : actions.slice(0, 1);

  return html(
    "li.person",
    { key: person.id, class: classNames({ offline: !person.online }) },
    summary(person),
    shown.map(({ label, act }) =>
      button(label, act, { class: "small", "aria-label": `${label} ${person.name}` }),
    ),
    actions.length > shown.length &&
      button("···", () => showPerson(person), {
        class: "small quiet",
        "aria-label": `More for ${person.name}`,
        "aria-haspopup": "dialog",
      }),
  );
}
