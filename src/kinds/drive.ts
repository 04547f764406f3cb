import { loadConfig } from "../catalog/config.ts";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isComplete, isUnfinished } from "../engine/procedure.ts";
import type { Context, Result } from "../runner/context.ts";
import { driveRun, type Ending, withPool } from "../runner/drive.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { type ForecastResult, viewForecast } from "../runner/forecast.ts";
import type { PoolRequest } from "../runner/run-options.ts";
import { resumedRunOptions } from "../runner/run-options.ts";
import type { OpenRun, Run } from "../store/open-run.ts";
import type { Project } from "../store/project.ts";
import { type Conclusion, conclude, gateStatus, viewConclusion } from "./conclude.ts";
import { kindOf } from "./index.ts";

export type DriveResult = Result &
  Conclusion &
  JobCounts & {
    status: "complete" | "incomplete" | "paused" | "blocked";
    run: string;
    /** Why it paused, and what to do about it. */
    reason?: string;
    /** What can be done about jobs that `resume` will not ask again. */
    advice?: string;
  };

export type RunResult = DriveResult | ForecastResult;

const SKIPPED_FOR_GOOD =
  "A job that was invalid twice is not asked again. To ask those afresh and keep the other answers, repeat the run with";
const GAPS_LISTED = 30;

/** Writes the result of whatever the run has. */
export async function resultOf(run: OpenRun, project: Project, { pause, next }: Ending = {}): Promise<DriveResult> {
  const { id } = run.study.manifest;
  const hasResult = isComplete(run);
  const owesAnswers = isUnfinished(run) || (run.procedure.asksAgain && !hasResult);
  const conclusion = await conclude(run, project);
  const status = gateStatus(conclusion) ?? (hasResult ? "complete" : "incomplete");
  const flag = pause?.code === "cost-cap" ? " --max-cost USD" : "";
  return {
    status: pause ? "paused" : status,
    run: id,
    reason: pause?.message,
    advice: run.procedure.complete(run.state) || owesAnswers ? undefined : `${SKIPPED_FOR_GOOD} --reuse ${id}.`,
    ...countJobs(run, GAPS_LISTED),
    ...conclusion,
    next: next ?? `moot ${owesAnswers ? "resume" : "report"} ${id}${flag}`,
  };
}

/** What a stored run needs to go on: the options that it recorded, with the flags laid over them. */
export async function resumedRequest(run: Run, flags: DriveFlags, context: Context): Promise<PoolRequest> {
  const config = (await kindOf(run.study.manifest).configOf?.(run.study, context)) ?? loadConfig(context);
  return { run, options: resumedRunOptions(context, run, flags, config), user: config.user, context };
}

/** Opens the backends and drives the run. `lock` is called last, so that a run which is refused is never stored. */
export function driveToResult(
  request: PoolRequest,
  lock: (use: (run: OpenRun) => Promise<DriveResult>) => Promise<DriveResult>,
): Promise<DriveResult> {
  const { study } = request.run;
  return withPool(request, async (pool, usualDriver) => {
    const driver = (await kindOf(study.manifest).driver?.(study, request.options, request.context)) ?? usualDriver;
    return lock(async (run) => resultOf(run, request.context, await driveRun(run, pool, driver, request)));
  });
}

export async function viewRunResult(result: RunResult, project: Project): Promise<string> {
  if ("forecast" in result) return viewForecast(result);
  const { reason, valid, jobs, advice } = result;
  const paused = reason && `Paused with ${valid} of ${jobs} answers kept. ${reason}`;
  return [await viewConclusion(result, project), paused, advice].filter(Boolean).join("\n");
}
