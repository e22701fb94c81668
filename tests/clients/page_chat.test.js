// The page's chat: words reach whom they were meant for, and are noticed.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  WIDEST_NAME,
  answer,
  buttonOf,
  compose,
  isOnScreen,
  overflows,
  press,
  sendToBackground,
  toastOf,
} from "./support/browser.js";
import { annInTown, joinParty, restart } from "./support/lobby.js";
import { until } from "./support/server.js";

const MARKUP = "<img src=x onerror=f()>";

const channelOf = (page) => page.getByLabel("Channel");
const boxOf = (page) => page.getByLabel("Message");
const lineOf = (page, text) => page.locator("#chat p", { hasText: text });

async function say(page, text) {
  await boxOf(page).fill(text);
  await buttonOf(page, "Send").click();
}

test("the box stays on Party through a restart and a kick", async (t) => {
  const { server, page, link, id, guest } = await annInTown(t);
  const bob = await guest("Bob");
  await joinParty(page, id, bob);
  await channelOf(page).selectOption("party");

  await restart(server, page);
  await until(() => bob.status === "online" && bob.state.party);
  await say(page, "The plan");
  assert.equal((await bob.hears("party_chat")).text, "The plan");

  await bob.request("party_kick", { player: id });
  await page.getByText("On your own").waitFor();
  await say(page, "The secret");
  await toastOf(page, "You are in no party. Choose another channel.");
  assert.equal(await channelOf(page).inputValue(), "party");
  assert.equal(await boxOf(page).inputValue(), "The secret");
  assert.equal(link.count("chat_send"), 0);
});

test("a name in chat opens a whisper, which names its recipient and stays with its account", async (t) => {
  const { page, link, guest } = await annInTown(t);
  const eve = await guest(MARKUP);
  await eve.request("chat_send", { channel: "world", text: MARKUP });
  await eve.hears("chat_recv");

  await buttonOf(lineOf(page, `${MARKUP} ${MARKUP}`), MARKUP).click();
  await answer(page, "Whisper");
  await page.keyboard.type("Psst");
  await press(page, "Enter");
  assert.equal((await eve.hears("chat_recv")).channel, "private");
  await lineOf(page, `to ${MARKUP} Psst`).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);

  // One whisper is on its way, and another is half written.
  link.isCut = true;
  await say(page, "First secret");
  await boxOf(page).fill("Second secret");
  await buttonOf(page, "Exit").click();
  link.isCut = false;
  await page.getByLabel("Your name").fill("Dee");
  await buttonOf(page, "Play").click();
  await page.getByText("On your own").waitFor();

  assert.equal(await boxOf(page).inputValue(), "");
  assert.deepEqual(await channelOf(page).locator("option").allTextContents(), [
    "World",
    "Nearby",
    "Recruit",
  ]);
  assert.doesNotMatch(await page.locator("body").textContent(), /secret|Psst/);
});

test("an input method's Enter sends nothing, and drawing does not disturb it", async (t) => {
  const { page, link, guest } = await annInTown(t);
  const bob = await guest("Bob");

  await boxOf(page).focus();
  const pick = await compose(page, "nihao");
  await bob.request("chat_send", { channel: "world", text: "Meanwhile" });
  await lineOf(page, "Meanwhile").waitFor();
  await press(page, "Enter");
  await pick("你好");
  await press(page, "Enter");

  await lineOf(page, "Ann 你好").waitFor();
  assert.deepEqual(
    link.sent.flatMap(({ text }) => text ?? []),
    ["你好"],
  );
});

test("on a phone the chat is one tap away, and a whisper is noticed", async (t) => {
  const { page, id, guest } = await annInTown(t, { device: PHONE });
  const rival = await guest(WIDEST_NAME);

  await rival.request("chat_send", { channel: "private", player: id, text: "Psst" });
  await toastOf(page, `${WIDEST_NAME} whispers to you.`);
  await page.locator('#chat-handle [data-badge="1"]').waitFor();
  assert.ok(await isOnScreen(page, "#chat-handle"));

  await page.locator("#chat-handle button").tap();
  await buttonOf(page, "Reply").tap();
  await page.locator("#chat-handle [data-badge]").waitFor({ state: "detached" });
  assert.ok((await isOnScreen(page, "#chat p")) && (await isOnScreen(page, "#chat-form")));
  assert.equal(await overflows(page), false);
});

test("a tab in the background counts whispers in its title, and shows them on return", async (t) => {
  const { page, id, guest } = await annInTown(t);
  const bob = await guest("Bob");
  const bringBack = await sendToBackground(page);

  await bob.request("chat_send", { channel: "world", text: "For all" });
  await bob.request("chat_send", { channel: "private", player: id, text: "Psst" });
  await until(async () => (await page.title()) === "(1) Turnstone");
  await bringBack();
  await lineOf(page, "Bob Psst").waitFor();
  assert.equal(await page.title(), "Turnstone");
});

test("world chat can be left, and stays left after a reload", async (t) => {
  const { page, link, guest } = await annInTown(t);
  const bob = await guest("Bob");
  const world = page.getByRole("switch", { name: "World chat" });

  await world.click();
  await page.getByText("World: off").waitFor();
  await page.reload();
  await until(() => link.count("chat_listen") === 2);
  await page.getByText("World: off").waitFor();
  await bob.request("chat_send", { channel: "world", text: "Unheard" });
  await bob.hears("chat_recv");

  await world.click();
  await page.getByText("World: on").waitFor();
  await bob.request("chat_send", { channel: "world", text: "Heard again" });
  await lineOf(page, "Heard again").waitFor();
  assert.equal(await lineOf(page, "Unheard").count(), 0);
});

test("a speaker is reported from their line", async (t) => {
  const { server, page, guest } = await annInTown(t);
  const bob = await guest("Bob");
  await bob.request("chat_send", { channel: "world", text: "Buy gold" });

  await lineOf(page, "Buy gold").getByRole("button", { name: "Bob" }).click();
  await buttonOf(page, "Report").click();
  await buttonOf(page, "Spam").click();
  await page.getByText("Reported Bob.").waitFor();

  const [report] = (await server.api.expect(200, "listReports")).reports;
  assert.deepEqual([report.reason, report.lines[0].text], ["Spam", "Buy gold"]);
});

test("what the server has turned off is not offered", async (t) => {
  const { page } = await annInTown(t, { flags: ["--chat", "off", "--matchmaking", "off"] });

  await boxOf(page).waitFor({ state: "hidden" });
  await page.getByRole("heading", { name: "Forest" }).first().waitFor();
  assert.equal(await page.getByText("Find a match").count(), 0);
});
