import { MootError } from "../error.ts";
import type { Env } from "./find.ts";
import { type ProcessResult, runProcess } from "./run.ts";

export interface GitCall {
  cwd: string;
  /** The whole environment. */
  env: Env;
  stdin?: string;
  signal?: AbortSignal;
  maxOutputBytes?: number;
  onStdout?(chunk: Buffer): void;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs git without a pager, a hook, a file monitor or a refresh of the index. A failure is returned, not thrown. */
export function tryGit(args: readonly string[], call: GitCall): Promise<ProcessResult> {
  const quiet = ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
  return runProcess({ maxOutputBytes: MAX_OUTPUT_BYTES, ...call, command: "git", args: [...quiet, ...args] });
}

/** Why a git command did not succeed, in git's own words. */
export function gitFailure(args: readonly string[], { end, stderr }: ProcessResult): MootError {
  if (end === "not-found") return new MootError("not-found", "git was not found. Install it, or put it on PATH.");
  const command = args.find((arg, i) => arg !== "-c" && args[i - 1] !== "-c");
  const reason = end === "overflow" ? "its output is too large" : stderr.trim() || end;
  return new MootError("system", `git ${command} failed: ${reason}`);
}

/** What git printed. Anything but success throws. */
export async function gitBytes(args: readonly string[], call: GitCall): Promise<Buffer> {
  const result = await tryGit(args, call);
  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdoutBytes;
}

export const git = async (args: readonly string[], call: GitCall): Promise<string> =>
  (await gitBytes(args, call)).toString();

/** The same, for a short answer such as an object's id. */
export const gitLine = async (args: readonly string[], call: GitCall): Promise<string> =>
  (await git(args, call)).trim();

/** A short answer, or nothing if git fails. */
export async function tryGitLine(args: readonly string[], call: GitCall): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(args, call);
  return exitCode === 0 ? stdout.trim() : undefined;
}

export const gitSucceeds = async (args: readonly string[], call: GitCall): Promise<boolean> =>
  (await tryGit(args, call)).exitCode === 0;
