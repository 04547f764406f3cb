import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Backend } from "../backends/contract.ts";
import type { Worker } from "../backends/queue/worker.ts";
import type { Call, Outcome } from "../engine/call.ts";
import { callWithin } from "./deadline.ts";
import { faultIn, LONGEST_WAIT_MS, waitAfter } from "./next-step.ts";

/** A worker holds only the jobs that it works on, so that the others get the rest. */
const CONCURRENCY = 4;

export interface WorkerSettings {
  concurrency?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutcome(call: Call, outcome: Outcome): void;
}

/** A worker's spell on one backend. A fatal fault ends it, with the fault as its signal's reason. */
export function createWorker(backend: Backend, { concurrency, timeoutMs, signal, onOutcome }: WorkerSettings): Worker {
  const broken = new AbortController();
  const ended = AbortSignal.any([broken.signal, ...(signal ? [signal] : [])]);
  setMaxListeners(0, ended, ...(signal ? [signal] : []));
  let faultsInARow = 0;

  /** One call for each job. Whether it is made again is the run's decision. */
  async function answer(call: Call): Promise<Outcome | undefined> {
    if (ended.aborted) return undefined;
    const outcome = await callWithin(backend, { ...call, timeoutMs: timeoutMs ?? call.timeoutMs }, signal);
    const fault = faultIn(outcome);
    faultsInARow = fault ? faultsInARow + 1 : 0;
    if (fault?.kind === "fatal") broken.abort(fault);
    if (fault) {
      // The wait keeps a worker whose backend is down from draining the queue.
      const waitMs = Math.min(LONGEST_WAIT_MS, waitAfter(fault, faultsInARow));
      await sleep(waitMs, undefined, { signal: ended }).catch(() => {});
      if (ended.aborted) return undefined;
    }
    onOutcome(call, outcome);
    return { ...outcome, model: outcome.model ?? backend.model };
  }

  const own = typeof backend.concurrency === "number" ? backend.concurrency : CONCURRENCY;
  const model = backend.model ?? backend.name;
  return { model, concurrency: concurrency ?? own, answer, signal: ended };
}
