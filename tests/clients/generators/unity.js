// Makes the C# SDK's .meta files. Unity ignores a file without one in a package that comes from git.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { inCheckout } from "../support/paths.js";

const PACKAGE = "clients/csharp";

const IMPORTERS = {
  ".asmdef": "AssemblyDefinitionImporter:",
  ".json": "PackageManifestImporter:",
  ".md": "TextScriptImporter:",
  ".cs": `MonoImporter:
  serializedVersion: 2
  defaultReferences: []
  executionOrder: 0
  icon: {instanceID: 0}`,
  ".jslib": `PluginImporter:
  serializedVersion: 2
  isOverridable: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      WebGL: WebGL
    second:
      enabled: 1
      settings: {}`,
};

function* metaFiles(folder) {
  for (const entry of fs.readdirSync(inCheckout(folder), { withFileTypes: true })) {
    const file = `${folder}/${entry.name}`;
    if (/^\.|~$|\.meta$/.test(entry.name)) {
      continue;
    }

    // Games' scenes refer to a script by its GUID, so a .meta that is moved with its file keeps it.
    const meta = inCheckout(`${file}.meta`);
    const guid = fs.existsSync(meta)
      ? /^guid: (\w+)/m.exec(fs.readFileSync(meta, "utf8"))[1]
      : createHash("sha256").update(`turnstone/${file}`).digest("hex").slice(0, 32);
    const importer = entry.isDirectory()
      ? "folderAsset: yes\nDefaultImporter:"
      : (IMPORTERS[path.extname(file)] ?? "DefaultImporter:");
    const text = `fileFormatVersion: 2\nguid: ${guid}\n${importer}\n  externalObjects: {}\n  userData:\n`;

    yield [`${file}.meta`, text];
    yield* entry.isDirectory() ? metaFiles(file) : [];
  }
}

export async function generate() {
  return Object.fromEntries(metaFiles(PACKAGE));
}
