import { inCheckout } from "./paths.js";
import { start } from "./server.js";

export const INTERPRETERS = ["lua5.1", "lua5.2", "lua5.3", "lua5.4", "luajit"];

/** Starts a script of tests/clients/lua, with the SDK on its path. */
export function startLua(t, interpreter, script, ...parameters) {
  const env = { ...process.env, LUA_PATH: `${inCheckout("clients/lua")}/?.lua;;` };
  return start(t, interpreter, [inCheckout("tests/clients/lua", script), ...parameters], { env });
}

/** Parses JSON as Lua sees it, with one empty table for both an empty list and an empty object. */
export function parseAsLua(text) {
  return JSON.parse(text, (_, value) => (Array.isArray(value) && value.length === 0 ? {} : value));
}
