import * as z from "zod";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { readRun } from "../kinds/index.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { nextForHost } from "../store/next-command.ts";
import { runName } from "../store/runs.ts";

export const checkInput = z.strictObject({
  run: runName,
  all: z.boolean().optional().describe("List every job without an answer, not just the first few."),
});

export interface CheckResult extends Result, JobCounts {
  status: "complete" | "incomplete";
  run: string;
  warnings: string[];
  advice?: string;
}

const SHOWN = 30;

/** Takes in new answer files and says which jobs have no valid answer, and why. */
export async function check(input: z.input<typeof checkInput>, context: Context): Promise<CheckResult> {
  const options = parseInput(checkInput, input);
  const run = readRun(context, options.run);
  const { procedure, state, study } = run;
  const complete = procedure.complete(state);
  const begun = (): boolean => [...procedure.jobs(state.stage)].some(({ id }) => state.jobs.get(id)?.answer);
  const waiting = !complete && procedure.nameStage && begun();
  return {
    status: complete ? "complete" : "incomplete",
    run: study.manifest.id,
    ...countJobs(run, options.all ? Infinity : SHOWN),
    warnings: state.warnings,
    advice: waiting ? `To go on without a silent agent: moot briefs ${study.manifest.id} --skip-missing` : undefined,
    next: nextForHost(run),
  };
}
