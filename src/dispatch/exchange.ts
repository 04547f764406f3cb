import { type Form, jsonSchemaOf } from "../answer/form.ts";
import { parseReply } from "../answer/reply.ts";
import { renderBrief, type Sitting } from "../brief/render.ts";
import { attemptOf } from "../plan/attempt.ts";
import type { Brief, Call, JsonSchema, Outcome } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import type { Attempt } from "../plan/state.ts";
import { costOf, outputLimit, usageRange } from "../plan/tokens.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import { digest } from "../text/digest.ts";
import { clip } from "../text/words.ts";
import type { Lane } from "./lane.ts";

const schemas = new WeakMap<Form, JsonSchema>();

/** The next call of a job: its first, or its repair. */
export function callFor(sitting: Sitting, job: Job, timeoutMs: number): Call {
  const { id, seed, calls, n } = sitting.study.manifest;
  const { rejected, invalid = 0 } = sitting.state.jobs.get(job.id) ?? {};
  const form = sitting.procedure.form(job);
  const schema = schemas.get(form) ?? jsonSchemaOf(form);
  schemas.set(form, schema);
  return {
    run: id,
    card: calls > n ? job.card.id : undefined,
    brief: renderBrief(sitting, job, rejected),
    schema,
    maxOutputTokens: outputLimit(schema) * (rejected?.problems[0]?.startsWith("truncated") ? 2 : 1),
    timeoutMs,
    seed: Number.parseInt(digest(`${seed} ${job.id} ${invalid}`).slice(0, 7), 16),
  };
}

/** What makes two jobs of different runs the same question. */
export function questionOf(
  sitting: Sitting,
  job: Job,
  { backend, place = "" }: Lane,
  first: Brief = renderBrief(sitting, job),
): string {
  const asked = [backend.name + place, backend.model, job.card.id, job.repeat, first.shared, first.own];
  return digest(asked.join("\0").replaceAll(sitting.study.manifest.id, ""));
}

export const mostCost = ({ price }: Lane, call: Call): number => (price ? costOf(usageRange(call)[1], price) : 0);

export const costOfOutcome = ({ price, backend }: Lane, { costUsd, usage }: Outcome): number | undefined =>
  costUsd ?? (backend.billing === "free" ? 0 : usage && price && costOf(usage, price));

/** An outcome as the journal records it: priced, and checked against the job's form. */
export function attemptFor(
  sitting: Sitting,
  job: Job,
  lane: Lane,
  outcome: Outcome,
  extra: Partial<Attempt> = {},
): Attempt {
  const { backend } = lane;
  const reading =
    "fault" in outcome
      ? { fault: clip(outcome.fault.message, 1000) }
      : {
          reply: clip(outcome.text, MAX_REPLY_BYTES),
          ...parseReply(sitting.procedure.form(job), outcome, { unit: job.card.id, needsId: false }),
        };
  return attemptOf(job, {
    at: new Date().toISOString(),
    backend: backend.name,
    model: outcome.model ?? backend.model,
    ...reading,
    usage: outcome.usage,
    costUsd: costOfOutcome(lane, outcome),
    subscription: (backend.billing === "plan" && !outcome.overage) || undefined,
    ...extra,
  });
}
