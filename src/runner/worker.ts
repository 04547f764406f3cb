import { setMaxListeners } from "node:events";
import type { Backend } from "../backends/contract.ts";
import type { Worker } from "../backends/queue/worker.ts";
import type { Call, Outcome } from "../engine/call.ts";
import { callWithin } from "./deadline.ts";
import { backoffMs, faultIn } from "./next-step.ts";
import { wait } from "./session.ts";

/** A worker holds only the jobs that it works on, so that the others get the rest. */
const CONCURRENCY = 4;

interface WorkerSettings {
  concurrency?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutcome(call: Call, outcome: Outcome): void;
}

/** Answers a queue's jobs on one backend. A fatal fault stops it, and is then its signal's reason. */
export function createWorker(backend: Backend, { concurrency, timeoutMs, signal, onOutcome }: WorkerSettings): Worker {
  const broken = new AbortController();
  const signals = signal ? [broken.signal, signal] : [broken.signal];
  const stopped = AbortSignal.any(signals);
  setMaxListeners(0, stopped, ...signals);
  let faultsInARow = 0;

  /** One call for each job. Whether it is made again is the run's decision. */
  async function answer(call: Call): Promise<Outcome | undefined> {
    if (stopped.aborted) return undefined;
    const outcome = await callWithin(backend, { ...call, timeoutMs: timeoutMs ?? call.timeoutMs }, signal);
    const fault = faultIn(outcome);
    faultsInARow = fault ? faultsInARow + 1 : 0;
    if (fault?.kind === "fatal") broken.abort(fault);
    if (fault) {
      // The wait keeps a worker whose backend is down from draining the queue.
      await wait(backoffMs(fault, faultsInARow), stopped);
      if (stopped.aborted) return undefined;
    }
    onOutcome(call, outcome);
    return { ...outcome, model: outcome.model ?? backend.model };
  }

  const usual = typeof backend.concurrency === "number" ? backend.concurrency : CONCURRENCY;
  const { model = backend.name, pictures } = backend;
  return { model, pictures, concurrency: concurrency ?? usual, answer, signal: stopped };
}
