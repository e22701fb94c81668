// The page between battles in Chromium, against the real server.
import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, UNHURRIED, arrive, buttonOf, enter, meet, openTab } from "./support/browser.js";
import { logIn } from "./support/player.js";
import { startServer } from "./support/server.js";

const MARKUP = "<img src=x onerror=f()>";

test("invitations come one at a time, and players' text stays text", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await arrive(t, server, "Ann");
  const eve = await logIn(t, server.tcp, MARKUP);
  const bob = await logIn(t, server.tcp, "Bob");
  const player = await meet(eve);

  await eve.request("chat_send", { channel: "world", text: MARKUP });
  await eve.request("party_invite_send", { player });
  await bob.request("party_invite_send", { player });
  await page.getByText(`${MARKUP} invites you to a party.1 more waiting`).waitFor();
  await page.locator("#chat").getByText(`${MARKUP} ${MARKUP}`).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await buttonOf(page, "Decline").click();
  await eve.hears("party_decline_recv");
  await page.getByText("Bob invites you").waitFor();
  await buttonOf(page, "Accept").click();
  await bob.hears("party_accept_recv");
});

test("news of friends does not spend the page's rate limit", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const page = await openTab(t, DESKTOP);
  let reads = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => (reads += payload.includes('"requests"') ? 1 : 0)),
  );
  await enter(page, server, "Ann");
  const eve = await logIn(t, server.tcp, "Eve");
  const player = await meet(eve);

  const PESTERINGS = 100;
  const requests = Array.from({ length: PESTERINGS }, () => ["friend_add", "friend_remove"]).flat();
  await Promise.all([...requests, "friend_add"].map((type) => eve.request(type, { player })));
  await eve.request("chat_send", { channel: "world", text: "Done." });
  await page.getByText("Done.").waitFor();
  await page.locator('[data-badge="1"]').waitFor();
  assert.ok(reads < PESTERINGS / 2, `${reads} reads`);
});

test("the page's policy lets it follow a move to another node", async (t) => {
  const home = await startServer(t);
  const other = await startServer(t, "--origins", `http://${home.web}`);
  const page = await openTab(t, DESKTOP);
  await page.routeWebSocket(home.ws, (socket) =>
    socket.onMessage(() =>
      socket.send(JSON.stringify({ type: "goodbye", reason: "moved", web: other.web })),
    ),
  );

  const bob = await logIn(t, other.tcp, "Bob");
  await bob.request("zone_enter", { zone: "town" });
  await enter(page, home, "Ann");
  await buttonOf(page, "Invite Bob").waitFor();
});
