// Chromium, and what a person does on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

import { PATIENCE_MS, defer, until } from "./server.js";

export const DESKTOP = { viewport: { width: 1180, height: 720 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/** $CHROMIUM, or else `chromium` on the PATH. */
export function launchBrowser() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => `${folder}/chromium`);
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "There is no chromium on the PATH; set CHROMIUM to a browser.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab in a profile of its own. An exception or a violation of the page's policy fails the test. */
export async function openTab(t, browser, device) {
  // Without a graphics card, a page that is always in motion takes a whole core.
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const page = await context.newPage();
  const problems = [];

  context.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("WebSocket connection to")) {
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

/** Presses a key, and waits until the page has been drawn again. */
export async function press(page, key) {
  await page.keyboard.press(key);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** By keyboard, makes basic attacks and skips their animations until every page shows this. */
export async function playUntil(pages, selector) {
  await until(async () => {
    const shown = await Promise.all(pages.map((page) => page.locator(selector).isVisible()));
    for (const page of pages.filter((_, at) => !shown[at])) {
      const isAsked = await page.locator(".skills").isVisible();
      if (!(await page.locator(selector).isVisible())) {
        await press(page, isAsked ? "Enter" : "Escape");
      }
    }
    return shown.every(Boolean);
  });
}
