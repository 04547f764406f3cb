import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { renderBriefFile } from "../brief/render.ts";
import { MootError } from "../error.ts";
import { attemptOf } from "../plan/attempt.ts";
import type { Job } from "../plan/jobs.ts";
import { closing, owedJobs } from "../plan/procedure.ts";
import { isSettled, reasonOf } from "../plan/state.ts";
import { size } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import { answerPath } from "../store/answer-files.ts";
import { writeAtomic } from "../store/files.ts";
import { type OpenRun, type Run, readRun, withRun } from "../store/run.ts";
import type { Context, Result } from "./context.ts";
import { runName } from "./run-input.ts";

export const briefsInput = z.strictObject({
  run: runName,
  wave: size.optional().describe("How many briefs make a wave."),
  skipMissing: z.boolean().optional().describe("Give up on jobs that were briefed and have no valid answer."),
});

export interface BriefsResult extends Result {
  status: "briefed" | "complete" | "incomplete";
  run: string;
  /** Jobs in the open stage, and how many of them need a sub-agent. */
  jobs: number;
  owed: number;
  /** For a council. */
  round?: number;
  wave: number;
  waves: number;
  /** The next wave. Later ones are counted, and their briefs lie in the same folder. */
  briefs: { job: string; unit: string; brief: string; answer: string }[];
  instruction: string;
  disclosure: string;
  warnings: string[];
}

/** Briefs are written this far ahead, so that a huge run does not fill the disk with copies of its context. */
const WRITTEN_AHEAD = 1000;

export const briefPath = ({ folder }: Run, job: string): string => path.join(folder, "briefs", `${job}.md`);

export function writeBrief(run: Run, job: Job): void {
  const file = briefPath(run, job.id);
  const text = renderBriefFile(run, job, answerPath(run, job.id), run.state.jobs.get(job.id)?.rejected);
  if (!fs.existsSync(file) || fs.readFileSync(file, "utf8") !== text) writeAtomic(file, text);
}

/** Records that the host gave up on jobs, which lets a council's round close without them. */
function skipBriefed(run: OpenRun): Run {
  const { procedure, state } = run;
  const open = [...owedJobs(procedure, state)].filter(({ id }) => !isSettled(state.jobs.get(id)));
  const briefed = open.filter(({ id }) => fs.existsSync(briefPath(run, id)));
  if (open.length && !briefed.length) {
    throw new MootError(
      "refused",
      `No open job has been briefed yet. Run "moot briefs ${run.study.manifest.id}" first.`,
    );
  }
  for (const job of briefed) {
    const fault = `skipped by the host: ${reasonOf(state.jobs.get(job.id))}`;
    run.append(attemptOf(job, { at: new Date().toISOString(), backend: "host", fault }));
  }
  const close = closing(procedure, state);
  if (close) run.append(close);
  return run;
}

/** Writes a brief for each job that is owed, and lists the next wave. */
export async function briefs(input: z.input<typeof briefsInput>, context: Context): Promise<BriefsResult> {
  const options = parseInput(briefsInput, input);
  const run = options.skipMissing ? await withRun(context, options.run, skipBriefed) : readRun(context, options.run);
  const { procedure, state, study } = run;
  const { id, kind } = study.manifest;
  const wave = options.wave ?? study.manifest.wave;
  const stage = [...procedure.jobs(state.stage)];
  const complete = procedure.complete(state);
  const skipped = ({ id: job }: Job): boolean => state.jobs.get(job)?.fault?.startsWith("skipped by the host") ?? false;
  // Jobs that have not been tried go first, so a unit that keeps failing holds up no wave.
  const tried = ({ id: job }: Job): number => Number(state.jobs.has(job));
  const open = complete ? [] : [...owedJobs(procedure, state)];
  const owed = open.filter((job) => kind === "council" || !skipped(job)).sort((a, b) => tried(a) - tried(b));
  fs.mkdirSync(path.join(run.folder, "answers"), { recursive: true });
  for (const job of owed.slice(0, Math.max(wave, WRITTEN_AHEAD))) writeBrief(run, job);
  return {
    status: owed.length ? "briefed" : complete ? "complete" : "incomplete",
    run: id,
    jobs: stage.length,
    owed: owed.length,
    round: kind === "council" ? stage[0]?.round : undefined,
    wave,
    waves: Math.ceil(owed.length / wave),
    briefs: owed
      .slice(0, wave)
      .map(({ id: job, card }) => ({ job, unit: card.id, brief: briefPath(run, job), answer: answerPath(run, job) })),
    instruction: "Read the brief and follow it exactly; it is your whole instruction.",
    disclosure: study.definition.disclosure,
    warnings: state.warnings,
    next: `moot ${owed.length ? "check" : "tally"} ${id}`,
  };
}
