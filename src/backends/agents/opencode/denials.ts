import fs from "node:fs/promises";
import path from "node:path";
import picomatch from "picomatch";
import { KEY_FILES } from "../settings.ts";

/** A use of a tool that one conversation is denied. */
export interface Denial {
  tool: "read" | "edit" | "grep";
  pattern: string;
}

const PATH_TOOLS = ["read", "edit"] as const;
const isKeyFile = picomatch(KEY_FILES);

async function isSafeLink(link: string, root: string): Promise<boolean> {
  const target = await fs.realpath(link).catch(() => undefined);
  if (!target) return false;
  const relative = path.relative(root, target);
  const steps = relative.split(path.sep);
  if (path.isAbsolute(relative) || steps.includes("..") || steps.includes(".git")) return false;
  return !isKeyFile(path.basename(target));
}

/** The names of key files, and of links that lead to one, into `.git` or out of the root. */
async function forbiddenNames(folder: string, root: string): Promise<string[]> {
  const entries = await fs.readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = entries.map(async (entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === ".git" ? [] : forbiddenNames(file, root);
    if (isKeyFile(entry.name)) return [entry.name];
    return entry.isSymbolicLink() && !(await isSafeLink(file, root)) ? [entry.name] : [];
  });
  return (await Promise.all(names)).flat();
}

/**
 * OpenCode judges a path without resolving it, so it follows any link. Its `grep` can be limited only by the text that is
 * sought, not by file, so it is withheld where there is a file that must not be read.
 */
export async function denialsIn(dir: string): Promise<Denial[]> {
  const names = new Set(await forbiddenNames(dir, await fs.realpath(dir)));
  if (!names.size) return [];
  const patterns = [...names].flatMap((name) => [name, `*/${name}`, `${name}/*`, `*/${name}/*`]);
  const byPath = patterns.flatMap((pattern) => PATH_TOOLS.map((tool) => ({ tool, pattern })));
  return [...byPath, { tool: "grep", pattern: "*" }];
}
