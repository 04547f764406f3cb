import * as z from "zod";
import { newPiles } from "../engine/added/piles.ts";
import type { RecordEvent } from "../engine/events.ts";
import { openJobs, owedJobs, type RunView } from "../engine/procedure.ts";
import { apply, askingAgain } from "../engine/state.ts";
import { afterDryRun, driveToResult, type RunResult, resultOf, resumedRequest, viewRunResult } from "../kinds/drive.ts";
import { kindOf, readRun, withRun } from "../kinds/index.ts";
import { type DriveFlags, driveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import { sortsByItself } from "../runner/run-options.ts";
import { pick } from "../spec/option.ts";
import { runName } from "../store/runs.ts";
import { operation } from "./operation.ts";

/** A backend is asked for what the host skipped, and where the result needs every answer, for what was invalid twice. */
function secondChances(run: RunView): RecordEvent | undefined {
  const { procedure, state } = run;
  if (procedure.asksAgain) return askingAgain(state);
  const skipped: string[] = [];
  for (const { id, added } of openJobs(run)) if (state.jobs.get(id)?.isSkipped && !added?.isOptional) skipped.push(id);
  return askingAgain(state, skipped);
}

export const resume = operation({
  summary: "finish a run that was paused or interrupted",
  example: "resume latest",
  section: "run",
  tool: "moot_run",
  input: z.strictObject({ run: runName, ...driveFlags }),
  async run({ run: typed, ...flags }, context): Promise<RunResult> {
    if (flags.dryRun) {
      const run = readRun(context, typed, { peek: true });
      await kindOf(run.study.manifest).checkResume?.(run.study, context);
      const again = secondChances(run);
      if (again) apply(run.state, again);
      const plan = await preview(await resumedRequest(run, flags, context));
      return { ...plan, run: run.study.manifest.id, next: afterDryRun() };
    }
    return withRun(context, typed, async (run) => {
      const kind = kindOf(run.study.manifest);
      await kind.checkResume?.(run.study, context);
      const again = secondChances(run);
      if (again) run.append(again);
      const [owed] = owedJobs(run);
      const route = run.state.records.get("route") as DriveFlags | undefined;
      const hasUnsorted = route && sortsByItself(run, { ...route, ...pick(flags, flags) }) && newPiles(run).length > 0;
      // A kind that drives itself may have work left that is no job.
      if (!owed && !hasUnsorted && !kind.driver) return resultOf(run, context);
      return driveToResult(await resumedRequest(run, flags, context), (use) => use(run));
    });
  },
  view: viewRunResult,
});
