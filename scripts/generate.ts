import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { limitReference } from "./limit-reference.ts";
import { programReference } from "./program-reference.ts";
import { commandReference, fileReference } from "./reference.ts";
import { resultReference } from "./result-reference.ts";
import { fileSchemas } from "./schemas.ts";

const root = process.argv[2] ?? ".";
const schemas = fileSchemas();
const files = [
  ...schemas.map(([name, schema]) => [`schemas/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`]),
  ["docs/commands.md", await commandReference()],
  ["docs/formats.md", fileReference(schemas)],
  ["docs/results.md", resultReference()],
  ["docs/interfaces.md", await programReference()],
  ["docs/limits.md", limitReference()],
];
for (const [name = "", text = ""] of files) {
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  writeFileSync(path.join(root, name), text);
}
