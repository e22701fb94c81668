// Chromium, one for all of a file's tests, and what a person does on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { Decoder } from "../../../clients/js/src/compact.js";
import { PATIENCE_MS, defer, until } from "./server.js";

export const DESKTOP = { viewport: { width: 1180, height: 720 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };
export const WIDEST_NAME = "W".repeat(24);

/** Flags for a server on which nothing runs out while a test looks at it. */
export const UNHURRIED = [
  "turn-timeout",
  "invite-timeout",
  "reconnect-window",
  "login-timeout",
].flatMap((flag) => [`--${flag}`, "10m"]);

const DOUBLE_CLICK_MS = 150;
const POLL_MS = 20;
const HELD_FOCUS = ":focus[aria-disabled=true]";
const NETWORK_FAILURE =
  /^WebSocket connection to|^Failed to load resource: (net::|.* status of (401|403|422) )/;

const browser = await launchBrowser();
after(() => browser.close());

/**
 * $CHROMIUM, or else one on the PATH. The headless shell is preferred, since the whole browser
 * builds a window with its toolbars for every profile.
 */
function launchBrowser() {
  const onPath = ["chromium-headless-shell", "chromium"].flatMap((name) =>
    process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "There is no chromium on the PATH; set CHROMIUM to a browser.");
  const args = ["--disable-gpu", "--disable-software-rasterizer", "--disable-quic"];
  return chromium.launch({ executablePath, args });
}

/** A transparent page is laid out and takes clicks as ever, but no pixels are worked out for it. */
function makeTransparent() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("html { opacity: 0 }");
  document.adoptedStyleSheets = [sheet];
}

/** A tab in a profile of its own. An exception or a violation of the page's policy fails the test. */
export async function openTab(t, device = DESKTOP) {
  // Without a graphics card, a page that is always in motion takes a whole core.
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  await context.addInitScript(makeTransparent);
  const page = await context.newPage();
  const problems = [];

  context.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !NETWORK_FAILURE.test(message.text())) {
      problems.push(message.text());
    }
  });
  defer(t, async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return page;
}

export function buttonOf(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export async function enter(page, server, name) {
  await page.goto(server.url);
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await page.getByText("On your own").waitFor();
}

/** A new tab, in which a new player has entered the town. */
export async function arrive(t, server, name, device = DESKTOP) {
  const page = await openTab(t, device);
  await enter(page, server, name);
  return page;
}

/** Puts the client in the page's zone, and returns the id of the first other player there. */
export async function meet(client) {
  await client.request("zone_enter", { zone: "town" });
  return until(async () => {
    const { players } = await client.request("player_list", { scope: "zone" });
    return players.find(({ id }) => id !== client.id)?.id;
  });
}

/**
 * Passes the page's next sockets through the test. `sent` has its requests. While `isCut`, sockets
 * stay open and carry nothing, and `lost` gets what the server sends.
 */
export async function tapLink(page, server) {
  const link = { sent: [], lost: [], isCut: false };
  link.count = (wanted) => link.sent.filter(({ type }) => type === wanted).length;
  await page.routeWebSocket(server.ws, (socket) => {
    const upstream = socket.connectToServer();
    const decoder = new Decoder();
    upstream.onMessage((data) => {
      const message = typeof data === "string" ? JSON.parse(data) : decoder.decode(data);
      if (message !== undefined && link.isCut) {
        link.lost.push(message);
      } else if (message !== undefined) {
        // As JSON, since a frame may rest on a definition that a cut has lost.
        socket.send(JSON.stringify(message));
      }
    });
    socket.onMessage((text) => {
      if (!link.isCut) {
        link.sent.push(JSON.parse(text));
        upstream.send(text);
      }
    });
  });
  return link;
}

/**
 * Clicks the control, and 150 ms later whatever is then in its place. The page times the second
 * click itself, so that a busy machine cannot put it behind a timer that the first one starts.
 */
export async function clickTwice(control) {
  const page = control.page();
  await control.click({ trial: true });
  await page.evaluate((gapMs) => {
    window.secondClick = new Promise((resolve) => {
      const again = ({ x, y }) =>
        setTimeout(
          () => resolve(document.elementFromPoint(x, y).closest("button")?.click()),
          gapMs,
        );
      addEventListener("pointerup", again, { once: true });
    });
  }, DOUBLE_CLICK_MS);
  await control.click();
  await page.evaluate(() => window.secondClick);
}

export function overflows(page) {
  return page.evaluate((width) => document.body.scrollWidth > width, page.viewportSize().width);
}

export async function isOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  const screen = page.viewportSize();
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
}

/** Presses a key once the page would take it, and waits for the page to be drawn. */
export async function press(page, key) {
  const held = /^(Enter|\d)$/.test(key) ? `${HELD_FOCUS}, [data-resting]` : HELD_FOCUS;
  await page.waitForFunction((it) => !document.querySelector(it), held, { polling: POLL_MS });
  await page.keyboard.press(key);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** In the page: the key that moves its battle on, or nothing if there is none for a while. */
async function keyToPlay(pollMs) {
  const has = (selector) => document.querySelector(selector) !== null;
  for (let polls = 0; polls < 10; polls++) {
    if (has("#skip:not([data-unavailable])")) {
      return "Escape";
    }
    if (has(":root:not([data-resting]) .skills")) {
      return "Enter";
    }
    await new Promise((resolve) => setTimeout(resolve, pollMs));
  }
  return undefined;
}

/** By keyboard, makes basic attacks and skips their animations until every page shows this. */
export async function playUntil(pages, selector) {
  const play = async (page) => {
    const key = await page.evaluate(keyToPlay, POLL_MS);
    const isShown = await page.locator(selector).isVisible();
    if (key && !isShown) {
      await page.keyboard.press(key);
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    return isShown;
  };
  await Promise.all(pages.map((page) => until(() => play(page))));
}

/** The accessible name of what has the keyboard's focus, or its id or tag. */
export function focusOf(page) {
  return page.evaluate(() => {
    const { ariaLabel, id, tagName, textContent } = document.activeElement;
    return ariaLabel ?? (tagName === "BUTTON" ? textContent : id || tagName);
  });
}

/**
 * Begins to write in the focused field through an input method.
 * @returns {Promise<(text: string) => Promise<void>>} Picks a candidate, which replaces the letters.
 */
export async function compose(page, letters) {
  const devTools = await page.context().newCDPSession(page);
  const caret = { selectionStart: letters.length, selectionEnd: letters.length };
  await devTools.send("Input.imeSetComposition", { text: letters, ...caret });
  return (text) => devTools.send("Input.insertText", { text });
}

/**
 * Puts the tab in the background, where it gets no frames. A headless browser never does so itself.
 * @returns {Promise<() => Promise<void>>} Brings it back.
 */
export async function sendToBackground(page) {
  const bringBack = await page.evaluateHandle(() => {
    const { requestAnimationFrame } = window;
    const frames = [];
    const setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    window.requestAnimationFrame = (frame) => frames.push(frame);
    setHidden(true);
    return () => {
      window.requestAnimationFrame = requestAnimationFrame;
      frames.forEach((frame) => requestAnimationFrame(frame));
      setHidden(false);
    };
  });
  return () => bringBack.evaluate((run) => run());
}

/** Waits for a toast with exactly these words. */
export function toastOf(page, words) {
  return page.locator("#toasts").getByText(words, { exact: true }).waitFor();
}

/** Presses a button of the open dialog. */
export function answer(page, label) {
  return buttonOf(page.getByRole("dialog"), label).click();
}

/** As some browsers do, makes even a look at the storage throw. */
export async function turnStorageOff(page) {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  });
}
