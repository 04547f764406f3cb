import type { Brief, Call, Outcome } from "../engine/call.ts";
import { MootError } from "../error.ts";
import type { Env } from "../process/find.ts";

/** Turns one call into one reply. Scheduling, retry, repair, validation and money live outside it. */
export interface Backend {
  name: string;
  /** Absent where the backend's own default applies and is not known beforehand. */
  model?: string;
  /** Where it answers from, unless that is the usual place for its name. */
  address?: string;
  /** `signal` fires on Ctrl-C and after `call.timeoutMs`: stop the work and settle promptly, in any way. */
  call(call: Call, signal: AbortSignal): Promise<Outcome>;
  /** How many calls at once, unless the user says: `ramp` (the default) finds a server's limit; `wave` is for processes. */
  concurrency?: "ramp" | "wave" | number;
  /** The time limit of a call, unless the user says. */
  timeoutMs?: number;
  /** True if it honours `call.workspace`. */
  tools?: boolean;
  /** True if its model is shown `call.brief.pictures`. A run with pictures is refused on any other backend. */
  pictures?: boolean;
  /** `tokens` is paid per token; `plan` draws on a subscription; absent is unknown. */
  billing?: "tokens" | "plan" | "free";
  /** The provider's id in the price list. */
  provider?: string;
  /** True if its replies carry `costUsd`, so that a cost cap needs no price. */
  reportsCost?: boolean;
  /** True if `call.maxOutputTokens` really bounds what a call is billed. */
  bounded?: boolean;
  /** The shortest shared part that the provider caches, in tokens, where that is known. */
  cacheMinTokens?: number;
  /** What its model is shown for a call, where that may differ from the call's brief. It is kept for `moot show`. */
  briefOf?(call: Call): Brief;
  /** A hint that a call that differs from this one only in `brief.own` is coming. A backend may start its process now. */
  expect?(call: Call): void;
  close?(): Promise<void>;
}

/** Which backend to open. `baseUrl`, `apiKeyEnv`, `headers` and `command` come only from flags or the user's own config. */
export interface Target {
  backend: string;
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  headers?: Record<string, string>;
  command?: string[];
}

/** All that a backend may know of the machine and the person. It never reads `process.env` and never prints. */
export interface BackendEnv {
  env: Env;
  home: string;
  /** The project folder, against which a relative model path is read. */
  dir: string;
  signal?: AbortSignal;
  /** Returns once the person has agreed, and otherwise throws a `needs-approval` error. */
  consent(question: string): Promise<void>;
  /** A status line, with `done` and `total` bytes for a progress bar. */
  notify(text: string, progress?: { done: number; total: number }): void;
}

/** What is known of a backend without calling a model. */
export interface Readiness {
  ready: boolean;
  detail: string;
  billing?: Backend["billing"];
  /** The command that would make it ready. */
  fix?: string;
}

/** What each family of backends exports. `open` throws a `backend` error where nothing could run. */
export interface Adapter {
  open(target: Target, backendEnv: BackendEnv): Promise<Backend>;
  probe(target: Target, backendEnv: BackendEnv): Promise<Readiness>;
}

export const backendError = (message: string, options?: ErrorOptions): MootError =>
  new MootError("backend", message, options);

/** A probe reports an error that Moot raised on purpose, and throws any other. */
export function notReady(error: unknown, fix?: string): Readiness {
  if (!(error instanceof MootError)) throw error;
  return { ready: false, detail: error.message, fix };
}
