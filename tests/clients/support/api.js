// A client of the HTTP API that goes by docs/openapi.json, and holds both sides to it. As in
// schema.js, a member that the file does not describe is a failure.
import assert from "node:assert/strict";
import fs from "node:fs";

import Ajv from "ajv/dist/2020.js";

import { inCheckout } from "./paths.js";

const text = fs.readFileSync(inCheckout("docs/openapi.json"), "utf8");
const document = JSON.parse(text, (key, part) =>
  part?.type === "object" && part.properties ? { additionalProperties: false, ...part } : part,
);

// The components are compiled once, and each body's schema refers to them there.
const ajv = new Ajv({ strict: false, inlineRefs: false });
ajv.addSchema({ components: document.components }, "api");
const toComponents = (key, value) => (key === "$ref" ? `api${value}` : value);
const validators = new Map();

/** A value for a path's parameter. */
export const NOT_UTF8 = Symbol("%ff");

/** By `operationId`, each with its `method` and `path`. */
export const operations = new Map(
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, part]) => [part.operationId, { ...part, method, path }]),
  ),
);

function follow(part) {
  const names = part.$ref?.split("/").slice(1);
  return names?.reduce((parent, name) => parent[name], document) ?? part;
}

/** What is wrong with the value as this request's or response's body, or null. */
function faultIn(value, part) {
  const { schema } = follow(part).content["application/json"];
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema), toComponents)));
  }

  const validate = validators.get(schema);
  return validate(value) ? null : `${JSON.stringify(validate.errors)} in ${JSON.stringify(value)}`;
}

/** The query that the operation cannot do without. */
function requiredQuery({ parameters = [] }, values) {
  const required = parameters.map(follow).filter((part) => part.in === "query" && part.required);
  return new URLSearchParams(required.map(({ name }) => [name, values[name]]));
}

export function apiOf(server, token) {
  const seen = new Set();

  /** Calls the operation, with its required parameters by name, and returns the answer's body. */
  async function expect(status, id, { key, body, query, ...names } = {}) {
    const { method, path, requestBody, responses } = operations.get(id);
    const filled = path.replace(/\{(\w+)\}/g, (_, name) =>
      names[name] === NOT_UTF8 ? NOT_UTF8.description : encodeURIComponent(names[name]),
    );
    if (body !== undefined) {
      const fault = faultIn(body, requestBody);
      assert.equal(
        fault !== null,
        status === 400,
        `${id}: ${fault ?? "the file allows this body"}`,
      );
    }

    const search = query ?? requiredQuery(operations.get(id), names);
    const response = await fetch(`http://${server.admin}${filled}?${search}`, {
      method: method.toUpperCase(),
      headers: { Authorization: `Bearer ${token}`, ...(key && { "Idempotency-Key": key }) },
      body: body && JSON.stringify(body),
    });
    const answer = await response.json();
    assert.equal(response.status, status, `${id}: ${JSON.stringify(answer)}`);
    assert.ok(status in responses, `${id} does not describe ${status}`);
    assert.equal(faultIn(answer, responses[status]), null);

    seen.add(`${id} ${status}`);
    return answer;
  }

  return { expect, saw: (id, status) => seen.has(`${id} ${status}`) };
}
