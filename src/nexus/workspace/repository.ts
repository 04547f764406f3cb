import path from "node:path";
import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { tryGit, tryGitLine } from "../../process/git.ts";
import { ignoredIn, withoutGitState } from "./listing.ts";

/** The user's repository, which is only ever read. */
export interface Repository {
  root: string;
  /** The project's place in it: empty, or with a closing "/". */
  prefix: string;
  excludeFile: string;
}

/** Null outside a repository, and before its first commit. */
export async function currentCommit(dir: string, env: Env): Promise<string | null> {
  return (await tryGitLine(["rev-parse", "--verify", "HEAD"], { cwd: dir, env: withoutGitState(env) })) ?? null;
}

export async function findRepository(dir: string, env: Env): Promise<Repository> {
  const args = ["rev-parse", "--show-toplevel", "--show-prefix", "--git-path", "info/exclude"];
  const { end, exitCode, stdout, stderr } = await tryGit(args, { cwd: dir, env: withoutGitState(env) });
  const [root = "", prefix = "", excludeFile = ""] = stdout.split("\n");
  const isUsable = exitCode === 0 && (await ignoredIn(dir, env)) !== undefined;
  if (isUsable) return { root, prefix, excludeFile: path.resolve(dir, excludeFile) };
  const advice = 'or go through the tasks by hand with "moot nexus start".';
  const refusal = (cause: string): MootError =>
    new MootError("refused", `Unattended tasks work in git worktrees, but ${cause}, ${advice}`);
  if (end === "not-found") throw refusal("git was not found. Install it");
  const isOutside = exitCode === 0 || /not a git repository/i.test(stderr);
  if (isOutside) throw refusal(`${dir} is not a git repository. Run "git init" there`);
  throw refusal(`git cannot read ${dir}: ${stderr.trim()}\nFix that`);
}
