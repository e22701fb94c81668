// All the units and pieces of gear that the player owns, of which a profile may list only some.

import { redraw } from "../../shared/frames.js";
import { askQuietly, client, onExit, onReply } from "../session.js";
import { RETRY_MS, allPages } from "./reading.js";

/** @import * as Protocol from "../../shared/sdk/types/protocol.js" */

/** @type {Map<string, Protocol.Instance>} */
let known = new Map();
/** Whether those that the profile does not list have yet to be read. */
let isOutdated = true;
let isReading = false;

/** @param {Protocol.Instance[]} instances */
export function learn(instances) {
  instances.forEach((instance) => known.set(instance.id, instance));
}

/** @param {Protocol.InstanceChanges} changes */
export function learnChanges({ made = [], changed = [], released = [] }) {
  released.forEach((id) => known.delete(id));
  learn([...made, ...changed]);
}

/** @param {Protocol.Profile} profile */
function learnProfile({ units, pieces = [], collection_next }) {
  if (collection_next === undefined) {
    known.clear();
    isOutdated = false;
  }
  learn([...units, ...pieces]);
}

/** The next reading takes it all afresh. Until then the page shows what it has. */
export function doubtCollection() {
  isOutdated = true;
}

/** Reads the pages beyond the profile's, if they may have changed unseen. */
export async function readCollection() {
  if (!isOutdated || isReading) {
    return;
  }
  isReading = true;
  isOutdated = false;
  const before = new Map(known);
  const pages = await allPages((after) => askQuietly("collection_list", { after }));
  isReading = false;
  if (pages === undefined) {
    setTimeout(doubtCollection, RETRY_MS);
    return;
  }

  const listed = pages.flatMap(({ units, pieces = [] }) => [...units, ...pieces]);
  // What a reply has changed meanwhile is newer than its page.
  const since = [...known.values()].filter((instance) => before.get(instance.id) !== instance);
  const kept = listed.filter(({ id }) => known.has(id) || !before.has(id));
  known = new Map();
  learn([...kept, ...since]);
  redraw();
}

export function startCollection() {
  onReply((reply) => {
    learnChanges(reply);
    if (reply.profile !== undefined) {
      learnProfile(reply.profile);
    }
  });
  client.on("profile_sync", ({ profile }) => {
    doubtCollection();
    learnProfile(profile);
  });
  client.on("status", doubtCollection);
  client.on("tables_sync", doubtCollection);
  onExit(() => known.clear());
}

export function ownedUnits() {
  return /** @type {Protocol.Build[]} */ ([...known.values()].filter(({ unit }) => unit));
}

/** @param {string} id */
export function ownedUnit(id) {
  const found = known.get(id);
  return found?.unit === undefined ? undefined : /** @type {Protocol.Build} */ (found);
}

/** The pieces that nobody wears. */
export function sparePieces() {
  const worn = ownedUnits().flatMap(({ pieces = {} }) => Object.values(pieces));
  const wornIds = new Set(worn.map(({ id }) => id));
  return [...known.values()].filter(({ id, item }) => item && !wornIds.has(id));
}

/** Whether units here are individuals, with levels or rolled values, or several of a kind. */
export function isCollecting() {
  return ownedUnits().some(({ id, unit, level, stats }) => id !== unit || level || stats);
}
