// Makes the JavaScript SDK's type declarations: the messages' from the schema, the rest from JSDoc.
import fs from "node:fs";
import path from "node:path";

import { compile } from "json-schema-to-typescript";
import ts from "typescript";

import { inCheckout } from "../support/paths.js";

const TYPES = "clients/js/types";

const banner = (source) => `// Made from ${source} by \`./dev types\`.\n`;

function protocolTypes() {
  const schema = JSON.parse(fs.readFileSync(inCheckout("protocol/schema.json"), "utf8"));
  schema.anyOf.push({ $ref: "#/$defs/Replies" });
  return compile(schema, "Message", {
    additionalProperties: false,
    bannerComment: banner("protocol/schema.json"),
    style: { printWidth: 100, bracketSpacing: true },
  });
}

/** The source's types rest on the protocol's, which are given, since those on disk may be stale. */
function sourceTypes(protocol) {
  const folder = inCheckout("clients/js");
  const { config } = ts.readConfigFile(path.join(folder, "tsconfig.json"), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, folder, {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
  });

  const host = ts.createCompilerHost(options);
  host.readFile = (file) => (file.endsWith("/protocol.d.ts") ? protocol : ts.sys.readFile(file));

  const files = {};
  ts.createProgram(fileNames, options, host).emit(undefined, (file, text) => {
    files[`${TYPES}/${path.basename(file)}`] = banner("the JSDoc in src/") + text;
  });

  // JavaScript has no way to export another module's types.
  files[`${TYPES}/index.d.ts`] += 'export * from "./protocol.js";\n';
  return files;
}

export async function generate() {
  const protocol = await protocolTypes();
  return { [`${TYPES}/protocol.d.ts`]: protocol, ...sourceTypes(protocol) };
}
