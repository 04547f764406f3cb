import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { MootError } from "../error.ts";
import { pathKey } from "../spec/scope.ts";
import { invalidInput, MAX_FILE_BYTES, type MemoryFile, type Source } from "../spec/source.ts";
import { shellWord } from "../text/escape.ts";
import { loadFile, readBytes, refuseLarge, writeAtomic } from "./files.ts";
import { decodeInput } from "./text.ts";

export interface Project {
  /** The project folder: absolute, links resolved. */
  dir: string;
  /** The user's home folder. */
  home: string;
  /** What the file name `-` stands for. */
  stdin?: Uint8Array;
  /** The values that a program gave in place of files, by the placeholder that stands for each. */
  files?: ReadonlyMap<string, MemoryFile>;
  /** The encoding of any named file that is not UTF-8. */
  encoding?: string;
  /** Given by a process that looks at the same runs again and again. See `kept-runs.ts`. */
  keptRuns?: Map<string, unknown>;
  /** Called before a run is read that will fill much memory. No timer can fire while it is read. */
  onLargeRun?(): void;
}

/** A path in the installed package, such as `presets`. Source files and bundles lie at different depths below it. */
export function bundled(...parts: string[]): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!fs.existsSync(path.join(folder, "package.json"))) folder = path.dirname(folder);
  return path.join(folder, ...parts);
}

/** A file of the installed package, under the name that it has there. */
export const loadBundled = (...parts: string[]): Source => loadFile(bundled(...parts), parts.join("/"));

/** Resolves links as far as the path exists. */
function realPath(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = path.dirname(file);
  return parent === file ? file : path.join(realPath(parent), path.basename(file));
}

/** Where a typed path really leads: its parts below the project, or nothing if it lands outside or in `.git`. */
export function partsInProject({ dir }: Project, typed: string): string[] | undefined {
  if (typed.includes("\0")) return undefined;
  const relative = path.relative(dir, realPath(path.resolve(dir, typed)));
  const parts = relative.split(path.sep);
  const outside = parts[0] === ".." || path.isAbsolute(relative) || parts.some((part) => pathKey(part) === ".git");
  return outside ? undefined : parts;
}

/** Reads a file that the user named in a flag or an argument. */
export function loadBytes(project: Project, typed: string, maxBytes = MAX_FILE_BYTES): MemoryFile {
  const given = project.files?.get(typed);
  if (given) {
    refuseLarge(given.name, given.bytes.length, maxBytes);
    return given;
  }
  if (typed === "-") {
    if (!project.stdin?.length) throw invalidInput('"-" reads standard input, but nothing was piped in.');
    refuseLarge("stdin", project.stdin.length, maxBytes);
    return { name: "stdin", bytes: project.stdin };
  }
  const parts = partsInProject(project, typed);
  if (parts) return { name: typed, bytes: readBytes(path.join(project.dir, ...parts), typed, maxBytes) };
  const advice = `Copy it into the project, or write - in its place and pipe it in: cat ${shellWord(typed)} | moot …`;
  throw invalidInput(`${typed} is outside the project (${project.dir}) or inside .git. ${advice}`);
}

/** Reads a text file that the user named in a flag or an argument. */
export function loadInput(project: Project, typed: string, maxBytes?: number): Source {
  const { name, bytes } = loadBytes(project, typed, maxBytes);
  return decodeInput(name, bytes, project.encoding);
}

/** Where to write a file that the user named with `--out`. */
export function outputPath(project: Project, typed: string): string {
  const parts = partsInProject(project, typed);
  if (!parts) throw invalidInput(`${typed} is outside the project or inside .git. Name a path in ${project.dir}.`);
  const file = path.join(project.dir, ...parts);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw invalidInput(`${typed} is not a regular file. Name a file to write.`);
  if (pathKey(parts[0] ?? "") === ".moot" && fs.existsSync(file))
    throw invalidInput(`${typed} is one of Moot's own files. Name another path.`);
  return file;
}

/** Makes a folder under `.moot` that git ignores, since what runs hold can be confidential. */
export function stateFolder({ dir }: Project, name: string): string {
  const folder = path.join(dir, ".moot", name);
  if (realPath(folder) !== folder) {
    const advice = "Moot writes only inside the project: make it a real folder.";
    throw new MootError("refused", `${folder} leads through a link. ${advice}`);
  }
  // In one step, since a full disk would otherwise leave an empty file that ignores nothing.
  if (!fs.existsSync(path.join(folder, ".gitignore"))) writeAtomic(path.join(folder, ".gitignore"), "*\n");
  return folder;
}
