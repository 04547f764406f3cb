import fs from "node:fs";
import path from "node:path";
import { MootError } from "../error.ts";
import { type Agent, modelOf, parseAgent } from "../spec/agent.ts";
import { parseSource } from "../spec/document.ts";
import { type Preset, presetSchema } from "../spec/preset.ts";
import { looksLikeCredentials } from "../spec/secrets.ts";
import { invalidInput, MIB, type Source } from "../spec/source.ts";
import { loadFile } from "../store/files.ts";
import { type Project, partsInProject } from "../store/project.ts";
import { either, quoted, some, suggestion } from "../text/words.ts";
import {
  type CatalogEntry,
  type CatalogName,
  entriesOf,
  loadEntry,
  searchPaths,
  studyFile,
  tryLoad,
} from "./search-paths.ts";

type FoundPreset =
  | { kind: "council"; preset: Preset }
  /** A panel or a jury, with its files read. */
  | { kind: "study"; folder: string; definition: Source; profile?: Source; anyAudience?: Source };

interface FoundAgent {
  agent: Agent;
  warnings: string[];
}

/** Every entry, the winning one of each name first. */
const listEntries = (project: Project, kind: CatalogName): CatalogEntry[] =>
  searchPaths(project, kind).flatMap((searchPath) => entriesOf(project, searchPath));

const namesOf = (entries: CatalogEntry[]): string[] => [...new Set(entries.map(({ name }) => name))].sort();

/** The entry that wins, unless one search path has the name twice. */
function winner([first, ...rest]: readonly CatalogEntry[]): CatalogEntry | undefined {
  const duplicates = rest.filter(({ searchPath }) => searchPath.root === first?.searchPath.root);
  if (!first || duplicates.length === 0) return first;
  const files = [first, ...duplicates].map(({ label }) => label);
  throw invalidInput(`${either(files, "and")} share the name "${first.name}". Rename all but one.`);
}

function findEntry(project: Project, kind: CatalogName, name: string): CatalogEntry | undefined {
  for (const searchPath of searchPaths(project, kind)) {
    const entry = winner(entriesOf(project, searchPath, name));
    if (entry) return entry;
  }
  return undefined;
}

function notFound(project: Project, kind: CatalogName, name: string): MootError {
  const known = namesOf(listEntries(project, kind));
  const advice = `${suggestion(name, known)} Known: ${some(known, 20)}. "moot ${kind}" describes them.`;
  return new MootError("not-found", `There is no ${kind.slice(0, -1)} named ${quoted(name)}.${advice}`);
}

/** Reads a file that an entry leads to. What a cloned repository names must not reach the rest of the machine. */
function loadLinked(project: Project, { searchPath, label }: CatalogEntry, file: string, name: string): Source {
  const ownRoot = searchPath.scope === "project" ? [] : [fs.realpathSync.native(searchPath.root)];
  const parts = [project.dir, ...ownRoot].map((dir) => partsInProject({ ...project, dir }, file)).find(Boolean);
  const refuse = (reason: string) => invalidInput(`${label}: ${name} ${reason}`);
  if (!parts) throw refuse(`is outside the project and ${searchPath.label}, or inside .git. Move it beside that file.`);
  if (looksLikeCredentials(parts.join("/"))) throw refuse("looks like a credentials file. Name another file.");
  return loadFile(file, `${name} (named by ${label})`, MIB);
}

const promptPath = (entry: CatalogEntry, file: string): string =>
  path.resolve(path.dirname(entry.path), file.replaceAll("\\", "/"));

/** The files that the project's agents take their prompts from. A broken agent is reported when it is used. */
export function promptFiles(project: Project): string[] {
  const own = searchPaths(project, "agents").filter(({ scope }) => scope === "project");
  const entries = own.flatMap((searchPath) => entriesOf(project, searchPath));
  return entries.flatMap((entry) => {
    const { value } = tryLoad(() => parseAgent(loadEntry(entry), true).agent.prompt);
    return typeof value === "object" ? [promptPath(entry, value.file)] : [];
  });
}

export function loadAgent(project: Project, entry: CatalogEntry): FoundAgent {
  const { agent, warnings } = parseAgent(loadEntry(entry), /swarm$/.test(entry.searchPath.label));
  const { $schema: _, prompt: given, ...fields } = agent;
  const prompt =
    typeof given === "string" ? given : loadLinked(project, entry, promptPath(entry, given.file), given.file).text;
  if (!prompt.trim()) throw invalidInput(`${entry.label}: its prompt file is empty. Write the prompt.`);
  return { agent: { ...fields, ...modelOf(agent), prompt: prompt.replaceAll("\r\n", "\n").trim() }, warnings };
}

export function loadPreset(project: Project, entry: CatalogEntry): FoundPreset {
  if (!entry.isStudy) return { kind: "council", preset: parseSource(loadEntry(entry), presetSchema) };
  const [definition, profile, anyAudience] = ["definition", "profile", "any-audience"].map((stem) => {
    const file = studyFile(entry.path, stem);
    if (!file) return undefined;
    const name = `${entry.label}/${path.basename(file)}`;
    if (entry.searchPath.scope !== "project") return loadFile(file, name);
    return { name, text: loadLinked(project, entry, file, path.basename(file)).text };
  });
  return { kind: "study", folder: entry.path, definition: definition as Source, profile, anyAudience };
}

/** `ROLE-codex` and the like, where no file has that name, are the role pinned to that agent CLI. */
export function findAgent(project: Project, name: string): FoundAgent {
  const entry = findEntry(project, "agents", name);
  if (entry) return loadAgent(project, entry);
  const [, role, harness] = /^(.+)-(claude|codex|opencode|rovo)$/.exec(name) ?? [];
  const base = role && findEntry(project, "agents", role);
  if (!base) throw notFound(project, "agents", name);
  const { agent, warnings } = loadAgent(project, base);
  const model = (agent.harness ?? agent.backend ?? "claude") === harness ? agent.model : undefined;
  return { agent: { ...agent, name, harness, model }, warnings };
}

export function findPreset(project: Project, name: string): FoundPreset {
  const entry = findEntry(project, "presets", name.trim().toLowerCase());
  if (!entry) throw notFound(project, "presets", name);
  return loadPreset(project, entry);
}

/** Where an agent or a preset came from. */
export interface Origin {
  name: string;
  scope: CatalogEntry["searchPath"]["scope"];
  file: string;
  /** The files of the same name that it overrides. */
  overrides: string[];
  /** Why it cannot be used. */
  problem?: string;
}

/** Each name once, in order, with what `describe` makes of the file that wins. */
export function listCatalog<T>(
  project: Project,
  kind: CatalogName,
  describe: (entry: CatalogEntry) => T,
): (Origin & Partial<T>)[] {
  const entries = listEntries(project, kind);
  return namesOf(entries).map((name) => {
    const sameName = entries.filter((entry) => entry.name === name);
    const [{ searchPath, label }, ...overridden] = sameName as [CatalogEntry, ...CatalogEntry[]];
    const { value = {}, problem } = tryLoad(() => describe(winner(sameName) as CatalogEntry));
    const overrides = overridden.map((entry) => entry.label);
    return { name, scope: searchPath.scope, file: label, overrides, problem, ...(value as Partial<T>) };
  });
}
