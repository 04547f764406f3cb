import type { Fault, Outcome } from "../engine/call.ts";
import type { ModelClient } from "./client.ts";

export const LONGEST_WAIT_MS = 300_000;
/** Jobs given up in a row before the backend is taken to be down: if it never replied, and if it did. */
const FAILURES = { cold: 8, warm: 200 };

/** How often a call is made before a fault of each kind ends it. A refusal counts only while no other call gets through. */
const TRIES: Record<Fault["kind"], number> = { throttled: 8, passing: 4, timeout: 1, failed: 1, fatal: 1 };

/** Whether a call that has been made so many times, live, in batches or through workers, is made again. */
export const triesAgain = ({ kind }: Fault, tries: number): boolean => tries < TRIES[kind];

export const faultIn = (outcome: Outcome): Fault | undefined => ("fault" in outcome ? outcome.fault : undefined);

export const worthRetry = ({ kind }: Fault): boolean => kind === "passing" || kind === "throttled";

/** A call that timed out may have run to its end at the provider. */
export const mayBeBilled = (outcome: Outcome): boolean =>
  !("fault" in outcome) || outcome.fault.kind === "timeout" || outcome.usage !== undefined;

export function countReply(client: ModelClient): void {
  client.replies += 1;
  client.failures = 0;
}

/** Exponential, with jitter so that refused calls do not come back together. */
export const waitAfter = ({ retryAfterMs }: Fault, tries: number): number =>
  retryAfterMs === undefined
    ? Math.min(30_000, 250 * 2 ** tries) * (0.5 + Math.random() / 2)
    : retryAfterMs + 5 + Math.random() * Math.min(250, retryAfterMs / 10 + 50);

/** The fault's cause, if it should stop the whole run and not this job alone. */
export function runStopper(client: ModelClient, { kind, message }: Fault): string | undefined {
  if (kind === "fatal") return message;
  if (kind === "throttled") return `${client.backend.name} keeps refusing calls: ${message}`;
  client.failures += 1;
  const down = client.failures >= (client.replies ? FAILURES.warm : FAILURES.cold);
  return down ? `${client.failures} jobs in a row failed on ${client.backend.name}: ${message}` : undefined;
}
