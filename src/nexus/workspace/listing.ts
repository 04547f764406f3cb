import fs from "node:fs";
import path from "node:path";
import { type Env, withoutVariables } from "../../process/find.ts";
import { tryGit } from "../../process/git.ts";

/** Run folders change with every command. */
const STATE = /(^|\/)(\.git|\.bmad-plus|\.moot\/(runs|nexus))$/;
/** What stands in for ignore rules where there is no repository. */
export const GENERATED = /(^|\/)(node_modules|\.venv|__pycache__|\.pytest_cache|\.DS_Store)$/;

export interface Listing {
  /** Files and links, relative, with "/". */
  files: string[];
  /** The files and whole folders that were left out. */
  ignored: string[];
}

/** Inside a git hook these variables name the user's index and repository. */
export const withoutGitState = (env: Env): Env => withoutVariables(env, /^GIT_(?!CONFIG|EXEC_PATH|CEILING)/);

/** What git ignores below a folder. Undefined outside a repository, and where it ignores the folder itself. */
export async function ignoredIn(cwd: string, env: Env): Promise<string[] | undefined> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const { exitCode, stdout } = await tryGit(args, { cwd, env: withoutGitState(env) });
  const names = stdout.split("\0").filter(Boolean);
  return exitCode !== 0 || names.includes("./") ? undefined : names.map((name) => name.replace(/\/$/, ""));
}

/** `a`, `a/b` and `a/b/c`, for `a/b/c`. */
export const lineage = (file: string): string[] =>
  file.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));

export const parentsOf = (file: string): string[] => lineage(file).slice(0, -1);

export function lstat(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    // A file stands where a folder of the path was, or the folder cannot be read.
    return undefined;
  }
}

/** Whether each folder on the way to a path is there, and is no link. */
export const hasRealParents = (root: string, name: string): boolean =>
  parentsOf(name).every((parent) => lstat(path.join(root, parent))?.isDirectory());

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // It cannot be read, or an agent has just removed it.
    return [];
  }
}

/**
 * The files that count as the project's: all but the ignored ones, those of nested repositories included.
 * A `wanted` path is listed even if it is ignored. No link is followed.
 */
export async function listFiles(root: string, wanted: readonly string[], env: Env): Promise<Listing> {
  const rules = await ignoredIn(root, env);
  const byRule = new Set(rules);
  const files: string[] = [];
  const skipped = new Set<string>();
  const visit = async (folder: string): Promise<void> => {
    const entries = entriesOf(path.join(root, folder));
    const isNestedRepository = folder !== "" && entries.some(({ name }) => name === ".git");
    const nestedRules = isNestedRepository ? await ignoredIn(path.join(root, folder), env) : [];
    for (const name of nestedRules ?? []) byRule.add(folder + name);
    for (const entry of entries) {
      const name = folder + entry.name;
      if (byRule.has(name) || STATE.test(name) || (!rules && GENERATED.test(name))) skipped.add(name);
      else if (entry.isDirectory()) await visit(`${name}/`);
      else if (entry.isFile() || entry.isSymbolicLink()) files.push(name);
    }
  };
  await visit("");
  for (const name of wanted.filter((name) => lineage(name).some((part) => skipped.has(part)))) {
    if (!hasRealParents(root, name)) continue;
    const stat = lstat(path.join(root, name));
    if (stat?.isDirectory()) await visit(`${name}/`);
    else if (stat) files.push(name);
    skipped.delete(name);
  }
  return { files: [...new Set(files)], ignored: [...skipped].filter((name) => !STATE.test(name)) };
}
