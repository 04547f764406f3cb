import * as z from "zod";
import type { RunView } from "../engine/briefs.ts";
import { emptyState } from "../engine/state.ts";
import { procedureOf } from "../kinds/index.ts";
import { studyInput } from "../kinds/options.ts";
import { propose } from "../kinds/proposal.ts";
import { backendEnv, type Context } from "../runner/context.ts";
import { type DriveResult, driveRun, type ForecastResult, preflight } from "../runner/drive.ts";
import { driveFlags, pick } from "../runner/flags.ts";
import { describeForecast, forecast } from "../runner/forecast.ts";
import { type BackendPool, openPool } from "../runner/pool.ts";
import { estimateReuse, reusedRun } from "../runner/reuse.ts";
import { newRunOptions, type RunOptions } from "../runner/run-options.ts";
import type { UserConfig } from "../spec/config.ts";
import { parseInput } from "../spec/problems.ts";
import { withRun } from "../store/run.ts";
import { create, seekApproval } from "./init.ts";

export const runInput = z.strictObject({ ...studyInput.shape, ...driveFlags.shape });

export type RunResult = DriveResult | ForecastResult;

function estimate(runView: RunView, pool: BackendPool, runOptions: RunOptions, context: Context): ForecastResult {
  const reuse = runOptions.reuse ? estimateReuse(context, runOptions.reuse, runView, pool) : undefined;
  const clients = forecast(runView, pool, reuse?.covered);
  const calls = clients.reduce((sum, client) => sum + client.calls, 0);
  const notes = [...pool.notes, ...(reuse ? [reuse.note] : []), ...clients.map(describeForecast)];
  return { status: "planned", calls, forecast: clients, notes };
}

/** What a run would take. It makes no call, needs no key and downloads nothing. */
export async function preview(
  runView: RunView,
  runOptions: RunOptions,
  user: UserConfig,
  context: Context,
): Promise<ForecastResult> {
  const pool = await openPool(runView, runOptions, user, context, true);
  await pool.close();
  return estimate(runView, pool, runOptions, context);
}

/** Opens the backends, says what is about to happen, and closes them whatever comes of `use`. */
export async function withPool<T>(
  runView: RunView,
  runOptions: RunOptions,
  user: UserConfig,
  context: Context,
  use: (pool: BackendPool) => Promise<T>,
): Promise<T> {
  const pool = await openPool(runView, runOptions, user, context);
  try {
    for (const note of estimate(runView, pool, runOptions, context).notes) backendEnv(context).notify(note);
    return await use(pool);
  } finally {
    await pool.close();
  }
}

/** Makes a run and drives it on a backend. */
export async function run(input: z.input<typeof runInput>, context: Context): Promise<RunResult> {
  const options = parseInput(runInput, input);
  if (options.reuse) {
    const { id, seed } = reusedRun(context, options.reuse);
    // Another seed would deal other cards, and nothing could be taken over.
    Object.assign(options, { reuse: id, seed: options.seed ?? seed ?? undefined });
  }
  const proposal = await propose(context, pick(options, studyInput.shape));
  const { study, config } = proposal;
  const runView = { study, procedure: procedureOf(study), state: emptyState() };
  const runOptions = newRunOptions(pick(options, driveFlags.shape), config, context);
  const pending = (): boolean => study.manifest.approval === "pending";
  if (runOptions.dryRun || pending()) {
    const plan = await preview(runView, runOptions, config.user, context);
    plan.notes.unshift(...proposal.notes);
    if (runOptions.dryRun)
      return { ...plan, next: `the same command without --dry-run${pending() ? ", and with --approved" : ""}` };
    await seekApproval(context, proposal, plan.notes);
    if (pending()) return { ...create(context, proposal), ...plan, status: "needs-approval" };
  } else {
    for (const note of proposal.notes) backendEnv(context).notify(note);
  }
  return withPool(runView, runOptions, config.user, context, async (pool) => {
    const work = await preflight(runView, pool, runOptions, context);
    return withRun(context, create(context, proposal).run, (open) => driveRun(open, pool, work, runOptions, context));
  });
}
