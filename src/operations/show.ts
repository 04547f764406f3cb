import fs from "node:fs";
import * as z from "zod";
import { jsonSchemaOf } from "../engine/answer-schema.ts";
import { cacheKeyOf, renderBrief, renderBriefFile } from "../engine/briefs.ts";
import type { Brief, JsonSchema } from "../engine/call.ts";
import type { RunEvent } from "../engine/events.ts";
import { HOST } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { findJobs } from "../engine/procedure.ts";
import type { JobState } from "../engine/state.ts";
import { apply, emptyState, isSelfDriven, type JobStatus, statusOf } from "../engine/state.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import type { RunOptions } from "../runner/run-options.ts";
import type { Card } from "../spec/card.ts";
import { parseInput } from "../spec/problems.ts";
import { answerPath, briefPath } from "../store/answer-files.ts";
import type { Attempt } from "../store/lines.ts";
import { readAttempts } from "../store/lines.ts";
import type { Run } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";
import type { Recipient, SentBrief } from "../store/sent.ts";
import { readSent } from "../store/sent.ts";

export const showInput = z.strictObject({
  run: runName,
  unit: z.string().min(1).describe("A unit's id, or one job's."),
});

export interface Exchange {
  /** A host's brief file is all `own`. */
  brief: Brief;
  /** The run did not store this brief, and it cannot be reproduced for certain. It is given as it would be sent today. */
  rebuilt?: true;
  /** Absent for a job that has not been asked yet. */
  attempt?: Attempt;
}

export interface ShownJob {
  job: string;
  variant?: string;
  standing: JobStatus;
  schema: JsonSchema;
  exchanges: Exchange[];
}

export interface ShowResult extends Result {
  status: "shown";
  run: string;
  card: Card;
  jobs: ShownJob[];
}

type Attempts = ReturnType<typeof readAttempts>;

function briefToday(run: Run, job: Job, to: Recipient, { rejected }: Partial<JobState> = {}): Brief {
  if (to === "backend") return renderBrief(run, job, rejected);
  const { shared, own } = renderBriefFile(run, job, answerPath(run, job.id), rejected);
  return { shared: "", own: shared + own };
}

/** Whether a brief that was not stored is the one of today: by its file for a host, and else by its cache key. */
function isReproduced(run: Run, job: Job, event: RunEvent, brief: Brief, isRepair: boolean): boolean {
  if (event.type === "verdict") return true;
  if (event.type !== "call" && event.type !== "reused") {
    const file = briefPath(run, job.id);
    return fs.existsSync(file) && fs.readFileSync(file, "utf8") === brief.own;
  }
  const { backend } = event.by;
  const asked = (run.state.records.get("route") as Pick<RunOptions, "model"> | undefined)?.model ?? [];
  const models = [event.by.model, ...asked, undefined];
  return !isRepair && models.some((model) => cacheKeyOf(run, job, { backend, model }) === event.cacheKey);
}

function exchangesOf(run: Run, job: Job, attempts: Attempts, sent: SentBrief[]): Exchange[] {
  if (attempts.length === 0) {
    const last = sent.at(-1);
    return [{ brief: last ? briefOf(last) : briefToday(run, job, isSelfDriven(run.state) ? "backend" : "host") }];
  }
  const replay = emptyState();
  return attempts.map(({ attempt, event }) => {
    const before = replay.jobs.get(job.id);
    const to = attempt.backend === HOST.backend ? "host" : "backend";
    const invalid = before?.invalid ?? 0;
    const stored = sent.findLast(
      (one) => one.to === to && one.invalid === invalid && (event.type === "reused" || one.at <= attempt.at),
    );
    const brief = stored ? briefOf(stored) : briefToday(run, job, to, before);
    const isTrue = stored || isReproduced(run, job, event, brief, invalid > 0);
    apply(replay, event);
    return {
      brief: { ...brief, own: brief.own + (attempt.addendum ?? "") },
      rebuilt: isTrue ? undefined : true,
      attempt,
    };
  });
}

const briefOf = ({ to, brief }: SentBrief): Brief =>
  to === "host" ? { shared: "", own: brief.shared + brief.own } : brief;

/** What one unit was sent, and what came back. */
export async function show(input: z.input<typeof showInput>, context: Context): Promise<ShowResult> {
  const options = parseInput(showInput, input);
  const run = readRun(context, options.run);
  const { id, variants } = run.study.manifest;
  const jobs = findJobs(run, options.unit);
  const attempts = readAttempts(run.folder, jobs[0].card.id);
  const sent = readSent(
    run.folder,
    jobs.map((job) => job.id),
  );
  const shown = jobs.map((job): ShownJob => {
    const ownAttempts = attempts.filter(({ attempt }) => attempt.job === job.id);
    const ownSent = sent.filter((brief) => brief.job === job.id);
    return {
      job: job.id,
      variant: variants[job.variant]?.name || undefined,
      standing: statusOf(run.state.jobs.get(job.id)),
      schema: ownSent.at(-1)?.schema ?? jsonSchemaOf(run.procedure.answerSchema(job)),
      exchanges: exchangesOf(run, job, ownAttempts, ownSent),
    };
  });
  return { status: "shown", run: id, card: jobs[0].card, jobs: shown, next: `moot tally ${id}` };
}
