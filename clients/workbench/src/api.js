// Calls to the workbench's program, and the token that they may need.

import { store, storedJson } from "../shared/storage.js";

const STORED_AS = "turnstone.workbench.token";

export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {string} */
let token = storedJson("sessionStorage", STORED_AS) ?? "";

/** @param {string} text */
export function setToken(text) {
  token = text.replace(/[^ -~]/g, "").trim();
  store("sessionStorage", STORED_AS, JSON.stringify(token));
}

/** Takes the token out of the link that was opened, so that the address bar does not show it. */
export function takeTokenFromLink() {
  const offered = /^#token=(.*)/.exec(location.hash)?.[1];
  if (offered !== undefined) {
    setToken(offered);
    history.replaceState(null, "", location.pathname);
  }
}

/**
 * @param {string} method
 * @param {string} name
 * @param {BodyInit} [body]
 * @returns {Promise<any>} It fails only with a Refusal.
 */
export async function call(method, name, body) {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const keepalive = method === "DELETE";
  const [isGood, answer] = await fetch(`api/${name}`, { method, body, headers, keepalive })
    .then(async (response) => [response.ok, await response.json()])
    .catch(() => [false, { code: "offline", message: "The workbench does not answer." }]);
  if (!isGood) {
    throw new Refusal(answer.code, answer.message);
  }
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof Refusal)) {
    throw error;
  }
  return error.message.charAt(0).toUpperCase() + error.message.slice(1);
}
