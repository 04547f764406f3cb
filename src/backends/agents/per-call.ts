import { tmpdir } from "node:os";
import type { Call, Outcome } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import { type ProcessResult, type RunningProcess, runProcess, startProcess } from "../../process/run.ts";
import type { CliSession, Driver, InstalledCli } from "./cli.ts";
import { type Advice, processFault } from "./faults.ts";

/** How one process answers one call. */
interface CallProcess {
  advice: Advice;
  env: Env;
  args(call: Call): string[];
  stdin(call: Call): string;
  /** Nothing where the program ended without a result. */
  read(result: ProcessResult, call: Call): Outcome | undefined;
  /** True if it waits quietly for its input, so that it can be started ahead. */
  canStartEarly?: boolean;
  /** True if `args` or `stdin` passes on the pictures. */
  pictures?: boolean;
}

const MAX_SPARES = 10;
const SPARE_DELAY_MS = 800;
const PROBE_TIMEOUT_MS = 15_000;

/** Runs a short command of a CLI, away from the project and its settings. */
export const runCli = (cli: InstalledCli, args: string[], env = cli.env): Promise<ProcessResult> =>
  runProcess({ command: cli.program, args, cwd: tmpdir(), env, signal: cli.signal, timeoutMs: PROBE_TIMEOUT_MS });

/** A process for a call that is expected. It starts after a pause, so as not to slow the calls that are starting now. */
interface Spare {
  key: string;
  timer: NodeJS.Timeout;
  child?: RunningProcess;
}

export function processPerCall(session: CliSession, spec: CallProcess): Driver {
  const running = new Set<RunningProcess>();
  const spares = new Set<Spare>();

  function launchOf(call: Call): { key: string; start(): RunningProcess } {
    const cwd = call.workspace?.dir ?? session.emptyDir;
    const args = spec.args(call);
    const start = (): RunningProcess => {
      const child = startProcess({ command: session.program, args, cwd, env: { ...spec.env, PWD: cwd } });
      running.add(child);
      void child.done.then(() => running.delete(child));
      return child;
    };
    return { key: JSON.stringify([cwd, args]), start };
  }

  /** A spare that has not started yet is left for the call that it was meant for. */
  function takeSpare(key: string): RunningProcess | undefined {
    const spare = [...spares].find((waiting) => waiting.key === key && waiting.child);
    if (!spare?.child) return undefined;
    spares.delete(spare);
    return running.has(spare.child) ? spare.child : undefined;
  }

  return {
    pictures: spec.pictures,
    async call(call, signal) {
      const { key, start } = launchOf(call);
      const stdin = spec.stdin(call);
      const child = takeSpare(key) ?? start();
      const result = await child.finish({ stdin, timeoutMs: call.timeoutMs, signal });
      const outcome = result.end === "exited" ? spec.read(result, call) : undefined;
      return outcome ?? { fault: processFault(spec.advice, result, spec.env) };
    },
    expect(call) {
      if (!spec.canStartEarly || spares.size >= MAX_SPARES) return;
      const { key, start } = launchOf(call);
      const timer = setTimeout(() => {
        spare.child = start();
      }, SPARE_DELAY_MS);
      const spare: Spare = { key, timer };
      spares.add(spare);
    },
    async close() {
      for (const { timer } of spares) clearTimeout(timer);
      await Promise.all([...running].map((child) => child.stop()));
    },
  };
}
