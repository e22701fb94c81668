// All four SDKs in one battle.
import assert from "node:assert/strict";
import { test } from "node:test";

import { health } from "../clients/support/battle.js";
import { UNHURRIED, arrive, buttonOf, playUntil } from "../clients/support/browser.js";
import { startTeammate } from "../clients/support/csharp.js";
import { restart } from "../clients/support/lobby.js";
import { parseAsLua } from "../clients/support/lua.js";
import { startServer } from "../clients/support/server.js";
import { makeGodotProject, startGodotTeammate, startLove } from "./engines.js";

test("a browser, C#, Godot and LÖVE win one battle together, across a crash", async (t) => {
  const server = await startServer(t, ...UNHURRIED);
  const mates = {
    Sharp: await startTeammate(t, server.tcp, "Sharp"),
    Godot: startGodotTeammate(t, await makeGodotProject(t), server.ws, "Godot"),
    Luna: startLove(t, [server.tcp, "Luna"]),
  };
  await Promise.all(Object.values(mates).map((mate) => mate.firstLine()));

  const page = await arrive(t, server, "Ann");
  for (const [at, name] of Object.keys(mates).entries()) {
    await buttonOf(page, `Invite ${name}`).click();
    await page.getByText(`Your party · ${at + 2}/5`).waitFor();
  }
  await buttonOf(page, "Fight: Whispering Forest").click();
  await page.locator(".skills").waitFor();
  await restart(server, page);
  await playUntil([page], ".result.victory");

  const endings = await Promise.all(Object.values(mates).map((mate) => mate.finished()));
  const [first, ...others] = endings.map((lines) => parseAsLua(lines.at(-1)));
  assert.deepEqual([first.outcome, first.battle.players.length], ["victory", 4]);

  // Who was back from the restart when each state was sent differs.
  const settled = ({ outcome, battle }) => ({ outcome, ...battle, players: undefined });
  assert.deepEqual(others.map(settled), [settled(first), settled(first)]);
  const shown = (await health(page)).map((text) => parseInt(text));
  assert.deepEqual(shown.sort(), first.battle.units.map(({ hp }) => Math.ceil(hp)).sort());
});
