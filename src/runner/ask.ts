import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import type { Attempt } from "../engine/state.ts";
import { dollars } from "../text/words.ts";
import { attemptFor, costOfOutcome, mostCost } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { Pay } from "./cost-cap.ts";
import { callWithin } from "./deadline.ts";
import { countReply, faultIn, LONGEST_WAIT_MS, mayBeBilled, runStopper, triesAgain, waitAfter } from "./next-step.ts";
import type { RunSession } from "./session.ts";

async function reserve(
  { costCap, pause, paused }: RunSession,
  client: ModelClient,
  call: Call,
): Promise<Pay | undefined> {
  if (paused.aborted) return undefined;
  if (!costCap) return () => {};
  const most = mostCost(client, call);
  const pay = await costCap.reserve(most);
  if (!pay) {
    const { capUsd, spentUsd } = costCap;
    pause(
      `The cost cap of ${dollars(capUsd)} could be passed: up to ${dollars(spentUsd)} is spent, and the next call may cost ${dollars(costCap.needed(most))}. Resume with a higher --max-cost.`,
    );
  }
  if (!paused.aborted) return pay;
  return void pay?.(0);
}

/**
 * Makes one call for a job, through the window and the costCap, retrying passing faults. The attempt is returned
 * for the caller to journal. Nothing is returned if the run was paused first, and the job then stays owed.
 */
export async function ask(
  session: RunSession,
  job: Job,
  call: Call,
  beforeRetry?: () => Promise<void>,
): Promise<Attempt | undefined> {
  const { run, paused, signal } = session;
  const client = session.clientOf(job);
  for (let tries = 1, seen = client.replies; ; tries++) {
    const leave = await client.limiter.enter();
    const pay = await reserve(session, client, call);
    if (!pay) return void leave("failed");
    const began = performance.now();
    const outcome = await callWithin(client.backend, call, signal);
    const attempt = attemptFor(run, job, client, outcome, { durationMs: Math.round(performance.now() - began) });
    const fault = faultIn(outcome);
    const billed = mayBeBilled(outcome);
    pay(billed ? costOfOutcome(client, outcome) : 0);
    if (!fault) {
      countReply(client);
      leave();
      return attempt;
    }
    if (fault.kind === "throttled" && client.replies > seen) [tries, seen] = [1, client.replies];
    const waitMs = waitAfter(fault, tries);
    const final = !signal?.aborted && (!triesAgain(fault, tries) || waitMs > LONGEST_WAIT_MS);
    const dispensable = run.procedure.isOptional?.(job);
    const stopper = final && !dispensable && runStopper(client, fault);
    if (stopper) session.pause(stopper);
    leave(fault.kind, waitMs);
    if (final && (dispensable || !["fatal", "throttled"].includes(fault.kind))) return attempt;
    if (billed) run.append({ ...attempt, retried: true });
    await sleep(waitMs, undefined, { signal: paused }).catch(() => {});
    if (paused.aborted) return undefined;
    await beforeRetry?.();
  }
}
