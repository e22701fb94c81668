// The real program, on loopback, with a private data folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { inCheckout } from "./paths.js";

export const program = process.env.TURNSTONE_PROGRAM ?? inCheckout("build/sanitize/turnstone");
export const PATIENCE_MS = 120_000;

const PAUSE_MAX_MS = 40;

const cleanups = new WeakMap();

/** Runs an action when the test ends: the latest first, and all of them even if one fails. */
export function defer(t, action) {
  if (!cleanups.has(t)) {
    cleanups.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const cleanup of cleanups.get(t)) {
        await (async () => cleanup())().catch((failure) => failures.push(failure));
      }
      assert.ifError(failures[0]);
    });
  }
  cleanups.get(t).unshift(action);
}

export function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "turnstone-"));
  defer(t, () => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits until the condition gives something true, and returns that. A long wait asks less often. */
export async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs + 2, PAUSE_MAX_MS)) {
    const found = await condition();
    if (found) {
      return found;
    }
    assert.ok(Date.now() < deadline, `Gave up waiting for ${condition}`);
    await sleep(pauseMs);
  }
}

/** Starts a program. `lines` is its output so far, and `finished()` fails unless it exits 0. */
export function start(t, command, parameters, options = {}) {
  const child = spawn(command, parameters, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const lines = [];
  let errors = "";

  readline.createInterface(child.stdout).on("line", (line) => lines.push(line));
  child.stderr.on("data", (text) => (errors += text));
  defer(t, () => child.kill("SIGKILL"));

  const finished = async () => {
    await until(() => child.exitCode !== null || child.signalCode !== null);
    assert.deepEqual(await closed, [0, null], `${command} failed:\n${lines.join("\n")}\n${errors}`);
    return lines;
  };
  const firstLine = async () => {
    await until(() => lines.length > 0 || child.exitCode !== null);
    return lines[0] ?? (await finished())[0];
  };
  return { child, closed, lines, finished, firstLine };
}

/** A server with `tcp`, `web`, `admin`, `ws` and `url`. It must exit cleanly at the test's end. */
export async function startServer(t, ...flags) {
  const data = path.join(temporaryFolder(t), "data");
  const server = { tcp: "127.0.0.1:0", web: "127.0.0.1:0", admin: "127.0.0.1:0" };
  let running;

  server.start = async () => {
    const defaults = Object.entries({
      "--data": data,
      "--rate-limit": "0",
      "--listen": server.tcp,
      "--web": server.web,
      "--admin": server.admin,
    }).filter(([flag]) => !flags.includes(flag));
    running = start(t, program, ["serve", ...defaults.flat(), ...flags]);
    const ready = await running.firstLine();

    [, server.tcp, server.web, server.admin] = /^ready tcp=(\S+) web=(\S+) admin=(\S+)/.exec(ready);
    Object.assign(server, { url: `http://${server.web}/`, ws: `ws://${server.web}/ws` });
    defer(t, server.stop);
  };
  server.reload = () => process.kill(running.child.pid, "SIGHUP");
  server.kill = async () => {
    running.child.kill("SIGKILL");
    await running.closed;
  };
  server.stop = async () => {
    if (!running.child.killed) {
      running.child.kill("SIGTERM");
      await running.finished();
    }
  };

  await server.start();
  return server;
}
