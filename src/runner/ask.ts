import type { Call } from "../engine/call.ts";
import type { CallEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { dollars } from "../text/words.ts";
import { callEvent, mostCost } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { Pay } from "./cost-cap.ts";
import { PAY_FREELY } from "./cost-cap.ts";
import { callWithin } from "./deadline.ts";
import { faultIn, mayBeBilled, takeStep } from "./next-step.ts";
import type { RunSession } from "./session.ts";
import { wait } from "./session.ts";

async function reserve(
  { costCap, pause, paused }: RunSession,
  client: ModelClient,
  call: Call,
): Promise<Pay | undefined> {
  if (paused.aborted) return undefined;
  if (!costCap) return PAY_FREELY;
  const mostUsd = mostCost(client, call);
  const pay = await costCap.reserve(mostUsd);
  if (!pay) {
    const cause = `up to ${dollars(costCap.spentUsd)} is spent, and the next call may cost ${dollars(costCap.needed(mostUsd))}`;
    const message = `The cost cap of ${dollars(costCap.capUsd)} could be passed: ${cause}. Resume with a higher --max-cost.`;
    pause({ code: "cost-cap", message });
  }
  if (!paused.aborted) return pay;
  pay?.(0);
  return undefined;
}

/**
 * Makes one call for a job, within the limiter and the cost cap, and again after a passing fault. The caller journals
 * the event. There is none if the run was paused first, and the job then stays owed.
 */
export async function ask(
  session: RunSession,
  job: Job,
  call: Call,
  beforeRetry?: () => Promise<void>,
): Promise<CallEvent | undefined> {
  const { run, paused, signal } = session;
  const client = session.clientOf(job);
  let repliesSeen = client.replies;
  for (let tries = 1; ; tries++) {
    const leave = await client.limiter.enter();
    const pay = await reserve(session, client, call);
    if (!pay) {
      leave("failed");
      return undefined;
    }
    const began = performance.now();
    const outcome = await callWithin(client.backend, call, signal);
    const event = callEvent(run, job, client, outcome);
    event.durationMs = Math.round(performance.now() - began);
    pay(mayBeBilled(outcome) ? event.costUsd : 0);
    const fault = faultIn(outcome);
    // A refusal counts as a try only while no other call gets through.
    if (fault?.kind === "throttled" && client.replies > repliesSeen) {
      tries = 1;
      repliesSeen = client.replies;
    }
    const step = fault && signal?.aborted ? undefined : takeStep(session, job, outcome, tries);
    const waitMs = step?.action === "retry" ? step.waitMs : 0;
    leave(fault?.kind, waitMs);
    if (step?.action === "record") return event;
    if (mayBeBilled(outcome)) run.append({ ...event, costOnly: true });
    await wait(waitMs, paused);
    if (paused.aborted) return undefined;
    await beforeRetry?.();
  }
}
