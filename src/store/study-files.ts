import fs from "node:fs";
import path from "node:path";
import { MootError, systemCode } from "../error.ts";
import { looksLikeCredentials } from "../spec/secrets.ts";
import { invalidInput, MIB } from "../spec/source.ts";
import { freeName, slugOf } from "../text/names.ts";
import { openToAppend } from "./journal.ts";
import { type Project, partsInProject } from "./project.ts";

const STUDIES = "studies";
const DATA_FILE = /\.(ya?ml|json)$/i;
const SKIPPED = /^(\..*|node_modules|vendor|dist|build|target|venv|__pycache__|Library|AppData)$/;
const SEARCH = { entries: 20_000, files: 1000, bytes: 32 * MIB };

/** Where a path really leads, for one that the web app is to read. */
export function readablePath(project: Project, typed: string): string {
  const real = partsInProject(project, typed)?.join("/");
  if (real === undefined) throw invalidInput(`${typed} is outside the project. Copy it into ${project.dir}.`);
  if (looksLikeCredentials(real)) throw invalidInput(`${typed} looks like a file of credentials. Choose another.`);
  return real;
}

/** The same, for one that it may write. Moot and other tools keep their settings in hidden folders. */
export function writablePath(project: Project, typed: string): string {
  const real = readablePath(project, typed);
  if (!/(^|\/)\./.test(real)) return real;
  throw invalidInput(`${typed} is hidden, or in a hidden folder. Move it to an ordinary one, such as ${STUDIES}.`);
}

export const isPresent = ({ dir }: Project, file: string): boolean =>
  fs.lstatSync(path.join(dir, file), { throwIfNoEntry: false }) !== undefined;

/** Makes the folder of a new study, named after the first words of its title. */
export function createStudyFolder(project: Project, title: string): string {
  const slug = slugOf(title, 40) || "study";
  const isTaken = (name: string): boolean => isPresent(project, name) || looksLikeCredentials(name);
  const folder = writablePath(project, freeName(`${STUDIES}/${slug}`, isTaken));
  fs.mkdirSync(path.join(project.dir, folder), { recursive: true });
  return folder;
}

/** Writes a file that is not there yet. One with the same content may be. */
export function addFile(project: Project, typed: string, bytes: Uint8Array): void {
  const file = path.join(project.dir, writablePath(project, typed));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (!isPresent(project, typed)) fs.writeFileSync(file, bytes, { flag: "wx", flush: true });
  else if (!fs.readFileSync(file).equals(bytes))
    throw new MootError("refused", `Another file is now at ${typed}. Remove yours from the study, and add it again.`);
}

/** Lists a file in the .gitignore beside it, so that it is not committed by accident. */
export function keepOutOfGit(project: Project, typed: string): void {
  const { dir, base } = path.parse(path.join(project.dir, writablePath(project, typed)));
  const descriptor = openToAppend(path.join(dir, ".gitignore"));
  try {
    fs.appendFileSync(descriptor, `\n/${base.replace(/[\\*?[ ]/g, "\\$&")}\n`);
  } finally {
    fs.closeSync(descriptor);
  }
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (systemCode(error)) return [];
    throw error;
  }
}

/** The project's small YAML and JSON files, nearest first. No link is followed, and a huge tree is not searched whole. */
export function findDataFiles({ dir }: Project): { files: string[]; isWhole: boolean } {
  const files: string[] = [];
  const folders = [""];
  let seen = 0;
  let bytes = 0;
  for (let folder = folders.shift(); folder !== undefined; folder = folders.shift()) {
    if (seen > SEARCH.entries) return { files, isWhole: false };
    for (const entry of entriesOf(path.join(dir, folder))) {
      seen += 1;
      const name = path.posix.join(folder, entry.name);
      if (SKIPPED.test(entry.name)) continue;
      if (entry.isDirectory()) folders[name.split("/")[0] === STUDIES ? "unshift" : "push"](name);
      if (!entry.isFile() || !DATA_FILE.test(name) || looksLikeCredentials(name)) continue;
      const size = fs.statSync(path.join(dir, name), { throwIfNoEntry: false })?.size ?? Infinity;
      if (size > MIB) continue;
      files.push(name);
      bytes += size;
      if (files.length >= SEARCH.files || bytes > SEARCH.bytes) return { files, isWhole: false };
    }
  }
  return { files, isWhole: true };
}
