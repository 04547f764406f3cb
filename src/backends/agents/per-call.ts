import { tmpdir } from "node:os";
import type { Call, Outcome } from "../../plan/call.ts";
import type { Env } from "../../process/find.ts";
import { type Ran, runProcess, type Started, startProcess } from "../../process/run.ts";
import { type Advice, processFault } from "./faults.ts";
import type { Driver, Installed, Session } from "./harness.ts";

/** How one process answers one call. */
export interface Recipe {
  advice: Advice;
  env: Env;
  args(call: Call): string[];
  stdin(call: Call): string;
  /** Nothing where the program ended without a result. */
  read(ran: Ran): Outcome | undefined;
  /** True if it waits quietly for its input, so that it can be started ahead. */
  patient?: boolean;
}

const MAX_SPARES = 8;
const PROBE_TIMEOUT_MS = 15_000;

/** Puts a short question to a CLI, away from the project and its settings. */
export const ask = ({ program, env, signal }: Installed, args: string[], overrides: Env = env): Promise<Ran> =>
  runProcess({ command: program, args, cwd: tmpdir(), env: overrides, signal, timeoutMs: PROBE_TIMEOUT_MS });

export function processPerCall(session: Session, recipe: Recipe): Driver {
  const running = new Set<Started>();
  let spares: { key: string; child: Started }[] = [];

  function launchOf(call: Call): { key: string; start(): Started } {
    const cwd = call.workspace?.dir ?? session.empty;
    const args = recipe.args(call);
    const start = (): Started => {
      const child = startProcess({ command: session.program, args, cwd, env: { ...recipe.env, PWD: cwd } });
      running.add(child);
      void child.done.then(() => {
        running.delete(child);
        spares = spares.filter((spare) => spare.child !== child);
      });
      return child;
    };
    return { key: JSON.stringify([cwd, args]), start };
  }

  return {
    async call(call, signal) {
      const { key, start } = launchOf(call);
      const spare = spares.find((waiting) => waiting.key === key);
      spares = spares.filter((waiting) => waiting !== spare);
      const ran = await (spare?.child ?? start()).finish({
        stdin: recipe.stdin(call),
        timeoutMs: call.timeoutMs,
        signal,
      });
      return (ran.end === "exited" && recipe.read(ran)) || { fault: processFault(recipe.advice, ran, recipe.env) };
    },
    expect(call) {
      if (!recipe.patient || spares.length >= MAX_SPARES) return;
      const { key, start } = launchOf(call);
      spares.push({ key, child: start() });
    },
    close: async () => void (await Promise.all([...running].map((child) => child.stop()))),
  };
}
