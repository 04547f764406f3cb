import path from "node:path";
import type { Env } from "../../process/find.ts";
import { tryGit } from "../../process/git.ts";
import { contentId } from "./fingerprint.ts";
import { lstat, parentsOf, withoutGitState } from "./listing.ts";

/** By path, the id of each file below a folder in the last commit. Empty where there is no commit. */
async function committedIds(cwd: string, env: Env): Promise<Map<string, string>> {
  const { stdout } = await tryGit(["ls-tree", "-r", "-z", "HEAD"], { cwd, env });
  return new Map([...stdout.matchAll(/ blob (\w+)\t([^\0]+)\0/g)].map(([, id = "", name = ""]) => [name, id]));
}

/** The ids that files would get in a commit, after git's conversions, such as of line endings. */
async function convertedIds(cwd: string, names: readonly string[], env: Env): Promise<Map<string, string>> {
  if (names.length === 0) return new Map();
  // Git reads a quoted line as a C string, so a name may hold a line break.
  const stdin = names.map((name) => `${JSON.stringify(path.join(cwd, name))}\n`).join("");
  const ids = (await tryGit(["hash-object", "--stdin-paths"], { cwd, env, stdin })).stdout.split("\n");
  return new Map(names.map((name, i) => [name, ids[i] ?? ""]));
}

/** `git status` would miss ignored files, and those that the index is told to skip. */
async function differingFromCommit(cwd: string, names: readonly string[], env: Env): Promise<string[]> {
  const committed = await committedIds(cwd, env);
  const differing = names.filter((name) => contentId(path.join(cwd, name)) !== committed.get(name));
  const edited = differing.filter((name) => committed.has(name) && lstat(path.join(cwd, name))?.isFile());
  const converted = await convertedIds(cwd, edited, env);
  return differing.filter((name) => !converted.has(name) || converted.get(name) !== committed.get(name));
}

/** The nested repository that holds a file, with a closing "/". Empty if there is none. */
function nestedRepository(dir: string, name: string): string {
  const nested = parentsOf(name).findLast((folder) => lstat(path.join(dir, folder, ".git")));
  return nested ? `${nested}/` : "";
}

/** Those of a project's files that its last commit could not restore. */
export async function uncommittedAmong(dir: string, names: readonly string[], env: Env): Promise<string[]> {
  const found: string[] = [];
  const folders = names.map((name) => nestedRepository(dir, name));
  for (const folder of new Set(folders)) {
    const inside = names.filter((_, i) => folders[i] === folder).map((name) => name.slice(folder.length));
    const differing = await differingFromCommit(path.join(dir, folder), inside, withoutGitState(env));
    for (const name of differing) found.push(folder + name);
  }
  return found;
}
