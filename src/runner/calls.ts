import { type AnswerSchema, jsonSchemaOf } from "../engine/answer-schema.ts";
import { attemptOf } from "../engine/attempt.ts";
import { type RunView, renderBrief } from "../engine/briefs.ts";
import type { Brief, Call, JsonSchema, Outcome } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { parseReply } from "../engine/reply.ts";
import type { Attempt } from "../engine/state.ts";
import { costOf, outputLimit, usageRange } from "../engine/tokens.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import { digest } from "../text/digest.ts";
import { clip } from "../text/words.ts";
import type { ModelClient } from "./client.ts";

const schemas = new WeakMap<AnswerSchema, JsonSchema>();

/** The next call of a job: its first, or its repair. */
export function callFor(runView: RunView, job: Job, timeoutMs: number): Call {
  const { id, seed, calls, n } = runView.study.manifest;
  const { rejected, invalid = 0 } = runView.state.jobs.get(job.id) ?? {};
  const form = runView.procedure.answerSchema(job);
  const schema = schemas.get(form) ?? jsonSchemaOf(form);
  schemas.set(form, schema);
  return {
    run: id,
    card: calls > n ? job.card.id : undefined,
    brief: renderBrief(runView, job, rejected),
    schema,
    maxOutputTokens: outputLimit(schema) * (rejected?.problems[0]?.startsWith("truncated") ? 2 : 1),
    timeoutMs,
    seed: Number.parseInt(digest(`${seed} ${job.id} ${invalid}`).slice(0, 7), 16),
  };
}

/** What makes two jobs of different runs the same question. */
export function cacheKeyOf(
  runView: RunView,
  job: Job,
  { backend, place = "" }: ModelClient,
  first: Brief = renderBrief(runView, job),
): string {
  const asked = [backend.name + place, backend.model, job.card.id, job.repeat, first.shared, first.own];
  return digest(asked.join("\0").replaceAll(runView.study.manifest.id, ""));
}

export const mostCost = ({ price }: ModelClient, call: Call): number =>
  price ? costOf(usageRange(call)[1], price) : 0;

export const costOfOutcome = ({ price, backend }: ModelClient, { costUsd, usage }: Outcome): number | undefined =>
  costUsd ?? (backend.billing === "free" ? 0 : usage && price && costOf(usage, price));

/** An outcome as the journal records it: priced, and checked against the job's form. */
export function attemptFor(
  runView: RunView,
  job: Job,
  client: ModelClient,
  outcome: Outcome,
  extra: Partial<Attempt> = {},
): Attempt {
  const { backend } = client;
  const reading =
    "fault" in outcome
      ? { fault: clip(outcome.fault.message, 1000) }
      : {
          reply: clip(outcome.text, MAX_REPLY_BYTES),
          ...parseReply(runView.procedure.answerSchema(job), outcome, { unit: job.card.id, needsId: false }),
        };
  return attemptOf(job, {
    at: new Date().toISOString(),
    backend: backend.name,
    model: outcome.model ?? backend.model,
    ...reading,
    usage: outcome.usage,
    costUsd: costOfOutcome(client, outcome),
    subscription: (backend.billing === "plan" && !outcome.overage) || undefined,
    ...extra,
  });
}
