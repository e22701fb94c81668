// A Colyseus server that exchanges Turnstone's messages, with no rules and nothing stored.
//
// Usage: node colyseus.js TAPE ROOMS. It prints its port, a path for each seat, and a command.
import { readFileSync } from "node:fs";
import { getMessageBytes, matchMaker, Protocol, Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

/** @typedef {{sent: string, received: string}[]} Exchange */

const SEATS = 5;

/**
 * @param {string} type
 * @param {object} body
 * @returns {Uint8Array}
 */
function encode(type, body) {
  return getMessageBytes.raw(Protocol.ROOM_DATA, type, body);
}

/**
 * The message's members, since Colyseus carries the type beside them.
 * @param {string} json
 * @returns {object}
 */
function membersOf(json) {
  const members = JSON.parse(json);
  delete members.type;
  return members;
}

/** @param {Exchange} exchange */
function toTurn(exchange) {
  const lines = exchange.map((seat) =>
    Buffer.from(seat.received, "hex").toString().trimEnd().split("\n"),
  );
  return {
    result: membersOf(lines[0][lines[0].length - 2]),
    prompts: lines.map((seat) => membersOf(seat[seat.length - 1])),
  };
}

/** @type {Exchange[]} */
const tape = JSON.parse(readFileSync(process.argv[2], "utf8"));
const played = tape.filter((exchange) => exchange.every((seat) => seat.sent !== ""));
const turns = played.slice(0, 16).map(toTurn);
const command = [...encode("battle_action_send", membersOf(played[0][0].sent))];

class Battle extends Room {
  /** @type {Map<string, unknown>} */
  commands = new Map();
  turn = 0;

  onCreate() {
    this.patchRate = null; // It has no state to synchronise.
    this.onMessage("battle_action_send", (client, message) => {
      this.commands.set(client.sessionId, message);
      if (this.commands.size === SEATS) {
        this.resolve();
      }
    });
  }

  resolve() {
    const { result, prompts } = turns[this.turn++ % turns.length];
    this.commands.clear();
    this.broadcast("battle_turn_result", result);
    this.clients.forEach((client, seat) => client.send("battle_prompt", prompts[seat]));
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("battle", Battle);
await server.listen(0, "127.0.0.1");

const paths = [];
for (let made = 0; made < Number(process.argv[3]); made++) {
  const room = await matchMaker.createRoom("battle", {});
  for (let seat = 0; seat < SEATS; seat++) {
    const { sessionId } = await matchMaker.reserveSeatFor(room, {});
    paths.push(`/${room.processId}/${room.roomId}?sessionId=${sessionId}`);
  }
}

const address = /** @type {import("node:net").AddressInfo} */ (transport.server?.address());
console.log(JSON.stringify({ port: address.port, paths, command }));
