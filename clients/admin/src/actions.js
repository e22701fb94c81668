// What an operator can do. Whatever players would notice is confirmed first.
import { call, Refusal } from "./api.js";
import { find, make } from "./dom.js";
import { steadily, whileOut } from "./steady.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} method
 * @property {string} path With * for the subject's id.
 * @property {string} done
 * @property {string} [warning]
 * @property {boolean} [hasTerms] A length and a reason.
 * @typedef {{id: string, name: string}} Subject
 */

/** @satisfies {Record<string, Action>} */
export const actions = {
  kick: {
    label: "Kick",
    method: "POST",
    path: "players/*/kick",
    done: "Kicked",
    warning: "They are disconnected, and may log in again.",
  },
  mute: {
    label: "Mute",
    method: "PUT",
    path: "mutes/*",
    done: "Muted",
    hasTerms: true,
    warning: "They can play, but not chat on any channel.",
  },
  unmute: {
    label: "Unmute",
    method: "DELETE",
    path: "mutes/*",
    done: "Unmuted",
    warning: "They can chat again. The mute and its reason are forgotten.",
  },
  ban: {
    label: "Ban",
    method: "PUT",
    path: "bans/*",
    done: "Banned",
    hasTerms: true,
    warning: "They are disconnected and cannot log in. The AI finishes their battle.",
  },
  unban: {
    label: "Unban",
    method: "DELETE",
    path: "bans/*",
    done: "Unbanned",
    warning: "They can log in again. The ban and its reason are forgotten.",
  },
  revoke: {
    label: "Revoke tokens",
    method: "DELETE",
    path: "players/*/tokens",
    done: "Revoked the tokens of",
    warning: "They are disconnected and need a new ticket. A guest loses the account for good.",
  },
  abort: {
    label: "Abort",
    method: "POST",
    path: "battles/*/abort",
    done: "Aborted",
    warning: "The battle ends now. Its players get their costs back, and no reward.",
  },
  reload: {
    label: "Reload",
    method: "POST",
    path: "reload",
    done: "Reloaded the tables, secrets and certificate",
  },
  drain: {
    label: "Drain",
    method: "POST",
    path: "drain",
    done: "Draining",
    warning: "No new battle starts, and the server exits as soon as none is left.",
  },
  undrain: {
    label: "Cancel drain",
    method: "DELETE",
    path: "drain",
    done: "Battles can start again",
  },
};

/** Fires "done" after each action that was carried out. */
export const outcomes = new EventTarget();

const NOTICE_MS = 6000;
let noticeTimer = 0;

/**
 * Good news goes by itself. Other news stays until it is clicked, or the next action.
 * @param {string} text
 * @param {"good" | "warn" | "bad"} tone
 */
function notify(text, tone) {
  const notice = find("notice", HTMLElement);
  const dismiss = () => notice.replaceChildren();
  Object.assign(notice, { textContent: text, className: tone, onclick: dismiss });

  clearTimeout(noticeTimer);
  if (tone === "good") {
    noticeTimer = setTimeout(dismiss, NOTICE_MS);
  }
}

/**
 * @param {Action} action
 * @param {Subject} subject
 * @returns {Promise<boolean>}
 */
function confirmed(action, { id, name }) {
  const dialog = find("confirm", HTMLDialogElement);
  find("confirm-form", HTMLFormElement).reset();
  find("confirm-title", HTMLElement).textContent = `${action.label}: ${name}`;
  find("confirm-id", HTMLElement).textContent = id;
  find("confirm-text", HTMLElement).textContent = action.warning ?? "";
  find("confirm-yes", HTMLElement).textContent = action.label;
  find("terms", HTMLElement).hidden = !action.hasTerms;

  steadily(() => dialog.showModal());
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ agrees) => (/** @type {Event} */ event) => {
      event.preventDefault();
      steadily(() => dialog.close());
      resolve(agrees);
    };
    find("confirm-form", HTMLFormElement).onsubmit = answer(true);
    find("confirm-no", HTMLElement).onclick = dialog.oncancel = answer(false);
  });
}

/** @returns {{duration_ms?: number, reason: string}} */
function readTerms() {
  return {
    duration_ms: Number(find("duration", HTMLSelectElement).value) || undefined,
    reason: find("reason", HTMLInputElement).value.trim(),
  };
}

/**
 * @param {Action} action
 * @param {Subject} [subject]
 * @returns {Promise<void>}
 */
export async function perform(action, subject) {
  if (
    action.warning &&
    !(await confirmed(action, subject ?? { id: location.host, name: "this server" }))
  ) {
    return;
  }

  try {
    const path = action.path.replace("*", encodeURIComponent(subject?.id ?? ""));
    /** @type {{warnings?: string[]}} */
    const { warnings = [] } = await whileOut(
      call(action.method, path, action.hasTerms ? readTerms() : undefined),
    );
    const news = subject ? `${action.done} ${subject.name}.` : `${action.done}.`;
    notify([news, ...warnings].join("\n"), warnings.length > 0 ? "warn" : "good");
    outcomes.dispatchEvent(new Event("done"));
  } catch (error) {
    const news =
      error instanceof Refusal
        ? `${action.label} failed: ${error.message}`
        : `${action.label}: the server did not answer. Check whether it was done.`;
    notify(news, "bad");
  }
}

/**
 * @param {Subject} subject
 * @param {Action[]} offered
 * @returns {HTMLElement}
 */
export function buttonsFor(subject, offered) {
  const buttons = offered.map((action) =>
    make(
      "button",
      {
        id: encodeURIComponent(`${action.label} ${subject.id}`),
        ariaLabel: `${action.label} ${subject.name}`,
        onclick: () => perform(action, subject),
      },
      action.label,
    ),
  );
  return make("div", { className: "actions" }, ...buttons);
}
