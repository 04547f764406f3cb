import * as z from "zod";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isFinished } from "../engine/procedure.ts";
import { isOwed } from "../engine/state.ts";
import { readRun } from "../kinds/index.ts";
import type { Result } from "../runner/context.ts";
import { toggle } from "../spec/option.ts";
import { nextForHost } from "../store/next-command.ts";
import { runName } from "../store/runs.ts";
import { lines } from "../text/escape.ts";
import { clip } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface CheckResult extends Result, JobCounts {
  status: "complete" | "incomplete";
  run: string;
  warnings: string[];
  advice?: string;
}

const SHOWN = 30;

function view(result: CheckResult): string {
  const { run, valid, jobs, gaps, warnings } = result;
  const listed = (["invalid", "failed", "missing"] as const).flatMap((status) => {
    const shown = gaps.filter((gap) => gap.standing === status);
    const more = result[status] - shown.length;
    return [
      ...shown.map(({ job, reason }) => `${job} ${status}: ${clip(reason, 400)}`),
      more > 0 && `… and ${more} more ${status} (--all lists them).`,
    ];
  });
  return lines(`${run}: ${valid} of ${jobs} valid answers.`, ...listed, ...warnings, result.advice);
}

export const check = operation({
  summary: "take in answer files and list what is missing or invalid",
  example: "check latest",
  section: "host",
  tool: "moot_host",
  isRepeatable: true,
  input: z.strictObject({ run: runName, all: toggle("list every such job, not just the first few") }),
  async run(options, context): Promise<CheckResult> {
    const run = readRun(context, options.run);
    const { procedure, state, study } = run;
    const complete = isFinished(run);
    const isHeldUp = (): boolean => {
      const jobs = [...procedure.jobs(state.stage)].map(({ id }) => state.jobs.get(id));
      return jobs.some((job) => job?.answer) && jobs.some(isOwed);
    };
    const waiting = !procedure.complete(state) && (procedure.nameStage || procedure.hasLaterJobs) && isHeldUp();
    return {
      status: complete ? "complete" : "incomplete",
      run: study.manifest.id,
      ...countJobs(run, options.all ? Infinity : SHOWN, true),
      warnings: state.warnings,
      advice: waiting ? `To go on without a silent agent: moot briefs ${study.manifest.id} --skip-missing` : undefined,
      next: nextForHost(run),
    };
  },
  view,
});
