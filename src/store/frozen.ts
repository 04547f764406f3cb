import fs from "node:fs";
import path from "node:path";
import { rename } from "../disk/rename.ts";
import { FORMAT, type Manifest, type Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import { sha256 } from "../text/digest.ts";
import { prettyJson } from "./files.ts";
import { type Project, stateFolder } from "./project.ts";

const CONTEXT_FILE = /^context\/([^/\\]+)\.md$/;

/** Writes a run's inputs. The folder appears whole or not at all. */
export function freeze(project: Project, { manifest, definition, template, cards, contexts }: Study): void {
  const files = Object.entries({
    "definition.json": prettyJson(definition),
    "template.md": template,
    "cards.json": `[\n${cards.map((card) => `  ${JSON.stringify(card)}`).join(",\n")}\n]\n`,
    ...Object.fromEntries(Object.entries(contexts).map(([key, text]) => [`context/${key}.md`, text])),
  });
  const sealed = { ...manifest, hashes: Object.fromEntries(files.map(([name, text]) => [name, sha256(text)])) };
  files.push(["run.json", prettyJson({ ...sealed, seal: sha256(JSON.stringify(sealed)) })], ["journal.jsonl", ""]);
  const runs = stateFolder(project, "runs");
  const staging = path.join(runs, `.${manifest.id}`);
  try {
    for (const folder of ["context", "answers"]) fs.mkdirSync(path.join(staging, folder), { recursive: true });
    for (const [name, text] of files) fs.writeFileSync(path.join(staging, name), text, { flush: text !== "" });
    rename(staging, path.join(runs, manifest.id));
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

function damaged(folder: string, name: string): MootError {
  const message = `${path.join(folder, name)} is missing, or was changed after the run was frozen, so nothing is counted.`;
  return new MootError("damaged", `${message} Restore it, or start a new run.`, { run: path.basename(folder) });
}

function readManifest(folder: string): Manifest & { seal?: string } {
  const file = path.join(folder, "run.json");
  try {
    return Object(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch (error) {
    throw error instanceof SyntaxError || !fs.existsSync(file) ? damaged(folder, "run.json") : error;
  }
}

export function loadManifest(folder: string): Manifest {
  const { seal, ...manifest } = readManifest(folder);
  const { id, format } = manifest;
  if (format > FORMAT)
    throw new MootError("refused", `${id} was made by a newer Moot (format ${format}). Upgrade Moot to open it.`);
  if (seal !== sha256(JSON.stringify(manifest))) throw damaged(folder, "run.json");
  return manifest;
}

/** Reads the frozen inputs, each checked against its hash. */
export function loadStudy(folder: string, manifest: Manifest): Study {
  const read = (name: string): string => {
    const file = path.join(folder, name);
    const bytes = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file) : undefined;
    if (!bytes || sha256(bytes) !== manifest.hashes[name]) throw damaged(folder, name);
    return bytes.toString();
  };
  const contexts = Object.keys(manifest.hashes).flatMap((name) => {
    const key = CONTEXT_FILE.exec(name)?.[1];
    return key ? [[key, read(name)]] : [];
  });
  return {
    manifest,
    definition: JSON.parse(read("definition.json")),
    template: read("template.md"),
    cards: JSON.parse(read("cards.json")),
    contexts: Object.fromEntries(contexts),
  };
}
