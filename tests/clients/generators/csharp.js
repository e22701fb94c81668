// Makes the C# SDK's message classes from the schema. Each is a typed view of a JSON object.
import fs from "node:fs";

import { inCheckout } from "../support/paths.js";

/** A new script in Unity uses UnityEngine and System.Collections, which have taken these names. */
const RENAMED = { Grid: "BattleGrid", Queue: "MatchQueue" };
const renamed = (name) => RENAMED[name] ?? name;

const schema = JSON.parse(fs.readFileSync(inCheckout("protocol/schema.json"), "utf8"));
const $defs = Object.fromEntries(
  Object.entries(schema.$defs).map(([name, part]) => [renamed(name), part]),
);

/** The unions that become base classes, each with the member that tells its classes apart. */
const TAGS = { Request: "type", Push: "type", BattleEvent: "kind" };
const NOT_CLASSES = ["Request", "ServerMessage", "Replies", "EventBase"];
const SCALARS = {
  integer: { name: "long", as: "AsLong", zero: "0" },
  number: { name: "double", as: "AsDouble", zero: "0" },
  boolean: { name: "bool", as: "AsBool", zero: "false" },
};

const nameOf = (reference) => renamed(reference.$ref.split("/").at(-1));
const pascal = (word) => word.replace(/(?:^|[\W_]+)(\w)/g, (_, letter) => letter.toUpperCase());
const singular = (word) => word.replace(/ies$/, "y").replace(/s$/, "");
const indent = (lines) => lines.map((line) => line && `    ${line}`);
const block = (head, lines) => [head, "{", ...indent(lines), "}"];
const spaced = (groups) => groups.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));
const isClass = (part) => part.properties ?? part.allOf ?? part.oneOf;
const unionOf = (name) =>
  Object.keys(TAGS).find((union) => $defs[union].oneOf.some((each) => nameOf(each) === name));

function summary(text) {
  const escaped = text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
  return `/// <summary>${escaped.replace(/`([^`]*)`/g, "<c>$1</c>")}</summary>`;
}

function membersOf(part) {
  if (part.$ref !== undefined) {
    return membersOf($defs[nameOf(part)]);
  }
  const own = Object.entries(part.properties ?? {}).map(([key, member]) => [
    key,
    { part: member, required: part.required?.includes(key) ?? false },
  ]);
  return Object.assign(Object.fromEntries(own), ...(part.allOf ?? []).map(membersOf));
}

/** The names of the definitions that a request can hold. Only those can be written to. */
function writable(part, found = new Set()) {
  if (part.$ref !== undefined && !found.has(nameOf(part))) {
    writable($defs[nameOf(part)], found.add(nameOf(part)));
  }
  Object.values(part).forEach((inner) => typeof inner === "object" && writable(inner, found));
  return found;
}

class Generator {
  /** The lines of each class, by its name. */
  classes = new Map();
  #writable = writable($defs.Request);

  constructor() {
    for (const [name, part] of Object.entries($defs)) {
      if (part.enum !== undefined) {
        this.#addWords(name, part);
      } else if (isClass(part) && !NOT_CLASSES.includes(name)) {
        this.#addClass(name, part, this.#writable.has(name));
      }
    }
  }

  #add(name, description, head, groups) {
    if (this.classes.has(name)) {
      throw new Error(`Two parts of the schema would both be the C# class ${name}.`);
    }
    this.classes.set(name, [summary(description), ...block(head, spaced(groups))]);
  }

  // Words stay strings, since a later server may add to them.
  #addWords(name, part) {
    const constants = part.enum.map((word) => [
      summary(`\`${word}\``),
      `public const string ${pascal(word)} = "${word}";`,
    ]);
    const description = part.description ?? "The words that this version knows.";
    this.#add(name, description, `public static class ${name}`, [constants.flat()]);
  }

  /**
   * A part's type in C#, with the expressions that read it from JSON and write it back. A class or
   * a list of words that the schema does not name is called `name`.
   */
  #typeOf(part, name, { required = true, canWrite = false, depth = 0 }) {
    const named = part.$ref !== undefined;
    const own = named ? nameOf(part) : name in $defs ? `${name}Value` : name;
    const shape = named ? $defs[own] : part;
    const options = { canWrite, depth: depth + 1 };
    const each = "x".repeat(depth + 1);
    const choices = shape.anyOf?.filter((choice) => choice.const !== false);
    const constant = Number.isInteger(shape.const) ? "integer" : typeof shape.const;
    const kind = shape.type ?? (shape.enum?.every(Number.isInteger) ? "integer" : constant);
    const same = (value) => value;

    if (choices?.length === 1) {
      return this.#typeOf(choices[0], name, { required: false, canWrite, depth });
    }
    if (kind in SCALARS) {
      const { name: scalar, as, zero } = SCALARS[kind];
      return required || (kind === "boolean" && !canWrite)
        ? { name: scalar, read: (json) => `${json}.${as} ?? ${zero}`, write: same }
        : { name: `${scalar}?`, read: (json) => `${json}.${as}`, write: orAbsent };
    }
    if (kind === "string" || shape.enum !== undefined) {
      if (shape.enum !== undefined && !named) {
        this.#addWords(own, { enum: shape.enum });
      }
      const words = shape.enum && own;
      return { name: "string", read: (json) => `${json}.AsString`, write: same, words };
    }
    if (isClass(shape) && (named || shape.oneOf === undefined)) {
      if (!named) {
        this.#addClass(own, shape, canWrite);
      }
      const make = own in TAGS ? `${own}.Of(raw)` : `new ${own}(raw)`;
      const read = (json) => `Views.Of(${json}, raw => ${make})`;
      return { name: own, read, write: (value) => `${value}?.Raw` };
    }
    if (kind === "array" && shape.items) {
      const item = this.#typeOf(shape.items, singular(name), options);
      return {
        name: `IReadOnlyList<${item.name}>`,
        read: (json) => `Views.List(${json}, ${each} => ${item.read(each)})`,
        write: (value) => `Views.Write(${value}, ${each} => ${item.write(each)})`,
        words: item.words,
      };
    }
    if (typeof shape.additionalProperties === "object" && !canWrite) {
      const item = this.#typeOf(shape.additionalProperties, singular(name), options);
      const read = (json) => `Views.Map(${json}, ${each} => ${item.read(each)})`;
      return { name: `IReadOnlyDictionary<string, ${item.name}>`, read };
    }
    return { name: "Json", read: same, write: same };
  }

  #property(owner, key, { part, required }, canWrite) {
    const type = this.#typeOf(part, owner + pascal(key), { required, canWrite });
    // C# lets no member have its class's name.
    const name = [owner, "Raw"].includes(pascal(key)) ? `${pascal(key)}Id` : pascal(key);
    const head = `public ${type.name} ${name}`;
    const json = `Raw["${key}"]`;
    const about = summary(
      `\`${key}\`${required ? "" : ", if any"}. ${part.description ?? ""}`.trim(),
    );
    const words = type.words ? [`/// <seealso cref="Protocol.${type.words}"/>`] : [];
    const accessors = canWrite
      ? block(head, [`get => ${type.read(json)};`, `set => ${json} = ${type.write("value")};`])
      : [`${head} => ${type.read(json)};`];
    return [about, ...words, ...accessors];
  }

  #addClass(name, part, canWrite) {
    const { base, inherited, members, methods } = familyOf(name, part, canWrite);
    const properties = Object.entries(members)
      .filter(([key]) => !inherited.includes(key))
      .map(([key, member]) => this.#property(name, key, member, canWrite));
    const description = part.description ?? `The protocol's \`${name}\`.`;
    this.#add(name, description, `public class ${name} : ${base}`, [...methods, ...properties]);
  }
}

