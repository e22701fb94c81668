// Makes the JavaScript SDK's type declarations: the messages' from the schema, the rest from JSDoc.
import fs from "node:fs";
import path from "node:path";

import { compile } from "json-schema-to-typescript";
import ts from "typescript";

import { inCheckout } from "./paths.js";

export const typesFolder = inCheckout("clients/js/types");

const banner = (source) => `// Made from ${source} by \`npm run types\` in tests/clients.\n`;

export function protocolTypes() {
  const schema = JSON.parse(fs.readFileSync(inCheckout("protocol/schema.json"), "utf8"));
  schema.anyOf.push({ $ref: "#/$defs/Replies" });
  return compile(schema, "Message", {
    additionalProperties: false,
    bannerComment: banner("protocol/schema.json"),
    style: { printWidth: 100, bracketSpacing: true },
  });
}

/** Returns each file's text by its name. It reads the protocol's types from the folder. */
export function sourceTypes() {
  const folder = inCheckout("clients/js");
  const { config } = ts.readConfigFile(path.join(folder, "tsconfig.json"), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, folder, {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
  });

  const files = {};
  ts.createProgram(fileNames, options).emit(undefined, (file, text) => {
    files[path.basename(file)] = banner("the JSDoc in src/") + text;
  });

  // JavaScript has no way to export another module's types.
  files["index.d.ts"] += 'export * from "./protocol.js";\n';
  return files;
}
