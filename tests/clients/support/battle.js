// What a person does and sees on the page's battle screen.
import { buttonOf, press } from "./browser.js";
import { annInTown } from "./lobby.js";
import { until } from "./server.js";

/** Ann in town, with the client `bob`, and `field(...units)`, which gives her that line-up. */
export async function gather(t, options) {
  const town = await annInTown(t, options);
  const field = (...units) => {
    const body = { units, lineup: units.map(({ unit }) => unit) };
    return town.server.api.expect(200, "setRoster", { player: town.id, body });
  };
  return { ...town, bob: await town.guest("Bob"), field };
}

export async function fight(page, stage, bots = 0) {
  for (let size = 2; size <= bots + 1; size++) {
    await buttonOf(page, "Add a bot").click();
    await page.getByText(`Your party · ${size}/5`).waitFor();
  }
  await buttonOf(page, `Fight: ${stage}`).click();
  await page.locator(".skills").waitFor();
}

export function skillOf(page, name) {
  return page.locator(`.skill:has(b:text-is("${name}"))`);
}

export function unitOf(page, name) {
  return page.locator(`.unit[aria-label^="${name},"]`);
}

export function health(page) {
  return page.locator(".unit .hp").allTextContents();
}

/** The log's lines, with two spaces before those that are indented. */
export function logOf(page) {
  return page
    .locator("#log p")
    .evaluateAll((lines) => lines.map((p) => (p.matches(".indented") ? "  " : "") + p.textContent));
}

/** Skips animations until the page shows this round, and asks for a command. */
export async function skipTo(page, round) {
  await until(async () => {
    await press(page, "Escape");
    return page.locator(`#battle:has(#round:text-is("Round ${round}")) .skills`).isVisible();
  });
}

/** As a browser does when its network changes. The page then tries its connection at once. */
export function changeNetwork(page) {
  return page.evaluate(() => dispatchEvent(new Event("online")));
}
