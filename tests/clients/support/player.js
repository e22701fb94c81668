// The JavaScript SDK as a test's player. All that it hears is checked against the schema.
import assert from "node:assert/strict";
import net from "node:net";

import { Decoder } from "../../../clients/js/src/compact.js";
import { Client, nodeSockets } from "../../../clients/js/src/index.js";
import { checkMessage } from "./schema.js";
import { defer, until } from "./server.js";

const STEP_M = 0.5;

function checked(sockets, problems) {
  const sent = new Map();
  const connect = (address, handlers) => {
    const decoder = new Decoder();
    const message = (data) => {
      try {
        const heard = typeof data === "string" ? JSON.parse(data) : decoder.decode(data);
        if (heard !== undefined) {
          checkMessage(heard, sent.get(heard.id));
        }
      } catch (problem) {
        problems.add(problem.message);
      }
      handlers.message(data);
    };

    const socket = sockets.connect(address, { ...handlers, message });
    const send = (text) => {
      const request = JSON.parse(text);
      sent.set(request.id, request);
      socket.send(text);
    };
    return { send, close: () => socket.close() };
  };
  return { ...sockets, connect };
}

/**
 * A logged-in Client, with its `id`, and `hears(type)`, which takes the oldest such push.
 * `who` is a guest's name, or credentials. `options` are more of the Client's.
 */
export async function logIn(t, address, who, sockets = nodeSockets(net), options = {}) {
  const problems = new Set();
  const inbox = [];
  const client = new Client({
    address,
    sockets: checked(sockets, problems),
    retryMaxMs: 250,
    ...options,
  });

  client.on("message", (message) => inbox.push(message));
  client.hears = async (wanted) => {
    const message = await until(() => inbox.find(({ type }) => type === wanted));
    inbox.splice(inbox.indexOf(message), 1);
    return message;
  };
  defer(t, () => {
    client.close();
    assert.ok(problems.size === 0, [...problems].slice(0, 5).join("\n"));
  });

  client.id = (await client.login(typeof who === "string" ? { name: who } : who)).player.id;
  return client;
}

/** A legal command for a prompt's unit. */
export function commandFor(unit, { skill, aim, targets, position, options }) {
  const aims = {
    unit: { target: targets[0] },
    position: { position: { x: position?.x, y: position?.y + STEP_M } },
    direction: { direction: 0 },
    option: { option: options?.[0] },
  };
  return { unit, skill, ...aims[aim] };
}

/** Answers every prompt, also the open one, with the skill that `choose` takes from the usable. */
export function keepPlaying(client, choose = (skills) => skills[0]) {
  const answer = ({ units }) => {
    const actions = units.map(({ unit, skills }) =>
      commandFor(unit, choose(skills.filter(({ disabled }) => !disabled))),
    );
    if (actions.length > 0) {
      client.act(actions).catch((error) => assert.equal(error.code, "disconnected", error));
    }
  };

  answer(client.state.prompt ?? { units: [] });
  return client.on("battle_prompt", answer);
}

export async function formParty(leader, ...members) {
  for (const member of members) {
    await leader.request("party_invite_send", { player: member.id });
    await member.request("party_accept_send", { player: leader.id });
  }
}
