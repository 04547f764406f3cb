import * as z from "zod";
import { loadConfig } from "../catalog/config.ts";
import { owedJobs } from "../engine/procedure.ts";
import type { Council } from "../kinds/council/definition.ts";
import type { Context } from "../runner/context.ts";
import { driveRun, preflight, resultOf } from "../runner/drive.ts";
import { driveFlags } from "../runner/flags.ts";
import { resumedRunOptions } from "../runner/run-options.ts";
import type { Config } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import type { Run } from "../store/answer-files.ts";
import { runName } from "../store/next-command.ts";
import { readRun, withRun } from "../store/run.ts";
import { preview, type RunResult, withPool } from "./run.ts";

export const resumeInput = z.strictObject({ run: runName, ...driveFlags.shape });

/** As at `init`, a review takes its settings from the base, so that a change cannot choose who judges it. */
async function configOf({ study }: Run, context: Context): Promise<Config> {
  const base = (study.definition as Partial<Council>).diff?.baseCommit;
  return base
    ? (await import("../kinds/council/diff.ts")).withBase(context, base, async (atBase) => loadConfig(atBase))
    : loadConfig(context);
}

/** Refuses a gate whose HEAD has moved. A review that is no gate goes on, and its result names its commit. */
async function checkHead({ study }: Run, context: Context): Promise<void> {
  const { diff, failOn } = study.definition as Partial<Council>;
  if (diff && failOn?.length)
    await (await import("../kinds/council/diff.ts")).refuseMovedHead(context, study.manifest.id, diff.headCommit);
}

/** Asks whatever a run still owes, whichever driver began it. */
export async function resume(input: z.input<typeof resumeInput>, context: Context): Promise<RunResult> {
  const { run: typed, ...flags } = parseInput(resumeInput, input);
  if (flags.dryRun) {
    const run = readRun(context, typed, { peek: true });
    await checkHead(run, context);
    const config = await configOf(run, context);
    const plan = await preview(run, resumedRunOptions(context, run, flags, config), config.user, context);
    return { ...plan, run: run.study.manifest.id, next: "the same command without --dry-run" };
  }
  return withRun(context, typed, async (run) => {
    await checkHead(run, context);
    const [owed] = owedJobs(run.procedure, run.state);
    if (!owed && run.study.definition.kind !== "fanout") return resultOf(run);
    const config = await configOf(run, context);
    const runOptions = resumedRunOptions(context, run, flags, config);
    return withPool(run, runOptions, config.user, context, async (pool) =>
      driveRun(run, pool, await preflight(run, pool, runOptions, context), runOptions, context),
    );
  });
}
