import { setTimeout as sleep } from "node:timers/promises";
import type { Backend } from "../backends/contract.ts";
import { messageOf } from "../error.ts";
import type { Call, Fault, Outcome } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import type { Attempt } from "../plan/state.ts";
import { costOf, usageRange } from "../plan/tokens.ts";
import { dollars } from "../text/words.ts";
import type { Dispatch } from "./dispatch.ts";
import { attemptFor, costOfOutcome } from "./exchange.ts";
import type { Lane } from "./lane.ts";
import type { Pay } from "./purse.ts";

/** How often a call is made before a fault of each kind ends it. A refusal counts only while no other call gets through. */
const TRIES: Record<Fault["kind"], number> = { throttled: 8, passing: 4, timeout: 1, failed: 1, fatal: 1 };
const LONGEST_WAIT_MS = 300_000;
/** How long a backend gets to stop its work. */
const GRACE_MS = 1000;
/** Jobs given up in a row before the backend is taken to be down: if it never replied, and if it did. */
const FAILURES = { cold: 8, warm: 200 };

const faulted = (kind: Fault["kind"], message: string): Outcome => ({ fault: { kind, message } });

/** One call, bounded firmly by its time limit, whatever the backend does. */
export async function callWithin(backend: Backend, call: Call, signal?: AbortSignal): Promise<Outcome> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let stop = (): void => {};
  const overdue = new Promise<undefined>((resolve) => {
    stop = () => {
      clearTimeout(timer);
      controller.abort();
      timer = setTimeout(() => resolve(undefined), GRACE_MS);
    };
  });
  timer = setTimeout(stop, call.timeoutMs);
  signal?.addEventListener("abort", stop);
  const work = (async () => backend.call(call, controller.signal))().catch((error) =>
    faulted("failed", messageOf(error)),
  );
  const outcome = await Promise.race([work, overdue]);
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  if (outcome && !(controller.signal.aborted && "fault" in outcome)) return outcome;
  return faulted("timeout", signal?.aborted ? "interrupted" : `timed out after ${call.timeoutMs} ms`);
}

export const mostCost = ({ price }: Lane, call: Call): number => (price ? costOf(usageRange(call)[1], price) : 0);

async function reserve({ purse, pause, paused }: Dispatch, lane: Lane, call: Call): Promise<Pay | undefined> {
  if (paused.aborted) return undefined;
  if (!purse) return () => {};
  const most = mostCost(lane, call);
  const pay = await purse.reserve(most);
  if (!pay) {
    const { capUsd, spentUsd } = purse;
    pause(
      `The cost cap of ${dollars(capUsd)} could be passed: up to ${dollars(spentUsd)} is spent, and the next call may cost ${dollars(most)}. Resume with a higher --max-cost.`,
    );
  }
  if (!paused.aborted) return pay;
  return void pay?.(0);
}

/** Exponential, with jitter so that refused calls do not come back together. */
export const waitAfter = ({ retryAfterMs }: Fault, tries: number): number =>
  retryAfterMs === undefined
    ? Math.min(30_000, 250 * 2 ** tries) * (0.5 + Math.random() / 2)
    : retryAfterMs + 5 + Math.random() * Math.min(250, retryAfterMs / 10 + 50);

/** The fault's cause, if it should stop the whole run and not this job alone. */
export function runStopper(lane: Lane, { kind, message }: Fault): string | undefined {
  if (kind === "fatal") return message;
  if (kind === "throttled") return `${lane.backend.name} keeps refusing calls: ${message}`;
  lane.failures += 1;
  const down = lane.failures >= (lane.replies ? FAILURES.warm : FAILURES.cold);
  return down ? `${lane.failures} jobs in a row failed on ${lane.backend.name}: ${message}` : undefined;
}

/**
 * Makes one call for a job, through the window and the purse, retrying passing faults. The attempt is returned
 * for the caller to journal. Nothing is returned if the run was paused first, and the job then stays owed.
 */
export async function ask(
  dispatch: Dispatch,
  job: Job,
  call: Call,
  beforeRetry?: () => Promise<void>,
): Promise<Attempt | undefined> {
  const { run, paused, signal } = dispatch;
  const lane = dispatch.laneOf(job);
  for (let tries = 1, seen = lane.replies; ; tries++) {
    const leave = await lane.window.enter();
    const pay = await reserve(dispatch, lane, call);
    if (!pay) return void leave("failed");
    const began = performance.now();
    const outcome = await callWithin(lane.backend, call, signal);
    const attempt = attemptFor(run, job, lane, outcome, { durationMs: Math.round(performance.now() - began) });
    const fault = "fault" in outcome ? outcome.fault : undefined;
    const billed = !fault || fault.kind === "timeout" || outcome.usage !== undefined;
    pay(billed ? costOfOutcome(lane, outcome) : 0);
    if (!fault) {
      Object.assign(lane, { replies: lane.replies + 1, failures: 0 });
      leave();
      return attempt;
    }
    if (fault.kind === "throttled" && lane.replies > seen) [tries, seen] = [1, lane.replies];
    const waitMs = waitAfter(fault, tries);
    const final = !signal?.aborted && (tries >= TRIES[fault.kind] || waitMs > LONGEST_WAIT_MS);
    const dispensable = run.procedure.dispensable?.(job);
    const stopper = final && !dispensable && runStopper(lane, fault);
    if (stopper) dispatch.pause(stopper);
    leave(fault.kind, waitMs);
    if (final && (dispensable || !["fatal", "throttled"].includes(fault.kind))) return attempt;
    if (billed) run.append({ ...attempt, retried: true });
    await sleep(waitMs, undefined, { signal: paused }).catch(() => {});
    if (paused.aborted) return undefined;
    await beforeRetry?.();
  }
}
