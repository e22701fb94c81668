// Moving the account to another device, and deleting it.

import { confirmed } from "../../shared/confirm.js";
import { button, html } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { forgetAccount } from "../accounts.js";
import { ask, client, isOffered, onExit } from "../session.js";
import { sayOnWelcome } from "../welcome.js";

/** @import { Profile } from "../../shared/sdk/types/protocol.js" */

let code = "";

export function startAccount() {
  onExit(() => (code = ""));
}

async function getCode() {
  if (code && !(await confirmed("The code above will stop working.", "Replace it"))) {
    return;
  }
  code = (await ask("transfer_code_get"))?.transfer_code ?? "";
  redraw();
}

/** @param {Profile} profile */
async function deleteAccount({ name }) {
  const question = html(
    "p",
    {},
    "Delete ",
    html("bdi", {}, name),
    ", with every hero, item, friend and rating? This cannot be undone.",
  );
  if ((await confirmed(question, "Delete for good")) && (await ask("account_delete"))) {
    forgetAccount(client.token);
    client.close();
    sayOnWelcome("Your account has been deleted.");
  }
}

/** @param {Profile} profile */
export function accountSection(profile) {
  return [
    html(
      "section.panel.account-part",
      { key: "transfer" },
      html("h2", {}, "Play on another device"),
      html(
        "p",
        {},
        "A transfer code moves this account to another device, once, and signs this one out. ",
        "It also brings the account back if this device is lost.",
      ),
      html("output.transfer-code", { key: "code", "aria-label": "Your transfer code" }, code),
      code && html("p", {}, "On the other device, choose “I have a transfer code”."),
      html(
        "small",
        {},
        code
          ? "Write it down now: it is not shown again. Whoever has it can take your account."
          : "A new code replaces any that you had before.",
      ),
      button(code ? "Get another code" : "Get a transfer code", getCode, {
        key: "get",
        class: !code && "primary",
      }),
    ),
    isOffered("deletion") &&
      html(
        "section.panel.account-part",
        { key: "deletion" },
        html("h2", {}, "Delete this account"),
        html("p", {}, "All that you own goes for good, and your name goes from every replay."),
        button("Delete my account", () => deleteAccount(profile), { class: "danger" }),
      ),
  ];
}
