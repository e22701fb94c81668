// Makes the Godot add-on's typed messages, signals and requests from the schema.
import { membersOf, nameOf, pushes, requests, schema } from "../support/schema.js";

const FOLDER = "clients/godot/addons/turnstone/protocol";
const BANNER = "# Made from protocol/schema.json by `./dev types`.";
const SHADOWING = '@warning_ignore_start("shadowed_global_identifier")';
const SCALARS = { string: "String", integer: "int", number: "float", boolean: "bool" };
const ZEROES = { String: '""', int: "0", float: "0.0", bool: "false", Dictionary: "{}" };

// GDScript's keywords and the members of every object, which get an underscore behind them.
const TAKEN = new Set(
  `and as await break call class connect const data else enum for free func get has if in is match
   not or pass reference return script self set signal static super var when while`.split(/\s+/),
);

const identifier = (name) => (TAKEN.has(name) ? `${name}_` : name);
const pascal = (name) => name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());
const resolve = (part) => (part.$ref === undefined ? part : schema.$defs[nameOf(part)]);
const comment = (part, indent = "") =>
  part.description ? [`${indent}## ${part.description}`] : [];

/** An object's members. A union, such as that of events, has those of all its alternatives. */
function allMembers(part) {
  const members = {};
  for (const alternative of resolve(part).oneOf ?? [part]) {
    for (const [name, member] of Object.entries(membersOf({ ...alternative, required: [] }))) {
      const agrees = !(name in members) || plainType(members[name]) === plainType(member);
      members[name] = agrees ? member : {};
    }
  }
  return members;
}

/** The type of a value as a message's dictionary holds it. */
function plainType(reference) {
  const part = resolve(reference);
  const example = part.const ?? part.enum?.[0];
  const type = part.type ?? (Number.isInteger(example) ? "integer" : typeof example);
  if (type === "object" || part.allOf !== undefined) {
    return "Dictionary";
  }
  return SCALARS[type] ?? (type === "array" ? "Array" : "Variant");
}

/** Gathers a class for each object that it is shown, and for each that those lead to. */
class Classes {
  texts = new Map();

  /** The class of an object with named members, or nothing. `name` is for one that has none. */
  of(part, name) {
    const members = Object.entries(allMembers(part));
    if (members.length === 0) {
      return undefined;
    }

    const own = part.$ref === undefined ? name : nameOf(part);
    if (!this.texts.has(own)) {
      const isReply = allMembers(part).type?.const === "ok";
      this.texts.set(own, "");
      this.texts.set(
        own,
        [
          ...comment(resolve(part)),
          `class Api${own} extends ${isReply ? "ApiReply" : "ApiObject"}:`,
          ...members.flatMap(([key, member]) => this.#property(own, key, member)),
        ].join("\n"),
      );
    }
    return `Api${own}`;
  }

  #property(owner, key, member) {
    const [type, value] = this.#getter(member, `"${key}"`, owner + pascal(key));
    return [
      ...comment(member, "\t"),
      `\tvar ${identifier(key)}: ${type}:`,
      `\t\tget: return ${value}`,
    ];
  }

  #getter(member, key, name) {
    const { items } = resolve(member);
    if (items !== undefined) {
      const view = this.of(items, `${name}Entry`);
      const type = `Array[${view ?? plainType(items)}]`;
      return [type, `_list(${key}, [] as ${type}${view ? `, ${view}` : ""})`];
    }

    const view = this.of(member, name);
    const type = plainType(member);
    return view
      ? [view, `_object(${key}, ${view})`]
      : [type, `data.get(${key}, ${ZEROES[type] ?? "null"})`];
  }
}

const MESSAGES_HEAD = `class_name Turnstone
## The server's messages, and all that is in them, as typed views of their dictionaries.
##
## The classes' names have a prefix because Godot refuses an inner class that has the name of one
## of the game's own.

const ApiObject := preload("../api_object.gd")

${SHADOWING}


## The answer to a request.
class ApiReply extends ApiObject:
\t## Why the request failed, or null. Beside the server's codes there are \`disconnected\` and
\t## \`timeout\`, after which a request that had been sent may or may not have taken effect.
\tvar error: ApiRefusal:
\t\tget: return ApiRefusal.new(data) if data.get("type") == "error" else null`;

const REQUESTS_HEAD = `extends RefCounted
## A typed function for each request. Its optional fields go in \`options\`.

${SHADOWING}

var _send: Callable


func _init(send: Callable) -> void:
\t_send = send


func _ask(type: String, fields: Dictionary) -> Dictionary:
\tvar reply: Turnstone.ApiReply = await _send.call(type, fields)
\treturn reply.data`;

function requestFunction(classes, type, part) {
  const reply = `Turnstone.${classes.of(schema.$defs.Replies.properties[type] ?? { $ref: "Ok" })}`;
  const fields = Object.entries(membersOf(part)).filter(([name]) => !["type", "id"].includes(name));
  const required = fields.filter(([, member]) => member.required);
  const optional = fields.filter(([, member]) => !member.required).map(([name]) => `\`${name}\``);

  const parameters = required.map(([name, member]) => `${identifier(name)}: ${plainType(member)}`);
  let given = `{${required.map(([name]) => `"${name}": ${identifier(name)}`).join(", ")}}`;
  if (optional.length > 0) {
    parameters.push("options: Dictionary = {}");
    given = required.length > 0 ? `${given}.merged(options)` : "options";
  }
  return [
    ...comment(resolve(part)),
    ...(optional.length > 0 ? [`## Options: ${optional.join(", ")}.`] : []),
    `func ${type}(${parameters.join(", ")}) -> ${reply}:`,
    `\treturn ${reply}.new(await _ask("${type}", ${given}))`,
  ].join("\n");
}

function signalsText(classes) {
  const views = [...pushes].map(([type, part]) => [type, `Turnstone.${classes.of(part)}`, part]);
  return [
    "extends Node",
    "## A signal for each push from the server.",
    "",
    ...views.flatMap(([type, view, part]) => [
      ...comment(resolve(part)),
      `signal ${type}(message: ${view})`,
    ]),
    "\n",
    "func _emit_push(message: Dictionary) -> void:",
    "\tmatch message.type:",
    ...views.map(([type, view]) => `\t\t"${type}": ${type}.emit(${view}.new(message))`),
  ].join("\n");
}

export function generate() {
  const classes = new Classes();
  const signals = signalsText(classes);
  const functions = [...requests]
    .filter(([type]) => type !== "login")
    .map(([type, part]) => requestFunction(classes, type, part));
  ["LoginReply", "Refusal", "Battle", "Player"].forEach((name) => classes.of({ $ref: name }));

  const file = (...parts) => `${BANNER}\n${parts.join("\n\n\n")}\n`;
  return {
    [`${FOLDER}/messages.gd`]: file(MESSAGES_HEAD, ...classes.texts.values()),
    [`${FOLDER}/requests.gd`]: file(REQUESTS_HEAD, ...functions),
    [`${FOLDER}/signals.gd`]: file(signals),
  };
}
