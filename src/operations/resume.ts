import * as z from "zod";
import { loadConfig } from "../catalog/config.ts";
import { owedJobs } from "../engine/procedure.ts";
import { driveToResult, type RunResult, resultOf, viewRunResult } from "../kinds/drive.ts";
import { kindOf, readRun, withRun } from "../kinds/index.ts";
import type { Context } from "../runner/context.ts";
import { type DriveFlags, driveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import { type PoolRequest, resumedRunOptions } from "../runner/run-options.ts";
import type { Run } from "../store/open-run.ts";
import { runName } from "../store/runs.ts";
import { operation } from "./operation.ts";

async function requestFor(run: Run, flags: DriveFlags, context: Context): Promise<PoolRequest> {
  const config = (await kindOf(run.study.manifest).configOf?.(run.study, context)) ?? loadConfig(context);
  return { run, options: resumedRunOptions(context, run, flags, config), user: config.user, context };
}

export const resume = operation({
  summary: "ask whatever a run still owes",
  example: "resume latest",
  section: "run",
  tool: "moot_run",
  input: z.strictObject({ run: runName, ...driveFlags }),
  async run({ run: typed, ...flags }, context): Promise<RunResult> {
    if (flags.dryRun) {
      const run = readRun(context, typed, { peek: true });
      await kindOf(run.study.manifest).checkResume?.(run.study, context);
      const plan = await preview(await requestFor(run, flags, context));
      return { ...plan, run: run.study.manifest.id, next: "the same command without --dry-run" };
    }
    return withRun(context, typed, async (run) => {
      const kind = kindOf(run.study.manifest);
      await kind.checkResume?.(run.study, context);
      const [owed] = owedJobs(run);
      // A kind that drives itself may have work left that is no job.
      if (!owed && !kind.driver) return resultOf(run, context);
      return driveToResult(await requestFor(run, flags, context), (use) => use(run));
    });
  },
  view: viewRunResult,
});
