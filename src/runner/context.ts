import fs from "node:fs";
import { homedir } from "node:os";
import type { Backend, BackendEnv } from "../backends/contract.ts";
import { MootError } from "../error.ts";
import type { Project } from "../store/project.ts";

/** What an operation reports while it works. Every event has a `text` that is fit to print. */
export type Progress =
  | { type: "note"; text: string }
  /** The run's first call is about to be made. */
  | { type: "start"; text: string; run: string }
  | { type: "download"; text: string; done: number; total: number }
  /** A job or a task was settled. */
  | { type: "job"; text: string; run: string; job: string; ok: boolean; done: number; total: number };

/** Where an operation works, and for whom. The CLI, the library and the MCP server each fill it in their own way. */
export interface Context extends Project {
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
  onProgress?(event: Progress): void;
  /** Puts a yes-or-no question to a person. Absent where there is nobody to ask. */
  confirm?(question: string): Promise<boolean>;
  /** The caller's own backend. It answers every job. */
  backend?: Backend;
  /** For `run`: keep the run in memory, and write nothing. It cannot be resumed or read later. */
  memory?: boolean;
  /** A result is to list every answer, as the library's do. */
  wantsAnswers?: boolean;
  /** The backends and models that a program itself named for its cards. They need no further consent. */
  chosen?: { backends: string[]; models: string[] };
  /** True where a model makes the request, so that it may lower the cost cap and never raise it. */
  byModel?: boolean;
}

/** What every operation returns, along with its own fields. */
export interface Result {
  status: string;
  run?: string;
  /** The sensible next command. */
  next?: string;
}

/** `yes` is the person's consent, given beforehand. */
export function backendEnv(context: Context, yes = false): BackendEnv {
  const { env, home, dir, signal, onProgress } = context;
  const notify: BackendEnv["notify"] = (text, progress) =>
    onProgress?.(progress ? { type: "download", text, ...progress } : { type: "note", text });
  async function consent(question: string): Promise<void> {
    if (yes || (await context.confirm?.(question))) return;
    throw new MootError("needs-approval", `${question} If the user agrees, run the command again with --yes.`);
  }
  return { env, home, dir, signal, notify, consent };
}

/** The context of this process, for a project folder. */
export function openContext(dir = "."): Context {
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new MootError("not-found", `The project folder ${dir} does not exist. Create it, or name another.`);
  }
  return { dir: fs.realpathSync.native(dir), home: homedir(), env: process.env };
}
