import type { Call } from "../engine/call.ts";
import type { CallEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { pictureTokens } from "../engine/picture-tokens.ts";
import { dollars } from "../text/words.ts";
import { callEvent, mostCost } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import { PAY_FREELY, type Pay } from "./cost-cap.ts";
import { callWithin } from "./deadline.ts";
import { faultIn, mayBeBilled, takeStep } from "./next-step.ts";
import { type RunSession, wait } from "./session.ts";

const BYTES_PER_TOKEN = 3.5;
/** The shortest prompt that most providers cache. */
const USUAL_CACHE_MIN_TOKENS = 1024;
/** Among the first calls, the key that no shared part has. */
const FIRST_OF_ALL = "";

async function reserve(session: RunSession, client: ModelClient, call: Call): Promise<Pay | undefined> {
  const { costCap, pause, paused } = session;
  if (paused.aborted) return undefined;
  if (!costCap) return PAY_FREELY;
  const mostUsd = mostCost(client, call);
  const pay = await costCap.reserve(mostUsd);
  if (!pay) {
    const cause = `up to ${dollars(costCap.spentUsd)} is spent, and the next call may cost ${dollars(costCap.needed(mostUsd))}`;
    const message = `The cost cap of ${dollars(costCap.capUsd)} could be passed: ${cause}. Resume with a higher cap (--max-cost).`;
    pause({ code: "cost-cap", message });
  }
  if (!paused.aborted) return pay;
  pay?.(0);
  return undefined;
}

/**
 * Makes one call for a job, within the limiter and the cost cap, and again after a transient fault. The caller journals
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

/**
 * Asks, letting one call go ahead alone where the others gain by it: the first with a long shared part, which fills
 * the provider's cache, and under a cost cap the first of all, which shows what a call really costs.
 */
export async function askWithWarmCache(session: RunSession, job: Job, call: Call): Promise<CallEvent | undefined> {
  const { backend, firstCalls } = session.clientOf(job);
  const { shared, pictures = [] } = call.brief;
  const tokens = Buffer.byteLength(shared) / BYTES_PER_TOKEN + pictureTokens(pictures, backend.model)[0];
  const isLong = tokens >= (backend.cacheMinTokens ?? USUAL_CACHE_MIN_TOKENS);
  const keys = isLong ? [shared + pictures.map(({ file }) => file).join()] : [];
  if (session.costCap) keys.unshift(FIRST_OF_ALL);
  const ahead = keys.flatMap((key) => firstCalls.get(key) ?? []);
  const asked = Promise.allSettled(ahead).then(() => ask(session, job, call));
  for (const key of keys) if (!firstCalls.has(key)) firstCalls.set(key, asked);
  return asked;
}
