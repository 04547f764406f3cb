import { emptyState } from "../engine/state.ts";
import { backendEnv, type Context } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import { newRunOptions } from "../runner/run-options.ts";
import { createRun } from "./define.ts";
import { driveToResult, type RunResult } from "./drive.ts";
import { procedureOf, withRun } from "./index.ts";
import { type Proposal, seekApproval } from "./proposal.ts";

/** Forecasts a new run, seeks approval if its size needs that, and drives it. */
export async function startRun(proposal: Proposal, flags: DriveFlags, context: Context): Promise<RunResult> {
  const { study, config, notes } = proposal;
  const options = newRunOptions(flags, config, context);
  const run = { study, procedure: procedureOf(study), state: emptyState() };
  const request = { run, options, user: config.user, context };
  const needsApproval = (): boolean => study.manifest.approval === "pending";
  if (options.dryRun || needsApproval()) {
    const plan = await preview(request);
    plan.notes.unshift(...notes);
    const approval = needsApproval() ? ", and with --approved" : "";
    if (options.dryRun) return { ...plan, next: `the same command without --dry-run${approval}` };
    await seekApproval(context, study, plan.notes);
    if (needsApproval()) return { ...createRun(context, proposal), ...plan, status: "needs-approval" };
  } else {
    for (const note of notes) backendEnv(context).notify(note);
  }
  return driveToResult(request, (use) => withRun(context, createRun(context, proposal).run, use));
}
