import path from "node:path";
import * as z from "zod";
import { followUpsOf } from "../engine/added/follow-up.ts";
import { jsonSchemaOf } from "../engine/answer-schema.ts";
import type { JsonSchema } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { findJobs } from "../engine/procedure.ts";
import { respondentName } from "../engine/provenance.ts";
import { type JobStatus, statusOf } from "../engine/state.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import { fieldLabel, type Told, tell } from "../kinds/told.ts";
import { type Doc, heading, notice, paragraph, verbatim } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import type { Card } from "../spec/card.ts";
import { argument, someText } from "../spec/option.ts";
import type { Picture } from "../spec/picture.ts";
import { type Exchange, exchangesOf } from "../store/exchanges.ts";
import { type Attempt, readAttempts } from "../store/lines.ts";
import type { Run } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";
import { readSent } from "../store/sent.ts";
import { operation } from "./operation.ts";

export interface ShownJob {
  job: string;
  /** Its version, round or repeat, in words. */
  title?: string;
  variant?: string;
  standing: JobStatus;
  /** The answer that counts, under the questions' own words. */
  told?: Told[];
  schema: JsonSchema;
  /** The pictures that go with each of its briefs, in order. Each `file` is a whole path. */
  pictures?: Omit<Picture, "data">[];
  exchanges: Exchange[];
}

export interface ShowResult extends Result {
  status: "shown";
  run: string;
  card: Card;
  jobs: ShownJob[];
}

const REBUILT =
  "The run did not store this brief, and it cannot be reproduced for certain. This is how it reads today.";

function describeResult({ answer, problems, fault }: Attempt): string {
  if (answer) return "counted";
  return problems ? `invalid: ${problems.join(" ")}` : `failed: ${fault}`;
}

function viewExchange({ brief, attempt, rebuilt }: Exchange, place: number): Doc {
  const part = (title: string, text?: string): Doc => (text ? [heading(3, `--- ${title} ---`), verbatim(text)] : []);
  const sent = [...part("sent, shared part", brief.shared), ...part(attempt ? "sent" : "to be sent", brief.own)];
  if (!attempt) return sent;
  if (rebuilt) sent.unshift(notice(REBUILT));
  const usage = attempt.usage ? `, ${attempt.usage.input} tokens in, ${attempt.usage.output} out` : "";
  const title = `Attempt ${place + 1}, ${attempt.at}, ${respondentName(attempt)}${usage}: ${describeResult(attempt)}`;
  return [paragraph(title), ...sent, ...part("received", attempt.reply)];
}

/** What tells a job from the others that are shown with it. */
function titleOf({ study }: Run, job: Job, all: Job[]): string | undefined {
  const varies = (key: "card" | "round" | "repeat"): boolean => all.some((other) => other[key] !== job[key]);
  const parts = [
    varies("card") && job.card.id,
    job.added && !job.added.isOptional && "Follow-up",
    study.manifest.variants[job.variant]?.name,
    varies("round") && `Round ${job.round}`,
    varies("repeat") && `Asking ${job.repeat + 1}`,
  ];
  return parts.filter(Boolean).join(" · ") || undefined;
}

export async function showUnit(run: Run, unit: string): Promise<ShowResult> {
  const { study, state, procedure } = run;
  const { id, variants } = study.manifest;
  const { askOf } = await kindOf(study.manifest).results();
  const jobs = findJobs(run, unit);
  const jobIds = jobs.map((job) => job.id);
  const attempts = readAttempts(run.folder, jobIds);
  const sent = readSent(run.folder, jobIds);
  const shown = jobs.map((job): ShownJob => {
    const ownAttempts = attempts.filter(({ attempt }) => attempt.job === job.id);
    const ownSent = sent.filter((brief) => brief.job === job.id);
    const { pictures = [] } = procedure.brief(job, state);
    const files = pictures.map(({ data: _, ...facts }) => ({ ...facts, file: path.join(run.folder, facts.file) }));
    const schema = procedure.answerSchema(job);
    const answer = state.jobs.get(job.id)?.answer;
    const followUp = followUpsOf(state).find(({ number }) => job.id.endsWith(`+${number}`));
    const askFor = (field: string): string => followUp?.ask ?? askOf?.(study, field) ?? fieldLabel(field);
    return {
      job: job.id,
      title: titleOf(run, job, jobs),
      variant: variants[job.variant]?.name || undefined,
      standing: statusOf(state.jobs.get(job.id)),
      told: answer && tell(schema, answer, askFor),
      schema: ownSent.at(-1)?.schema ?? jsonSchemaOf(schema),
      pictures: files.length ? files : undefined,
      exchanges: exchangesOf(run, job, ownAttempts, ownSent),
    };
  });
  return { status: "shown", run: id, card: jobs[0].card, jobs: shown, next: `moot tally ${id}` };
}

export const show = operation({
  summary: "show exactly what a unit was sent and what came back",
  example: "show latest B001",
  section: "read",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({ run: runName, unit: argument(someText, "the id of a unit, an item or one job") }),
  run: ({ run, unit }, context) => showUnit(readRun(context, run), unit),
  view: ({ jobs }) =>
    jobs.flatMap(({ job, variant, standing, pictures = [], exchanges }) => [
      heading(2, `=== ${job}${variant ? ` (${variant})` : ""}: ${standing} ===`),
      ...pictures.map(({ file, width, height }, i) =>
        paragraph(`Picture ${i + 1}: ${file}, ${width} by ${height} pixels`),
      ),
      ...exchanges.flatMap(viewExchange),
    ]),
});
