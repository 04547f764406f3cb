import { emptyState } from "../engine/state.ts";
import { backendEnv, type Context } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import { newRunOptions, type PoolRequest } from "../runner/run-options.ts";
import { needsFolder } from "../store/memory-run.ts";
import { createRun } from "./define.ts";
import { afterDryRun, driveInMemory, driveToResult, type RunResult } from "./drive.ts";
import { procedureOf, withRun } from "./index.ts";
import { type Proposal, seekApproval } from "./proposal.ts";

function refuseStoredWork({ run, options }: PoolRequest): void {
  if (run.procedure.writesFiles) throw needsFolder("A fan-out");
  if (options.batch) throw needsFolder("A batch");
}

/** A stored run that is refused for its size is recorded as such. */
function refuseSize(proposal: Proposal, context: Context) {
  if (!context.memory) return createRun(context, proposal);
  const { calls, budget } = proposal.study.manifest;
  return { message: `The run needs ${calls} calls, and the budget is ${budget}. Pass "approved: true" to run it.` };
}

/** Forecasts a new run, seeks approval if its size needs that, and drives it. */
export async function startRun(proposal: Proposal, flags: DriveFlags, context: Context): Promise<RunResult> {
  const { study, config, notes } = proposal;
  const options = newRunOptions(flags, config, context);
  const run = { study, procedure: procedureOf(study), state: emptyState() };
  const request = { run, options, user: config.user, context };
  if (context.memory) refuseStoredWork(request);
  const needsApproval = (): boolean => study.manifest.approval === "pending";
  if (options.dryRun || needsApproval()) {
    const plan = await preview(request);
    plan.notes.unshift(...notes);
    if (options.dryRun) return { ...plan, next: context.memory ? undefined : afterDryRun(needsApproval()) };
    await seekApproval(context, study, plan.notes);
    if (needsApproval()) return { ...refuseSize(proposal, context), ...plan, status: "needs-approval" };
  } else {
    for (const note of notes) backendEnv(context).notify(note);
  }
  if (context.memory) return driveInMemory(request);
  return driveToResult(request, (use) => withRun(context, createRun(context, proposal).run, use));
}