function orAbsent(value) {
  return `${value}.HasValue ? (Json)${value}.Value : null`;
}

function unionMembers(union) {
  const tag = { [TAGS[union]]: { part: { type: "string" }, required: true } };
  return union === "BattleEvent" ? { ...tag, ...membersOf($defs.EventBase) } : tag;
}

function factory(union) {
  const cases = $defs[union].oneOf.map(
    (each) => `case "${membersOf(each)[TAGS[union]].part.const}": return new ${nameOf(each)}(raw);`,
  );
  return [
    summary(`Views that object by its \`${TAGS[union]}\`. An unknown one gets this class itself.`),
    ...block(
      `public static ${union} Of(Json raw)`,
      block(`switch (raw["${TAGS[union]}"].AsString)`, [
        ...cases,
        `default: return new ${union}(raw);`,
      ]),
    ),
  ];
}

/** A class's base and members, the members that it has from its base, and its methods. */
function familyOf(name, part, canWrite) {
  const union = unionOf(name);
  const members = membersOf(part);
  const view = [summary("Views that object."), `public ${name}(Json raw) : base(raw) { }`];
  const empty = (base) => [summary("With no fields yet."), `public ${name}() : base(${base}) { }`];

  if (name in TAGS) {
    const methods = [view, factory(name)];
    return { base: "JsonView", inherited: [], members: unionMembers(name), methods };
  }
  if (union === "Request") {
    const type = members.type.part.const;
    const reply = nameOf($defs.Replies.properties[type] ?? { $ref: "Ok" });
    const read = [`internal override ${reply} ReadReply(Json raw) => new ${reply}(raw);`];
    const methods = [empty(`"${type}"`), read];
    return { base: `Request<${reply}>`, inherited: ["type", "id"], members, methods };
  }
  if (union !== undefined) {
    return { base: union, inherited: Object.keys(unionMembers(union)), members, methods: [view] };
  }

  const parent = part.allOf?.find((each) => each.$ref !== undefined);
  return {
    base: parent === undefined ? "JsonView" : nameOf(parent),
    inherited: Object.keys(membersOf(parent ?? {})),
    members,
    methods: canWrite ? [empty("Json.NewObject()"), view] : [view],
  };
}

export async function generate() {
  const lines = [
    "// <auto-generated>",
    "// Made from protocol/schema.json by `./dev types`.",
    "// </auto-generated>",
    "using System.Collections.Generic;",
    "",
    ...block("namespace Turnstone.Protocol", spaced([...new Generator().classes.values()])),
  ];
  return { "clients/csharp/Runtime/Protocol/Messages.cs": `${lines.join("\n")}\n` };
}
