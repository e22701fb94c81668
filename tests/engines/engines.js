// Games in real engines, each made outside the checkout.
import fs from "node:fs";
import path from "node:path";

import { inCheckout } from "../clients/support/paths.js";
import { start, temporaryFolder } from "../clients/support/server.js";

const godot = process.env.GODOT ?? "godot";

/** An environment in which an engine keeps its settings and caches in that folder. */
function homedIn(folder) {
  const kept = Object.entries(process.env).filter(([name]) => !name.startsWith("XDG_"));
  return { ...Object.fromEntries(kept), HOME: folder, GODOT_SILENCE_ROOT_WARNING: "1" };
}

/**
 * A Godot project of the add-on's zip, the demo and the scripts in godot/, with warnings as errors.
 * `start(t, ...flags)` starts Godot in it, and `run(t, script, ...words)` gives all that a script
 * prints. That includes Godot's complaints, since they do not change its exit status.
 */
export async function makeGodotProject(t) {
  const home = temporaryFolder(t);
  const cwd = path.join(home, "game");
  const options = { cwd, env: homedIn(home) };
  fs.cpSync(inCheckout("clients/godot/demo"), path.join(cwd, "demo"), { recursive: true });
  fs.cpSync(inCheckout("tests/engines/godot"), cwd, { recursive: true });
  fs.cpSync(inCheckout("clients/godot/project.godot"), path.join(cwd, "project.godot"));
  const [zip] = await start(t, inCheckout("clients/godot/package.sh"), [home]).finished();
  await start(t, "unzip", [path.join(home, zip)], { cwd }).finished();

  const command = [godot, "--headless", "--no-header"];
  const project = {
    write: (file, text) => fs.writeFileSync(path.join(cwd, file), text),
    start: (test, ...flags) => start(test, godot, [...command.slice(1), ...flags], options),
    run: (test, script, ...words) => {
      const whole = [...command, "--script", script, "--", ...words];
      return start(test, "sh", ["-c", 'exec "$@" 2>&1', "sh", ...whole], options).finished();
    },
  };

  // Godot refuses an inner class that has the name of one of the game's, and these are likely ones.
  for (const name of ["Player", "Unit", "Battle", "Party"]) {
    project.write(`own_${name}.gd`, `class_name ${name}\nextends Node\n`);
  }
  await project.start(t, "--import").finished();
  await project.run(t, "be_strict.gd");
  return project;
}

export function startGodotTeammate(t, project, address, name) {
  return project.start(t, "--script", "teammate.gd", "--", address, name);
}

/** Starts the game in love/ with the Lua SDK in it; or, in its place, the Lua code `main`. */
export function startLove(t, words, main) {
  const home = temporaryFolder(t);
  const game = path.join(home, "game");
  fs.cpSync(inCheckout("clients/lua"), game, { recursive: true });
  fs.cpSync(inCheckout("tests/engines/love"), game, { recursive: true });
  if (main !== undefined) {
    fs.writeFileSync(path.join(game, "main.lua"), main);
  }
  return start(t, "love", [game, ...words], { env: homedIn(home) });
}
