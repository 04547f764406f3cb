import fs from "node:fs";
import path from "node:path";
import { describeFailure } from "../failure.ts";
import { agentParts } from "../spec/agent.ts";
import { readData } from "../spec/document.ts";
import { MIB, type Source } from "../spec/source.ts";
import { loadFile } from "../store/files.ts";
import { bundled, type Project, partsInProject } from "../store/project.ts";

/** The folders, in a project or a home folder, that hold `agents/` and `presets/`. The first wins. */
export const CATALOG_FOLDERS = [".moot", ".agent-swarm", ".swarm"];

export type CatalogName = "agents" | "presets";

/** One place where agents or presets are kept. */
interface SearchPath {
  kind: CatalogName;
  scope: "project" | "user" | "bundled";
  /** The folder above `agents/` or `presets/`. */
  root: string;
  /** How messages refer to that folder. */
  label: string;
}

/** A file, or the folder of a panel or jury preset, known by name but not yet checked. */
export interface CatalogEntry {
  name: string;
  searchPath: SearchPath;
  path: string;
  label: string;
  isStudy: boolean;
}

/** In the order of precedence. */
export function searchPaths({ dir, home }: Project, kind: CatalogName): SearchPath[] {
  const under = (scope: SearchPath["scope"], base: string, prefix: string): SearchPath[] =>
    CATALOG_FOLDERS.map((folder) => ({ kind, scope, root: path.join(base, folder), label: prefix + folder }));
  return [
    ...(dir === home ? [] : under("project", dir, "")),
    ...under("user", home, "~/"),
    { kind, scope: "bundled", root: bundled(), label: "(bundled)" },
  ];
}

/** The file of a study preset's folder with that stem: its `definition` or `profile`. */
export function studyFile(folder: string, stem: string): string | undefined {
  return ["yml", "yaml", "json"].map((ending) => path.join(folder, `${stem}.${ending}`)).find(fs.existsSync);
}

/** Files and study folders. Links are followed, but a project's never out of the project, and each folder once. */
function walk(project: Project, searchPath: SearchPath, place: string, seen = new Set<string>()): string[] {
  if (!fs.existsSync(place) || (searchPath.scope === "project" && !partsInProject(project, place))) return [];
  const ending = searchPath.kind === "agents" ? /\.(ya?ml|md)$/i : /\.ya?ml$/i;
  if (!fs.statSync(place).isDirectory()) return ending.test(place) ? [place] : [];
  if (searchPath.kind === "presets" && seen.size > 0 && studyFile(place, "definition")) return [place];
  const real = fs.realpathSync.native(place);
  if (seen.has(real)) return [];
  seen.add(real);
  const names = fs.readdirSync(place).filter((name) => !name.startsWith("."));
  return names.sort().flatMap((name) => walk(project, searchPath, path.join(place, name), seen));
}

export const loadEntry = (entry: Pick<CatalogEntry, "path" | "label">): Source =>
  loadFile(entry.path, entry.label, MIB);

/** What `load` gives, or the message of whatever it throws. */
export function tryLoad<T>(load: () => T): { value?: T; problem?: string } {
  try {
    return { value: load() };
  } catch (error) {
    return { problem: describeFailure(error).error.message };
  }
}

/**
 * The name that a file gives itself. A broken file still answers to its `name:` line or else its file name,
 * so that a broken override is an error and never falls back silently to the agent that it overrides.
 */
function nameOf(file: string, label: string, wanted?: string): string | undefined {
  const stem = path.parse(file).name.toLowerCase();
  const { value: source } = tryLoad(() => loadEntry({ path: file, label }));
  if (!source) return stem;
  const { text } = source;
  if (wanted && stem !== wanted && !text.toLowerCase().includes(wanted)) return undefined;
  const head = agentParts(source)?.head;
  // Markdown without front matter is a README or a prompt file.
  if (!head && !text.trimStart().startsWith("---")) return undefined;
  const declared = head && tryLoad(() => String(Object(readData(head)).name ?? stem)).value;
  return (declared ?? /^name:\s*["']?([\w.-]+)/m.exec(text)?.[1] ?? stem).toLowerCase();
}

/** What a search path holds; with `wanted`, only under that name, and no file that lacks the word is parsed. */
export function entriesOf(project: Project, searchPath: SearchPath, wanted?: string): CatalogEntry[] {
  return walk(project, searchPath, path.join(searchPath.root, searchPath.kind)).flatMap((file) => {
    const label = [searchPath.label, ...path.relative(searchPath.root, file).split(path.sep)].join("/");
    const isStudy = fs.statSync(file).isDirectory();
    const name = isStudy ? path.basename(file).toLowerCase() : nameOf(file, label, wanted);
    const isWanted = wanted === undefined || name === wanted;
    return name && isWanted ? [{ name, searchPath, path: file, label, isStudy }] : [];
  });
}
