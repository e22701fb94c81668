// What an operator can do. Whatever players would notice is confirmed first.

import { confirmed } from "../shared/confirm.js";
import { byId, html } from "../shared/dom.js";
import { whileOut } from "../shared/steady.js";
import { Refusal, call } from "./api.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} method
 * @property {string} path With * for the subject's id.
 * @property {string} [done]
 * @property {string} [warning]
 * @property {Form} [form] What it asks for.
 * @property {(path: string, body?: object) => Promise<string>} [run] In place of one plain call.
 *   It gives the news.
 * @typedef {{fields: () => HTMLElement[], read: (values: Record<string, unknown>) => object}} Form
 * @typedef {{id: string, name: string}} Subject
 */

const DAY_MS = 86_400_000;
const LENGTHS_MS = {
  "1 hour": DAY_MS / 24,
  "1 day": DAY_MS,
  "7 days": 7 * DAY_MS,
  "30 days": 30 * DAY_MS,
  Permanent: 0,
};

/**
 * @param {string} label
 * @param {string} name
 */
function textField(label, name) {
  return html("label", {}, `${label}, for operators only`, html("input", { name, maxlength: 200 }));
}

/** @type {Form} A sanction's length and reason. */
const TERMS = {
  fields() {
    const lengths = Object.entries(LENGTHS_MS).map(([words, value]) =>
      html("option", { value, selected: value === DAY_MS }, words),
    );
    return [
      html("label", {}, "Length", html("select", { name: "duration" }, lengths)),
      textField("Reason", "reason"),
    ];
  },
  read: ({ duration, reason }) => ({
    duration_ms: Number(duration) || undefined,
    reason: String(reason).trim(),
  }),
};

/** @type {Form} */
const NOTE = {
  fields: () => [textField("Note", "note")],
  read: ({ note }) => ({ note: String(note).trim() }),
};

/** @type {Form} */
const NAME = {
  fields: () => [html("label", {}, "New name", html("input", { name: "name", value: "Player" }))],
  read: ({ name }) => ({ name: String(name).trim() }),
};

/** @type {Form} */
const AGE = {
  fields: () => [
    html(
      "label",
      {},
      "Made at least this many days ago",
      html("input", { name: "days", type: "number", min: 0, value: 90 }),
    ),
  ],
  // An empty field is not 0, and the server refuses it.
  read: ({ days }) => ({ older_than_ms: Math.round(parseFloat(String(days)) * DAY_MS) }),
};

/** @param {string} path */
async function saveExport(path) {
  const text = JSON.stringify(await call("GET", path), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: "player.json" }).click();
  URL.revokeObjectURL(href);
  return "Saved as player.json.";
}

/**
 * @param {string} path
 * @param {object} [body]
 */
async function pruneEveryPage(path, body) {
  let total = 0;
  /** @type {string | undefined} */
  let after;
  do {
    /** @type {{pruned: number, next?: string}} */
    const page = await call("POST", path, { ...body, after });
    total += page.pruned;
    after = page.next;
  } while (after !== undefined);
  return `Guests pruned: ${total}.`;
}

/** @satisfies {Record<string, Action>} */
export const actions = {
  kick: {
    label: "Kick",
    method: "POST",
    path: "players/*/kick",
    done: "Kicked",
    warning: "They are disconnected, and may log in again.",
  },
  rename: {
    label: "Rename",
    method: "PUT",
    path: "players/*/name",
    done: "Renamed",
    form: NAME,
    warning: "They can change it again, unless they are muted. Past replays keep the old name.",
  },
  mute: {
    label: "Mute",
    method: "PUT",
    path: "mutes/*",
    done: "Muted",
    form: TERMS,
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
    form: TERMS,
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
  export: { label: "Export", method: "GET", path: "players/*/export", run: saveExport },
  delete: {
    label: "Delete",
    method: "DELETE",
    path: "players/*",
    done: "Deleted",
    warning: "The account and all that it owns go for good, and its name goes from every replay.",
  },
  prune: {
    label: "Prune guests",
    method: "POST",
    path: "accounts/prune",
    form: AGE,
    run: pruneEveryPage,
    warning: "Deletes for good the guests who never finished a battle and are not online.",
  },
  close: {
    label: "Close",
    method: "POST",
    path: "reports/*/close",
    done: "Closed",
    form: NOTE,
    warning: "It moves to the closed reports. Neither player is told.",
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
  const notice = byId("notice");
  const dismiss = () => notice.replaceChildren();
  Object.assign(notice, { textContent: text, class: tone, onclick: dismiss });

  clearTimeout(noticeTimer);
  if (tone === "good") {
    noticeTimer = setTimeout(dismiss, NOTICE_MS);
  }
}

/**
 * Enter in it agrees.
 * @param {Form} asked
 */
function formFor({ fields }) {
  const form = /** @type {HTMLFormElement} */ (html("form", {}, fields()));
  form.onsubmit = (event) => {
    event.preventDefault();
    form.closest("dialog")?.querySelector("button")?.click();
  };
  return form;
}

/**
 * @param {Action} action
 * @param {Subject} [subject]
 * @returns {Promise<void>}
 */
export async function perform(action, subject) {
  const { id, name } = subject ?? { id: location.host, name: "this server" };
  const form = action.form && formFor(action.form);
  const question = [
    html("h2", {}, `${action.label}: ${name}`),
    html("code.quiet", {}, id),
    html("p", {}, action.warning),
    form,
  ];
  if (action.warning && !(await confirmed(question, action.label))) {
    return;
  }

  try {
    const path = action.path.replace("*", encodeURIComponent(subject?.id ?? ""));
    const body = action.form?.read(Object.fromEntries(new FormData(form)));
    if (action.run) {
      notify(await whileOut(action.run(path, body)), "good");
    } else {
      /** @type {{warnings?: string[]}} */
      const { warnings = [] } = await whileOut(call(action.method, path, body));
      const news = subject ? `${action.done} ${subject.name}.` : `${action.done}.`;
      notify([news, ...warnings].join("\n"), warnings.length > 0 ? "warn" : "good");
    }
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
 * @param {string} place Tells these buttons from others on the page for the same subject.
 * @returns {HTMLElement}
 */
export function buttonsFor(subject, offered, place = subject.id) {
  const buttons = offered.map((action) =>
    html(
      "button",
      {
        key: `${action.label} ${place}`,
        id: encodeURIComponent(`${action.label} ${place}`),
        "aria-label": `${action.label} ${subject.name}`,
        onclick: () => perform(action, subject),
      },
      action.label,
    ),
  );
  return html("div.actions", {}, ...buttons);
}
