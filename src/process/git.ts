import { MootError } from "../error.ts";
import type { Env } from "./find.ts";
import { type Ran, runProcess } from "./run.ts";

export interface GitCall {
  cwd: string;
  /** The whole environment. */
  env: Env;
  stdin?: string;
  signal?: AbortSignal;
  maxOutputBytes?: number;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs git without a pager, a hook, a file monitor or a refresh of the index. However it ends, that is the result. */
export function tryGit(args: readonly string[], call: GitCall): Promise<Ran> {
  const quiet = ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
  return runProcess({ maxOutputBytes: MAX_OUTPUT_BYTES, ...call, command: "git", args: [...quiet, ...args] });
}

/** What git printed. Anything but success throws, with git's own reason. */
export async function git(args: readonly string[], call: GitCall): Promise<string> {
  const { end, exitCode, stdout, stderr } = await tryGit(args, call);
  if (exitCode === 0) return stdout;
  if (end === "not-found") throw new MootError("not-found", "git was not found. Install it, or put it on PATH.");
  const reason = end === "overflow" ? "its output is too large" : stderr.trim() || end;
  throw new MootError("system", `git ${args[0]} failed: ${reason}`);
}
