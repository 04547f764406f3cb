import * as z from "zod";
import { owedJobs } from "../plan/procedure.ts";
import type { Config } from "../spec/config.ts";
import type { Council } from "../spec/council.ts";
import { parseInput } from "../spec/problems.ts";
import { loadConfig } from "../store/config.ts";
import { type Run, readRun, withRun } from "../store/run.ts";
import type { Context } from "./context.ts";
import { driveInput } from "./drive-input.ts";
import { clear, driveRun, resultOf } from "./driving.ts";
import { resumedRoute } from "./route.ts";
import { preview, type RunResult, withCrew } from "./run.ts";
import { runName } from "./run-input.ts";

export const resumeInput = z.strictObject({ run: runName, ...driveInput.shape });

/** As at `init`, a review takes its settings from the base, so that a change cannot choose who judges it. */
async function configOf({ study }: Run, context: Context): Promise<Config> {
  const base = (study.definition as Partial<Council>).diff?.baseCommit;
  return base
    ? (await import("./diff.ts")).withBase(context, base, async (atBase) => loadConfig(atBase))
    : loadConfig(context);
}

/** Refuses a gate whose HEAD has moved. A review that is no gate goes on, and its result names its commit. */
async function checkHead({ study }: Run, context: Context): Promise<void> {
  const { diff, failOn } = study.definition as Partial<Council>;
  if (diff && failOn?.length)
    await (await import("./diff.ts")).refuseMovedHead(context, study.manifest.id, diff.headCommit);
}

/** Asks whatever a run still owes, whichever driver began it. */
export async function resume(input: z.input<typeof resumeInput>, context: Context): Promise<RunResult> {
  const { run: typed, ...flags } = parseInput(resumeInput, input);
  if (flags.dryRun) {
    const run = readRun(context, typed, { peek: true });
    await checkHead(run, context);
    const config = await configOf(run, context);
    const plan = await preview(run, resumedRoute(context, run, flags, config), config.user, context);
    return { ...plan, run: run.study.manifest.id, next: "the same command without --dry-run" };
  }
  return withRun(context, typed, async (run) => {
    await checkHead(run, context);
    const [owed] = owedJobs(run.procedure, run.state);
    if (!owed && run.study.definition.kind !== "fanout") return resultOf(run);
    const config = await configOf(run, context);
    const route = resumedRoute(context, run, flags, config);
    return withCrew(run, route, config.user, context, async (crew) =>
      driveRun(run, crew, await clear(run, crew, route, context), route, context),
    );
  });
}
