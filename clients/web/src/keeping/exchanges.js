// Exchanges: the market's, by group, and those that are about one unit.

import { assetWords, nameOf, rowOf, wordsOf } from "../../shared/catalog.js";
import { confirmed } from "../../shared/confirm.js";
import { button, html } from "../../shared/dom.js";
import { language } from "../language.js";
import { ask, askQuietly, isOffered, myId, onExit, toast } from "../session.js";
import { bag } from "./bag.js";
import { growthWords, newsList, newsOfMade } from "./gains.js";
import { allPages, reading } from "./reading.js";
import { variableChips } from "./variables.js";
import { countWords, lockWords, spendWords, titleOf } from "./words.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

/** @typedef {Protocol.Exchange & {content: string}} Offer With the tables that its price is from. */

const MANY_DRAWS = 10;
const PERCENT_OF_A_BILLION = 1e7;

/** @type {{unit?: string, reply: Protocol.ExchangeMakeReply} | undefined} */
let lastMade;
onExit(() => (lastMade = undefined));

/** @param {string} unit Or "", for those that are about none. */
async function readOffers(unit) {
  const pages = await allPages((after) =>
    askQuietly("exchange_list", { unit: unit || undefined, after, language: language() }),
  );
  return pages?.flatMap(({ content, exchanges }) => exchanges.map((row) => ({ ...row, content })));
}

const offersOf = reading(readOffers);
const firstOffer = reading(() => askQuietly("exchange_list", { limit: 1 }));

export function hasMarket() {
  return isOffered("purchases") && Boolean(firstOffer(myId())?.exchanges.length);
}

/**
 * @param {Offer} offer
 * @param {Protocol.Build} unit
 */
function mayPartWith({ name }, unit) {
  const title = html("bdi", {}, titleOf(unit));
  return confirmed(html("p", {}, `${name}: `, title, " leaves you for good."), "Part with it");
}

/**
 * @param {Offer} offer
 * @param {number} times
 * @param {Protocol.Build} [unit]
 */
async function make(offer, times, unit) {
  if (unit && offer.releases && !(await mayPartWith(offer, unit))) {
    return;
  }
  const { id: exchange, content } = offer;
  const reply = await ask("exchange_make", { exchange, times, unit: unit?.id, content });
  lastMade = reply && { unit: unit?.id, reply };

  // Its line may be gone afterwards, with the unit or its kind, so this is told apart.
  if (reply && unit) {
    const after = reply.changed?.find(({ id }) => id === unit.id) ?? unit;
    const facts = [
      ...(after.unit === unit.unit ? [] : [`Now ${nameOf("units", after.unit ?? "")}`]),
      ...growthWords(unit, after),
      ...reply.gained.map(countWords),
    ];
    toast(`${titleOf(unit)}: ${facts.join(" · ") || offer.name}`);
  }
}

/** @param {Offer} offer */
function promiseWords({ gives, unit_exp, becomes, teaches, raises, releases }) {
  return [
    ...gives.map(countWords),
    unit_exp && `+${unit_exp} exp`,
    becomes && `Becomes ${nameOf("units", becomes)}`,
    teaches && `Learns ${nameOf("skills", teaches)}`,
    raises && `Raises ${nameOf("skills", raises)}`,
    releases && "It leaves you",
  ].filter(Boolean);
}

/** @param {Protocol.Odds[]} odds */
function oddsList(odds) {
  const chips = odds.map((row) => {
    const percent = (row.per_billion / PERCENT_OF_A_BILLION).toLocaleString("en", {
      maximumFractionDigits: 7,
    });
    return html("li.chip", {}, `${countWords(row)} `, html("b", {}, `${percent}%`));
  });
  return chips.length > 0 && html("ul.actions", { key: "odds", "aria-label": "Odds" }, chips);
}

/** @param {Protocol.ExchangeMakeReply} reply */
function receipt({ gained, made = [] }) {
  const isListed = (/** @type {string} */ asset) =>
    made.some(({ unit, item }) => (unit ?? item) === asset);
  const counted = gained.filter(({ asset }) => !isListed(asset)).map(countWords);
  const words = counted.length > 0 ? `You got ${counted.join(", ")}.` : !made[0] && "Done.";
  return html(
    "div.receipt",
    { key: "receipt", role: "status" },
    words,
    newsList(made.map(newsOfMade)),
  );
}

/**
 * @param {Offer} offer
 * @param {Protocol.Build} [unit]
 */
function offerLine(offer, unit) {
  const { id, name, locked, spends = {} } = offer;

  // A limit of its own is shown beside it, and is no price.
  const charged = Object.entries(spends).filter(
    ([variable]) => rowOf("variables", variable)?.scope !== "exchange",
  );
  const price = [...assetWords(offer.cost), ...spendWords(Object.fromEntries(charged))];
  const label = price.join(" · ") || (offer.releases ? "Choose" : "Free");
  const buy = (/** @type {string} */ words, /** @type {number} */ times) =>
    button(words, () => make(offer, times, unit), {
      key: times,
      class: times === 1 ? "small primary" : "small",
      "aria-label": `${name}: ${words}`,
      "data-unavailable": locked !== undefined,
    });
  const made = lastMade?.reply.exchange === id && lastMade.unit === unit?.id && lastMade.reply;
  const variables = variableChips(offer.variables);

  return html(
    "li.line.ware",
    { key: id },
    html(
      "div.who",
      {},
      html("b", {}, name),
      html("small", {}, offer.description),
      html("small.next", {}, promiseWords(offer).join(" · ")),
      oddsList(offer.odds),
      variables.length > 0 && html("div.actions", { key: "variables" }, variables),
      locked && html("small.lock", { key: "lock" }, lockWords(locked)),
    ),
    offer.odds.length > 0 && !unit && buy(`×${MANY_DRAWS}`, MANY_DRAWS),
    buy(label, 1),
    made && (!unit || made.made) && receipt(made),
  );
}

/**
 * @param {Offer[]} offers
 * @param {string} fallback The heading of those that have no group.
 * @param {Protocol.Build} [unit]
 */
function byGroup(offers, fallback, unit) {
  return [...new Set(offers.map(({ group }) => group))].map((group) => [
    html("h2", {}, wordsOf(group ?? fallback)),
    html(
      "ul",
      {},
      offers.filter((offer) => offer.group === group).map((offer) => offerLine(offer, unit)),
    ),
  ]);
}

/**
 * @param {Protocol.Profile} profile
 * @param {Protocol.Build} unit
 */
export function unitOffers(profile, unit) {
  const offers = isOffered("purchases") ? offersOf(profile, unit.id) : undefined;
  return byGroup(offers ?? [], "Offers", unit).flat();
}

/** @param {Protocol.Profile} profile */
export function marketSection(profile) {
  const groups = byGroup(offersOf(profile) ?? [], "Market");
  const panels = groups.map((group) => html("section.panel", {}, group));
  return [html("div.market", { key: "market" }, panels), bag(profile)];
}
