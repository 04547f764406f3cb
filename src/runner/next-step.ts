import type { Fault, Outcome } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import type { ModelClient } from "./client.ts";
import type { RunSession } from "./session.ts";

// The one policy for attempts: it decides for live calls, and for calls in batches and queues.

/** How often a call is made before a fault of each kind ends it. */
const TRIES: Record<Fault["kind"], number> = { throttled: 8, passing: 4, timeout: 1, failed: 1, fatal: 1 };
const LONGEST_WAIT_MS = 300_000;
/** How many jobs are given up in a row before a backend is taken to be down. */
const FAILURES_BEFORE_ANY_REPLY = 8;
const FAILURES_AFTER_A_REPLY = 200;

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

/** What follows a call's outcome, when it has been made `tries` times. An optional job never pauses the run. */
export function nextStep(outcome: Outcome, tries: number, isOptional = false): NextStep {
  const fault = faultIn(outcome);
  if (!fault) return { action: "record" };
  const waitMs = waitAfter(fault, tries);
  if (tries < TRIES[fault.kind] && waitMs <= LONGEST_WAIT_MS) return { action: "retry", waitMs };
  const stopsEveryCall = fault.kind === "fatal" || fault.kind === "throttled";
  return { action: stopsEveryCall && !isOptional ? "pause" : "record" };
}

/** A call that timed out may have run to its end at the provider. */
export const mayBeBilled = (outcome: Outcome): boolean =>
  !("fault" in outcome) || outcome.fault.kind === "timeout" || outcome.usage !== undefined;

function pauseMessage(client: ModelClient, step: NextStep, { kind, message }: Fault): string | undefined {
  const { name } = client.backend;
  if (step.action === "pause") return kind === "fatal" ? message : `${name} keeps refusing calls: ${message}`;
  client.failures += 1;
  const most = client.replies ? FAILURES_AFTER_A_REPLY : FAILURES_BEFORE_ANY_REPLY;
  return client.failures >= most ? `${client.failures} jobs in a row failed on ${name}: ${message}` : undefined;
}

/** Takes the next step for a job's call. It keeps count of how the client is doing, and pauses the run if it is down. */
export function takeStep(session: RunSession, job: Job, outcome: Outcome, tries: number): NextStep {
  const client = session.clientOf(job);
  const isOptional = session.run.procedure.isOptional?.(job);
  const step = nextStep(outcome, tries, isOptional);
  const fault = faultIn(outcome);
  if (!fault) {
    client.replies += 1;
    client.failures = 0;
  } else if (step.action !== "retry" && !isOptional) {
    const message = pauseMessage(client, step, fault);
    if (message) session.pause({ code: "backend", message });
  }
  return step;
}
