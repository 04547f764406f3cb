import fs from "node:fs";
import path from "node:path";
import { rename } from "../disk/rename.ts";
import { FORMAT, type Manifest, type Study } from "../engine/study.ts";
import { MootError } from "../error.ts";
import type { Picture } from "../spec/picture.ts";
import { sha256 } from "../text/digest.ts";
import { prettyJson, readUnlessLink, writeAtomic } from "./files.ts";
import { type Project, stateFolder } from "./project.ts";

const CONTEXT_FILE = /^context\/([^/\\]+)\.md$/;
const PICTURE_LIST = "pictures.json";

/** Each picture once, and the list that says which context is which. */
function pictureFiles(pictures: Study["pictures"] = {}): Record<string, string | Buffer> {
  const entries = Object.entries(pictures);
  if (entries.length === 0) return {};
  const list = Object.fromEntries(entries.map(([key, { data: _, ...facts }]) => [key, facts]));
  const files = entries.map(([, { file, data }]) => [file, Buffer.from(data, "base64")]);
  return { [PICTURE_LIST]: prettyJson(list), ...Object.fromEntries(files) };
}

const sealed = (manifest: Manifest): string => prettyJson({ ...manifest, seal: sha256(JSON.stringify(manifest)) });

/** For a run of an older format that is about to gain what an older Moot would misread. */
export function raiseFormat(folder: string, manifest: Manifest): void {
  if (manifest.format === FORMAT) return;
  manifest.firstFormat ??= manifest.format;
  manifest.format = FORMAT;
  writeAtomic(path.join(folder, "run.json"), sealed(manifest), { durable: true });
}

/** Writes a run's inputs. The folder appears whole or not at all. */
export function freeze(project: Project, study: Study): void {
  const { manifest, definition, template, cards, contexts, pictures } = study;
  const files = Object.entries<string | Buffer>({
    "definition.json": prettyJson(definition),
    "template.md": template,
    "cards.json": `[\n${cards.map((card) => `  ${JSON.stringify(card)}`).join(",\n")}\n]\n`,
    ...Object.fromEntries(Object.entries(contexts).map(([key, text]) => [`context/${key}.md`, text])),
    ...pictureFiles(pictures),
  });
  const hashes = Object.fromEntries(files.map(([name, text]) => [name, sha256(text)]));
  files.push(["run.json", sealed({ ...manifest, hashes })], ["journal.jsonl", ""]);
  const runs = stateFolder(project, "runs");
  const staging = path.join(runs, `.${manifest.id}`);
  try {
    const folders = new Set(["context", "answers", ...files.map(([name]) => path.dirname(name))]);
    for (const folder of folders) fs.mkdirSync(path.join(staging, folder), { recursive: true });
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

function loadPictures(read: (name: string) => Buffer): Study["pictures"] {
  const list: Record<string, Omit<Picture, "data">> = JSON.parse(read(PICTURE_LIST).toString());
  const withData = (facts: Omit<Picture, "data">): Picture => ({ ...facts, data: read(facts.file).toString("base64") });
  return Object.fromEntries(Object.entries(list).map(([key, facts]) => [key, withData(facts)]));
}

/** Reads the frozen inputs, each checked against its hash. */
export function loadStudy(folder: string, manifest: Manifest): Study {
  const readBytes = (name: string): Buffer => {
    const bytes = readUnlessLink(path.join(folder, name));
    if (!bytes || sha256(bytes) !== manifest.hashes[name]) throw damaged(folder, name);
    return bytes;
  };
  const read = (name: string): string => readBytes(name).toString();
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
    pictures: PICTURE_LIST in manifest.hashes ? loadPictures(readBytes) : undefined,
  };
}
