import type { Fault, Outcome } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import type { ModelClient } from "./client.ts";
import type { RunSession } from "./session.ts";

// The one policy for attempts: it decides for live calls, and for calls in batches and queues.

/** How often a call is made before a fault of each kind ends it. */
export const TRIES: Record<Fault["kind"], number> = { throttled: 8, passing: 4, timeout: 1, failed: 1, fatal: 1 };
const LONGEST_WAIT_MS = 300_000;
/** How many jobs are given up in a row before a backend is taken to be down. */
export const FAILURES_BEFORE_ANY_REPLY = 8;
export const FAILURES_AFTER_A_REPLY = 200;

type NextStep =
  /** The outcome is the job's result. */
  | { action: "record" }
  | { action: "retry"; waitMs: number }
  /** No call can succeed for now. The job stays owed. */
  | { action: "pause" };

export const faultIn = (outcome: Outcome): Fault | undefined => ("fault" in outcome ? outcome.fault : undefined);

/** Exponential, with jitter so that refused calls do not come back together. */
function waitAfter({ retryAfterMs }: Fault, tries: number): number {
  if (retryAfterMs === undefined) return Math.min(30_000, 250 * 2 ** tries) * (0.5 + Math.random() / 2);
  return retryAfterMs + 5 + Math.random() * Math.min(250, retryAfterMs / 10 + 50);
}

export const backoffMs = (fault: Fault, tries: number): number => Math.min(LONGEST_WAIT_MS, waitAfter(fault, tries));

/** A call that timed out may have run to its end at the provider. */
export const mayBeBilled = (outcome: Outcome): boolean =>
  !("fault" in outcome) || outcome.fault.kind === "timeout" || outcome.usage !== undefined;

/** Counts a job that was given up, and pauses the run if so many were that the backend must be down. */
function countFailure(session: RunSession, client: ModelClient, { message }: Fault): void {
  client.failures += 1;
  const most = client.replies ? FAILURES_AFTER_A_REPLY : FAILURES_BEFORE_ANY_REPLY;
  if (client.failures < most) return;
  session.pause({
    code: "backend",
    message: `${client.failures} jobs in a row failed on ${client.backend.name}: ${message}`,
  });
}

/**
 * Decides what follows a call's outcome, when it has been made `tries` times. It keeps count of how the client is doing,
 * and pauses the run if it is down. An optional job never pauses the run.
 */
export function takeStep(session: RunSession, job: Job, outcome: Outcome, tries: number): NextStep {
  const client = session.clientOf(job);
  const fault = faultIn(outcome);
  if (!fault) {
    client.replies += 1;
    client.failures = 0;
    return { action: "record" };
  }
  const waitMs = waitAfter(fault, tries);
  if (tries < TRIES[fault.kind] && waitMs <= LONGEST_WAIT_MS) return { action: "retry", waitMs };
  if (session.run.procedure.isOptional?.(job)) return { action: "record" };
  if (fault.kind === "fatal" || fault.kind === "throttled") {
    const refusing = `${client.backend.name} keeps refusing calls: ${fault.message}`;
    session.pause({ code: "backend", message: fault.kind === "fatal" ? fault.message : refusing });
    return { action: "pause" };
  }
  countFailure(session, client, fault);
  return { action: "record" };
}
