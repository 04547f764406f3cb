import * as z from "zod";
import { jsonSchemaOf } from "../engine/answer-schema.ts";
import { renderBrief, renderBriefFile } from "../engine/briefs.ts";
import type { Brief, JsonSchema } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import {
  type Attempt,
  apply,
  emptyState,
  isSelfDriven,
  type JobStatus,
  type RunEvent,
  statusOf,
} from "../engine/state.ts";
import type { Context, Result } from "../runner/context.ts";
import type { Card } from "../spec/card.ts";
import { parseInput } from "../spec/problems.ts";
import type { Run } from "../store/answer-files.ts";
import { answerPath } from "../store/answer-files.ts";
import { readJournal } from "../store/journal.ts";
import { findJobs, runName } from "../store/next-command.ts";
import { journalPath, readRun } from "../store/run.ts";

export const showInput = z.strictObject({
  run: runName,
  unit: z.string().min(1).describe("A unit's id, or one job's."),
});

export interface Exchange {
  /** A host's brief file is all `own`. */
  brief: Brief;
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

/** A brief follows from the frozen inputs and the attempts before it, so replaying them gives what was sent. */
function exchangesOf(run: Run, job: Job, attempts: Attempt[]): Exchange[] {
  const replay = emptyState();
  const briefFor = (backend: string): Brief => {
    const { rejected } = replay.jobs.get(job.id) ?? {};
    if (backend !== "host") return renderBrief(run, job, rejected);
    return { shared: "", own: renderBriefFile(run, job, answerPath(run, job.id), rejected) };
  };
  if (attempts.length === 0) return [{ brief: briefFor(isSelfDriven(run.state) ? "backend" : "host") }];
  return attempts.map((attempt) => {
    const { shared, own } = briefFor(attempt.backend);
    apply(replay, attempt);
    return { brief: { shared, own: own + (attempt.addendum ?? "") }, attempt };
  });
}

/** What one unit was sent, and what came back. */
export async function show(input: z.input<typeof showInput>, context: Context): Promise<ShowResult> {
  const options = parseInput(showInput, input);
  const run = readRun(context, options.run);
  const { id, variants } = run.study.manifest;
  const jobs = findJobs(run, options.unit);
  const attempts: Attempt[] = [];
  readJournal<RunEvent>(journalPath(run.folder), (entry) => {
    if (entry.type !== "attempt" || entry.unit !== jobs[0].card.id) return;
    // Nexus's verdict on a call's work is shown as that call's outcome.
    const judged = entry.verdict && attempts.at(-1)?.addendum && attempts.pop();
    attempts.push(judged ? { ...judged, answer: entry.answer, fault: entry.fault } : entry);
  });
  const shown = jobs.map((job) => ({
    job: job.id,
    variant: variants[job.variant]?.name || undefined,
    standing: statusOf(run.state.jobs.get(job.id)),
    schema: jsonSchemaOf(run.procedure.answerSchema(job)),
    exchanges: exchangesOf(
      run,
      job,
      attempts.filter((attempt) => attempt.job === job.id),
    ),
  }));
  return { status: "shown", run: id, card: jobs[0].card, jobs: shown, next: `moot tally ${id}` };
}
