// Holds messages to protocol/schema.json, more strictly than clients should: a member that the
// schema does not describe is a failure.
import assert from "node:assert/strict";
import fs from "node:fs";

import Ajv from "ajv/dist/2020.js";

import { inCheckout } from "./paths.js";

export const schema = JSON.parse(fs.readFileSync(inCheckout("protocol/schema.json"), "utf8"));

/** The members of an object's schema, through references and `allOf`. */
export function membersOf(part) {
  if (part.$ref !== undefined) {
    return membersOf(schema.$defs[nameOf(part)]);
  }

  const own = Object.entries(part.properties ?? {}).map(([name, member]) => [
    name,
    { ...member, required: part.required?.includes(name) ?? false },
  ]);
  return Object.assign(Object.fromEntries(own), ...(part.allOf ?? []).map(membersOf));
}

export function nameOf(reference) {
  return reference.$ref.split("/").at(-1);
}

function byTag(union, tag) {
  return new Map(schema.$defs[union].oneOf.map((each) => [membersOf(each)[tag].const, each]));
}

export const requests = byTag("Request", "type");
export const pushes = byTag("Push", "type");
export const events = byTag("BattleEvent", "kind");

// Closes objects where they are used, since one that is extended must stay open where it is defined.
function closed(definitions) {
  const close = (part) => ({ ...part, unevaluatedProperties: false });
  return JSON.parse(JSON.stringify(definitions), (key, value) => {
    if (key === "properties") {
      return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, close(part)]));
    }
    return key === "items" && !("unevaluatedProperties" in value) ? close(value) : value;
  });
}

const ajv = new Ajv({ strictTypes: false, inlineRefs: false, code: { optimize: false } });
ajv.addSchema({ $defs: closed(schema.$defs) }, "closed");
const validators = new Map();

export function assertFits(value, name) {
  if (!validators.has(name)) {
    validators.set(
      name,
      ajv.compile({ $ref: `closed#/$defs/${name}`, unevaluatedProperties: false }),
    );
  }

  const validate = validators.get(name);
  if (!validate(value)) {
    const { instancePath, message, params } = validate.errors[0];
    const where = `${name}${instancePath} ${message} ${JSON.stringify(params)}`;
    assert.fail(`${where} in ${JSON.stringify(value).slice(0, 2000)}`);
  }
}

function assertKnown(value, tag, union) {
  assert.ok(union.has(value[tag]), `The schema lacks ${JSON.stringify(value)}`);
  assertFits(value, nameOf(union.get(value[tag])));
}

/** The requests that succeeded, the pushes and the events that have been checked so far. */
export const seen = { requests: new Set(), pushes: new Set(), events: new Set() };

/** Checks a message from the server, and for a reply the request that it accepts. */
export function checkMessage(message, request) {
  for (const event of (message.steps ?? [message]).flatMap((step) => step.events ?? [])) {
    assertKnown(event, "kind", events);
    seen.events.add(event.kind);
  }

  if (message.type === "error") {
    assertFits(message, "Refusal");
  } else if (message.type === "ok") {
    const reply = schema.$defs.Replies.properties[request.type];
    assertKnown(request, "type", requests);
    assertFits(message, reply === undefined ? "Ok" : nameOf(reply));
    seen.requests.add(request.type);
  } else {
    assertKnown(message, "type", pushes);
    seen.pushes.add(message.type);
  }
}
