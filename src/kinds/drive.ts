import { loadConfig } from "../catalog/config.ts";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isComplete, isUnfinished, type RunView } from "../engine/procedure.ts";
import { isSelfDriven } from "../engine/state.ts";
import type { Context, Result } from "../runner/context.ts";
import { driveRun, type Ending, withPool } from "../runner/drive.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { type ForecastResult, viewForecast } from "../runner/forecast.ts";
import { type PoolRequest, resumedRunOptions } from "../runner/run-options.ts";
import { memoryRun } from "../store/memory-run.ts";
import type { OpenRun, Run } from "../store/open-run.ts";
import type { Project } from "../store/project.ts";
import { conclude, factsOf, gateStatus, type RunFacts, viewConclusion } from "./conclude.ts";
import { kindOf, type RunSummary } from "./index.ts";

export type DriveResult = Result &
  RunFacts &
  RunSummary &
  JobCounts & {
    status: "complete" | "incomplete" | "paused" | "blocked";
    /** The Markdown file. A run in memory has none. */
    path?: string;
    /** Why it paused, and what to do about it. */
    reason?: string;
    /** What can be done about jobs that `resume` will not ask again. */
    advice?: string;
  };

export type RunResult = DriveResult | ForecastResult;

const SKIPPED_FOR_GOOD =
  "A job that was invalid twice is not asked again. To ask those afresh and keep the other answers, repeat the run with";
const FOLLOW_UP_LOST =
  "Some answers to a follow-up were invalid twice. To ask those afresh, repeat its moot ask command.";
const GAPS_LISTED = 30;

function standingOf(run: RunView, summary: RunSummary, { pause }: Ending, context: Context): DriveResult {
  const status = gateStatus(summary) ?? (isComplete(run) ? "complete" : "incomplete");
  // A backend that fails, or a cap, takes nothing from a gate that is already blocked.
  const isFinal = status === "blocked" && (pause?.code === "backend" || pause?.code === "cost-cap");
  return {
    status: pause && !isFinal ? "paused" : status,
    ...factsOf(run, context),
    reason: pause?.message,
    ...countJobs(run, GAPS_LISTED),
    ...summary,
  };
}

function adviceOn(run: RunView): string | undefined {
  if (!run.procedure.complete(run.state)) return `${SKIPPED_FOR_GOOD} --reuse ${run.study.manifest.id}.`;
  return isComplete(run) ? undefined : FOLLOW_UP_LOST;
}

/** Writes the result of whatever the run has. */
export async function resultOf(run: OpenRun, context: Context, ending: Ending = {}): Promise<DriveResult> {
  const { id } = run.study.manifest;
  const owesAnswers = isUnfinished(run) || (run.procedure.asksAgain && !isComplete(run));
  const flag = ending.pause?.code === "cost-cap" ? " --max-cost USD" : "";
  const carryOn = isSelfDriven(run.state) ? "resume" : "briefs";
  return {
    ...standingOf(run, await conclude(run, context), ending, context),
    advice: owesAnswers ? undefined : adviceOn(run),
    next: ending.next ?? `moot ${owesAnswers ? carryOn : "report"} ${id}${flag}`,
  };
}

/** The step that follows a dry run. */
export const afterDryRun = (needsApproval = false): string =>
  `the same command without --dry-run${needsApproval ? ", and with --approved" : ""}`;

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

/** Opens the backends and drives a run that is stored nowhere. */
export function driveInMemory(request: PoolRequest): Promise<DriveResult> {
  const run = memoryRun(request.run.study, request.run.procedure);
  return withPool(request, async (pool, driver) => {
    const ending = await driveRun(run, pool, driver, request);
    const { summarize } = await kindOf(run.study.manifest).results();
    return standingOf(run, summarize(run.study, run.state), ending, request.context);
  });
}

export async function viewRunResult(result: RunResult, project: Project): Promise<string> {
  if ("forecast" in result) return viewForecast(result);
  const { reason, valid, jobs, advice } = result;
  const paused = reason && `Paused with ${valid} of ${jobs} answers kept. ${reason}`;
  return [await viewConclusion(result, project), paused, advice].filter(Boolean).join("\n");
}
