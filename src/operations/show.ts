import path from "node:path";
import * as z from "zod";
import { jsonSchemaOf } from "../engine/answer-schema.ts";
import type { JsonSchema } from "../engine/call.ts";
import { findJobs } from "../engine/procedure.ts";
import { respondentName } from "../engine/provenance.ts";
import { type JobStatus, statusOf } from "../engine/state.ts";
import { readRun } from "../kinds/index.ts";
import { type Doc, heading, notice, paragraph, verbatim } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import type { Card } from "../spec/card.ts";
import { argument, someText } from "../spec/option.ts";
import type { Picture } from "../spec/picture.ts";
import { type Exchange, exchangesOf } from "../store/exchanges.ts";
import { type Attempt, readAttempts } from "../store/lines.ts";
import { runName } from "../store/runs.ts";
import { readSent } from "../store/sent.ts";
import { operation } from "./operation.ts";

export interface ShownJob {
  job: string;
  variant?: string;
  standing: JobStatus;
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

export const show = operation({
  summary: "show exactly what a unit was sent and what came back",
  example: "show latest B001",
  section: "read",
  tool: "moot_look",
  isRepeatable: true,
  input: z.strictObject({ run: runName, unit: argument(someText, "the id of a unit, an item or one job") }),
  async run(options, context): Promise<ShowResult> {
    const run = readRun(context, options.run);
    const { id, variants } = run.study.manifest;
    const jobs = findJobs(run, options.unit);
    const cardIds = new Set(jobs.map(({ card }) => card.id));
    const attempts = [...cardIds].flatMap((card) => readAttempts(run.folder, card));
    const jobIds = jobs.map((job) => job.id);
    const sent = readSent(run.folder, jobIds);
    const shown = jobs.map((job): ShownJob => {
      const ownAttempts = attempts.filter(({ attempt }) => attempt.job === job.id);
      const ownSent = sent.filter((brief) => brief.job === job.id);
      const { pictures = [] } = run.procedure.brief(job, run.state);
      const files = pictures.map(({ data: _, ...facts }) => ({ ...facts, file: path.join(run.folder, facts.file) }));
      return {
        job: job.id,
        variant: variants[job.variant]?.name || undefined,
        standing: statusOf(run.state.jobs.get(job.id)),
        schema: ownSent.at(-1)?.schema ?? jsonSchemaOf(run.procedure.answerSchema(job)),
        pictures: files.length ? files : undefined,
        exchanges: exchangesOf(run, job, ownAttempts, ownSent),
      };
    });
    return { status: "shown", run: id, card: jobs[0].card, jobs: shown, next: `moot tally ${id}` };
  },
  view: ({ jobs }) =>
    jobs.flatMap(({ job, variant, standing, pictures = [], exchanges }) => [
      heading(2, `=== ${job}${variant ? ` (${variant})` : ""}: ${standing} ===`),
      ...pictures.map(({ file, width, height }, i) =>
        paragraph(`Picture ${i + 1}: ${file}, ${width} by ${height} pixels`),
      ),
      ...exchanges.flatMap(viewExchange),
    ]),
});
