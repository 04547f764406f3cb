import type { Call } from "../../engine/call.ts";
import type { Backend, BackendEnv, Readiness, Target } from "../contract.ts";

/** A program that was found, and the machine that it is on. */
export interface InstalledCli extends BackendEnv {
  program: string;
  target: Target;
  /** Absent where the program does not say. */
  version?: string;
}

/** The scratch files of one opened backend. All are removed when the backend closes. */
export interface CliSession extends InstalledCli {
  billing: Backend["billing"];
  /** The working folder of calls without a workspace. It is shared, since providers cache its path with the prompt. */
  emptyDir: string;
  /** Writes a private file, named after its content, and gives its path. */
  writeFile(content: string | Uint8Array, extension?: string): string;
  makeFolder(parent?: string): string;
}

export type Driver = Pick<Backend, "call" | "expect" | "pictures"> & { close(): Promise<void> };

/** One agent CLI. */
export interface AgentCli {
  /** Absent where the user names it. */
  program?: string;
  /** The command that installs it. */
  install?: string;
  provider?: string;
  /** True only if every reply has its cost. */
  reportsCost?: boolean;
  /** Reads the stored login without trying it. It runs before the first call, so it must be quick. */
  login(installed: InstalledCli): Promise<Readiness>;
  /** True if `login` goes by settings and the model, and so does not show that the program starts. */
  loginFromSettings?: boolean;
  /** The oldest release that works of each major version, in order, and the command that updates the program. */
  versions?: { oldest: string[]; update: string };
  start(session: CliSession): Promise<Driver>;
}

/** A login that is billed by the token. */
export function paid(through: string): Readiness {
  return { ready: true, billing: "tokens", detail: `paid per token, through ${through}` };
}

export type Access = "none" | "read" | "write";

export const accessOf = (call: Call): Access => call.workspace?.access ?? "none";

/** An empty system prompt would bring back the CLI's own, which is long and about coding. */
export const systemPrompt = (call: Call): string =>
  call.brief.shared.trim() ? call.brief.shared : "Do what the message asks.";
