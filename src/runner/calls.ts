import { jsonSchemaOf } from "../engine/answer-schema.ts";
import { cacheKeyOf, interviewOf, renderBrief } from "../engine/briefs.ts";
import type { Call, Outcome } from "../engine/call.ts";
import { type CallEvent, type CallResult, happensTo, replyResult } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import type { RunView } from "../engine/procedure.ts";
import { parseReply } from "../engine/reply.ts";
import { costOf, outputLimit, usageRange } from "../engine/tokens.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import { digest } from "../text/digest.ts";
import { clip } from "../text/words.ts";
import type { ModelClient } from "./client.ts";

/** The next call of a job: its first, or its repair. */
export function callFor(run: RunView, job: Job, timeoutMs: number): Call {
  const { id, seed, calls, n } = run.study.manifest;
  const { rejected, invalid = 0 } = run.state.jobs.get(job.id) ?? {};
  const schema = jsonSchemaOf(run.procedure.answerSchema(job));
  return {
    run: id,
    card: calls > n ? job.card.id : undefined,
    brief: renderBrief(run, job, rejected),
    schema,
    interview: interviewOf(run, job),
    maxOutputTokens: outputLimit(schema) * (rejected?.truncated ? 2 : 1),
    timeoutMs,
    seed: Number.parseInt(digest(`${seed} ${job.id} ${invalid}`).slice(0, 7), 16),
  };
}

export const cacheKeyFor = (run: RunView, job: Job, { backend, place }: ModelClient): string =>
  cacheKeyOf(run, job, { backend: backend.name + place, model: backend.model });

export const mostCost = ({ price, backend }: ModelClient, call: Call): number =>
  price ? costOf(usageRange(call, backend.model)[1], price) : 0;

function costOfOutcome({ price, backend }: ModelClient, { costUsd, usage }: Outcome): number | undefined {
  if (costUsd !== undefined) return costUsd;
  if (backend.billing === "free") return 0;
  return usage && price && costOf(usage, price);
}

function resultOfCall(run: RunView, job: Job, outcome: Outcome): CallResult {
  if ("fault" in outcome) return { status: "failed", fault: clip(outcome.fault.message, 1000) };
  const parsed = parseReply(run.procedure.answerSchema(job), outcome, { unit: job.card.id, needsId: false });
  return replyResult(clip(outcome.text, MAX_REPLY_BYTES), parsed);
}

/** An outcome as an event: priced, and checked against the job's answer schema. */
export function callEvent(run: RunView, job: Job, client: ModelClient, outcome: Outcome): CallEvent {
  const { backend } = client;
  return {
    type: "call",
    ...happensTo(job),
    by: { backend: backend.name, model: outcome.model ?? backend.model },
    result: resultOfCall(run, job, outcome),
    usage: outcome.usage,
    costUsd: costOfOutcome(client, outcome),
    subscription: (backend.billing === "plan" && !outcome.overage) || undefined,
  };
}
