import type { Usage } from "./call.ts";
import type { Answer } from "./fields/field-type.ts";
import type { Job } from "./jobs.ts";
import type { ParsedAnswer } from "./reply.ts";

/** Who replied: a backend and its model, or `host` for an answer file. */
export interface Respondent {
  backend: string;
  model?: string;
}

export const HOST: Respondent = { backend: "host" };

export type ReplyResult =
  | { status: "valid"; reply: string; answer: Answer }
  | { status: "invalid"; reply: string; problems: string[]; truncated?: boolean };

export type CallResult =
  | ReplyResult
  | { status: "failed"; fault: string }
  /** A reply about edited files, which counts only once Nexus accepts the work. */
  | { status: "unverified"; reply: string };

export interface JobEvent {
  job: Pick<Job, "id" | "variant" | "round" | "repeat"> & { unit: string; isAdded?: true };
  at: string;
}

export interface CallEvent extends JobEvent {
  type: "call";
  by: Respondent;
  result: CallResult;
  /** The job's state does not change: the call is kept because it may have been billed. */
  costOnly?: boolean;
  usage?: Usage;
  costUsd?: number;
  /** The call drew on a subscription, so its cost is a list price and not money spent. */
  subscription?: true;
  durationMs?: number;
  /** The id of the batch that held the call. */
  batch?: string;
  cacheKey?: string;
  /** What Nexus added to the brief. */
  addendum?: string;
}

/** What Nexus says of a unit's work. It replaces whatever the job had. */
export type Verdict =
  /** `idle` means that no file was changed. */
  | { status: "accepted"; reply: string; answer: Answer; idle?: true }
  | { status: "rejected"; reason: string }
  | { status: "open" };

/** Sets one named fact about the run, such as its backends. Null removes it. */
export interface RecordEvent {
  type: "record";
  key: string;
  value: unknown;
}

export type RunEvent =
  | CallEvent
  /** A host's answer file was read. */
  | (JobEvent & { type: "file"; digest: string; result: ReplyResult })
  /** The host gave up on the job. */
  | (JobEvent & { type: "skipped"; reason: string })
  | (JobEvent & { type: "reused"; from: string; by: Respondent; reply: string; answer: Answer; cacheKey: string })
  | (JobEvent & { type: "verdict"; by: Respondent; verdict: Verdict })
  /** The open stage ends, and its jobs take no more answers. */
  | { type: "close"; stage: number }
  | RecordEvent;

/** The start of an event that happens to a job now. */
export function happensTo({ id, card, variant, round, repeat, added }: Job): JobEvent {
  return { job: { id, unit: card.id, variant, round, repeat, isAdded: added && true }, at: new Date().toISOString() };
}

export function replyResult(reply: string, parsed: ParsedAnswer): ReplyResult {
  if (parsed.answer) return { status: "valid", reply, answer: parsed.answer };
  return { status: "invalid", reply, ...parsed };
}
