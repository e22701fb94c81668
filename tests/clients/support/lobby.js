// A server for the tests of the page's lobby, with the operator's API at hand.
import fs from "node:fs";
import path from "node:path";

import { apiOf } from "./api.js";
import { UNHURRIED, buttonOf, enter, openTab, tapLink } from "./browser.js";
import { logIn } from "./player.js";
import { startServer, temporaryFolder } from "./server.js";

export const ADMIN_TOKEN = "the-token-of-an-admin";

/** A server with `api`. */
export async function startOperatedServer(t, ...flags) {
  const tokenFile = path.join(temporaryFolder(t), "token");
  fs.writeFileSync(tokenFile, ADMIN_TOKEN);
  const server = await startServer(t, ...UNHURRIED, "--admin-token-file", tokenFile, ...flags);
  return Object.assign(server, { api: apiOf(server, ADMIN_TOKEN) });
}

/** Ann in town: her `page`, its `link` and her `id`; and `guest(name)`, which brings a client there. */
export async function annInTown(t, { device, flags = [] } = {}) {
  const server = await startOperatedServer(t, ...flags);
  const page = await openTab(t, device);
  const link = await tapLink(page, server);
  await enter(page, server, "Ann");
  const { players } = await server.api.expect(200, "listPlayers");

  const guest = async (name) => {
    const client = await logIn(t, server.tcp, name);
    await client.request("zone_enter", { zone: "town" });
    return client;
  };
  const grant = (body) =>
    server.api.expect(201, "grant", { player: players[0].id, body, key: "gift" });
  return { server, page, link, id: players[0].id, guest, grant };
}

export async function joinParty(page, id, leader) {
  await leader.request("party_invite_send", { player: id });
  await buttonOf(page, "Accept").click();
  await page.getByText("Your party").waitFor();
}

/** Kills the server, and waits until the page is back on its successor. */
export async function restart(server, page) {
  await server.kill();
  await page.getByText("Reconnecting…").waitFor();
  await server.start();
  await page.getByText("Reconnecting…").waitFor({ state: "hidden" });
}
