import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import type { Attempt } from "../plan/state.ts";
import { dollars } from "../text/words.ts";
import { callWithin } from "./deadline.ts";
import type { Dispatch } from "./dispatch.ts";
import { attemptFor, costOfOutcome, mostCost } from "./exchange.ts";
import { countReply, faultIn, LONGEST_WAIT_MS, mayBeBilled, runStopper, triesAgain, waitAfter } from "./faults.ts";
import type { Lane } from "./lane.ts";
import type { Pay } from "./purse.ts";

async function reserve({ purse, pause, paused }: Dispatch, lane: Lane, call: Call): Promise<Pay | undefined> {
  if (paused.aborted) return undefined;
  if (!purse) return () => {};
  const most = mostCost(lane, call);
  const pay = await purse.reserve(most);
  if (!pay) {
    const { capUsd, spentUsd } = purse;
    pause(
      `The cost cap of ${dollars(capUsd)} could be passed: up to ${dollars(spentUsd)} is spent, and the next call may cost ${dollars(purse.needed(most))}. Resume with a higher --max-cost.`,
    );
  }
  if (!paused.aborted) return pay;
  return void pay?.(0);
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
    const fault = faultIn(outcome);
    const billed = mayBeBilled(outcome);
    pay(billed ? costOfOutcome(lane, outcome) : 0);
    if (!fault) {
      countReply(lane);
      leave();
      return attempt;
    }
    if (fault.kind === "throttled" && lane.replies > seen) [tries, seen] = [1, lane.replies];
    const waitMs = waitAfter(fault, tries);
    const final = !signal?.aborted && (!triesAgain(fault, tries) || waitMs > LONGEST_WAIT_MS);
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
