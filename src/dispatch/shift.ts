import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Backend } from "../backends/contract.ts";
import type { Shift } from "../backends/queue/worker.ts";
import type { Call, Outcome } from "../plan/call.ts";
import { callWithin } from "./deadline.ts";
import { faultIn, LONGEST_WAIT_MS, waitAfter, worthRetry } from "./faults.ts";

const TRIES = 4;
/** A worker holds only the jobs that it works on, so that the others get the rest. */
const CONCURRENCY = 4;

export interface ShiftSettings {
  concurrency?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutcome(call: Call, outcome: Outcome): void;
}

/** A worker's spell on one backend. A fatal fault ends it, with the fault as its signal's reason. */
export function startShift(backend: Backend, { concurrency, timeoutMs, signal, onOutcome }: ShiftSettings): Shift {
  const broken = new AbortController();
  const ended = AbortSignal.any([broken.signal, ...(signal ? [signal] : [])]);
  setMaxListeners(0, ended, ...(signal ? [signal] : []));
  let faultsInARow = 0;

  async function answer(call: Call): Promise<Outcome | undefined> {
    for (let tries = 1; !ended.aborted; tries++) {
      const outcome = await callWithin(backend, { ...call, timeoutMs: timeoutMs ?? call.timeoutMs }, signal);
      const fault = faultIn(outcome);
      faultsInARow = fault ? faultsInARow + 1 : 0;
      if (fault?.kind === "fatal") broken.abort(fault);
      // The wait comes before giving up too, so that a worker whose backend is down does not drain the queue.
      if (fault)
        await sleep(Math.min(LONGEST_WAIT_MS, waitAfter(fault, faultsInARow)), undefined, { signal: ended }).catch(
          () => {},
        );
      if (fault && (ended.aborted || (worthRetry(fault) && tries < TRIES))) continue;
      onOutcome(call, outcome);
      return { ...outcome, model: outcome.model ?? backend.model };
    }
    return undefined;
  }

  const own = typeof backend.concurrency === "number" ? backend.concurrency : CONCURRENCY;
  return { concurrency: concurrency ?? own, answer, signal: ended };
}
