import { tmpdir } from "node:os";
import type { Call, Outcome } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import { type ProcessResult, type RunningProcess, runProcess, startProcess } from "../../process/run.ts";
import type { CliSession, Driver, InstalledCli } from "./cli.ts";
import { type Advice, processFault } from "./faults.ts";

/** How one process answers one call. */
export interface CallProcess {
  advice: Advice;
  env: Env;
  args(call: Call): string[];
  stdin(call: Call): string;
  /** Nothing where the program ended without a result. */
  read(ran: ProcessResult): Outcome | undefined;
  /** True if it waits quietly for its input, so that it can be started ahead. */
  canStartEarly?: boolean;
}

const MAX_SPARES = 10;
const SPARE_DELAY_MS = 800;
const PROBE_TIMEOUT_MS = 15_000;

/** Puts a short question to a CLI, away from the project and its settings. */
export const runCli = (
  { program, env, signal }: InstalledCli,
  args: string[],
  overrides: Env = env,
): Promise<ProcessResult> =>
  runProcess({ command: program, args, cwd: tmpdir(), env: overrides, signal, timeoutMs: PROBE_TIMEOUT_MS });

/** A process for a call that is expected. It starts after a pause, so as not to slow the calls that are starting now. */
interface Spare {
  key: string;
  timer: NodeJS.Timeout;
  child?: RunningProcess;
}

export function processPerCall(session: CliSession, recipe: CallProcess): Driver {
  const running = new Set<RunningProcess>();
  const spares = new Set<Spare>();

  function launchOf(call: Call): { key: string; start(): RunningProcess } {
    const cwd = call.workspace?.dir ?? session.emptyDir;
    const args = recipe.args(call);
    const start = (): RunningProcess => {
      const child = startProcess({ command: session.program, args, cwd, env: { ...recipe.env, PWD: cwd } });
      running.add(child);
      void child.done.then(() => running.delete(child));
      return child;
    };
    return { key: JSON.stringify([cwd, args]), start };
  }

  /** One that has not started yet is left for the call that it was meant for. */
  function takeSpare(key: string): RunningProcess | undefined {
    const spare = [...spares].find((waiting) => waiting.key === key && waiting.child);
    if (!spare) return undefined;
    spares.delete(spare);
    return spare.child && running.has(spare.child) ? spare.child : undefined;
  }

  return {
    async call(call, signal) {
      const { key, start } = launchOf(call);
      const feed = { stdin: recipe.stdin(call), timeoutMs: call.timeoutMs, signal };
      const ran = await (takeSpare(key) ?? start()).finish(feed);
      return (ran.end === "exited" && recipe.read(ran)) || { fault: processFault(recipe.advice, ran, recipe.env) };
    },
    expect(call) {
      if (!recipe.canStartEarly || spares.size >= MAX_SPARES) return;
      const { key, start } = launchOf(call);
      const spare: Spare = { key, timer: setTimeout(() => Object.assign(spare, { child: start() }), SPARE_DELAY_MS) };
      spares.add(spare);
    },
    async close() {
      for (const { timer } of spares) clearTimeout(timer);
      await Promise.all([...running].map((child) => child.stop()));
    },
  };
}
