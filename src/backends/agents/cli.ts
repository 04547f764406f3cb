import type { Call, Outcome } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import type { Backend, BackendEnv, Readiness, Target } from "../contract.ts";

/** A program that was found, and the machine that it is on. */
export interface InstalledCli extends BackendEnv {
  program: string;
  target: Target;
  /** Absent where the program does not say. */
  version?: string;
}

/** What one opened backend has to work with. All of it is removed when the backend closes. */
export interface CliSession extends InstalledCli {
  billing: Backend["billing"];
  /** The working folder of opinion calls. There is one for all, since its path is part of what providers cache. */
  emptyDir: string;
  /** Writes a private file, named after its content, and gives its path. */
  writeFile(content: string): string;
  makeFolder(parent?: string): string;
}

export interface Driver {
  call(call: Call, signal: AbortSignal): Promise<Outcome>;
  expect?(call: Call): void;
  close(): Promise<void>;
}

/** One agent CLI. */
export interface AgentCli {
  /** The command that installs it. */
  install?: string;
  provider?: string;
  /** True only if every reply has its cost. */
  reportsCost?: boolean;
  /** What is stored, not whether the provider still accepts it. It comes before the first call, so it must be quick. */
  login(installed: InstalledCli): Promise<Readiness>;
  /** True if `login` goes by settings and the model, and so does not show that the program starts. */
  loginFromSettings?: boolean;
  /** The oldest release that works of each major version, in order, and the command that updates the program. */
  versions?: { oldest: string[]; update: string };
  start(session: CliSession): Promise<Driver>;
}

export type Access = "none" | "read" | "write";

/** Where projects keep their keys. An agent with file tools is not let in. */
export const KEY_FILES = [".env", ".env.local", ".env.*.local", ".env.production"];

export const accessOf = (call: Call): Access => call.workspace?.access ?? "none";

/** An empty system prompt would bring back the CLI's own, which is long and about coding. */
export const systemPrompt = (call: Call): string =>
  call.brief.shared.trim() ? call.brief.shared : "Do what the message asks.";

export const withoutVariables = (env: Env, names: RegExp): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));

export const pick = <T extends object>(settings: T, keys: readonly string[]): Partial<T> =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key))) as Partial<T>;

/** The JSON objects in a program's output, one to a line. Other lines are noise. */
export function jsonLines<T>(text: string): T[] {
  return text.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? [JSON.parse(line) as T] : [];
    } catch {
      return [];
    }
  });
}
