import { foreseenJobs } from "../engine/added/piles.ts";
import type { RecordEvent } from "../engine/events.ts";
import { addedJobs, type RunView } from "../engine/procedure.ts";
import { apply, isOwed, isSelfDriven } from "../engine/state.ts";
import type { Context, Result } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { preview } from "../runner/forecast.ts";
import type { PoolRequest } from "../runner/run-options.ts";
import type { OpenRun } from "../store/open-run.ts";
import type { Project } from "../store/project.ts";
import { count } from "../text/words.ts";
import { afterDryRun, driveToResult, type RunResult, resultOf, resumedRequest, viewRunResult } from "./drive.ts";
import { readRun, withRun } from "./index.ts";

/** Jobs that wait for a host's sub-agents. */
export interface AddedResult extends Result {
  status: "added";
  run: string;
  owed: number;
}

export type ExtendResult = RunResult | AddedResult;

/** What a command adds to a run. */
interface Extension {
  /** Sorting leaves follow-ups alone, since the model that sorts may not be the one that plays the cards. */
  adds: "follow-up" | "sorting";
  recordsFor(run: RunView): RecordEvent[];
}

function owedOf(run: RunView): Record<Extension["adds"], number> {
  const owed = { "follow-up": 0, sorting: foreseenJobs(run, false).length };
  for (const { id, added } of addedJobs(run))
    if (isOwed(run.state.jobs.get(id))) owed[added?.isOptional ? "sorting" : "follow-up"] += 1;
  return owed;
}

const namesBackend = ({ backend, model, command, baseUrl }: DriveFlags): boolean =>
  [backend, model, command, baseUrl].some((flag) => flag !== undefined);

/**
 * Gives a stored run more jobs. A backend answers them if one answered the run or is named, and otherwise the host.
 * Nothing is stored for a request that is refused.
 */
export async function extendRun(
  typed: string,
  { adds, recordsFor }: Extension,
  flags: DriveFlags,
  context: Context,
): Promise<ExtendResult> {
  const planned = readRun(context, typed, { peek: true });
  const { id, budget } = planned.study.manifest;
  const only: PoolRequest["only"] = adds === "sorting" ? adds : "added";
  const owedCount = (run: RunView): number => {
    const owed = owedOf(run);
    return only === "sorting" ? owed.sorting : owed.sorting + owed["follow-up"];
  };
  const owedBefore = owedCount(planned);
  for (const record of recordsFor(planned)) apply(planned.state, record);
  const owed = owedCount(planned);
  const extend = <T>(use: (run: OpenRun) => Promise<T>): Promise<T> =>
    withRun(context, id, (run) => {
      run.addJobs(recordsFor(run));
      return use(run);
    });
  if (owed === 0 && !flags.dryRun) return extend((run) => resultOf(run, context));

  const isForHost = !isSelfDriven(planned.state) && !namesBackend(flags) && !context.backend;
  const request = isForHost ? undefined : { ...(await resumedRequest(planned, flags, context)), only };
  const needsApproval = owed - owedBefore > budget && !flags.approved;
  if (flags.dryRun || needsApproval) {
    const forHost = { status: "planned" as const, calls: owed, forecast: [], notes: [`${count(owed, "sub-agent")}.`] };
    const plan = { ...(request ? await preview(request) : forHost), run: id, kind: planned.study.manifest.kind };
    if (flags.dryRun) return { ...plan, next: afterDryRun(needsApproval) };
    const size = `This needs ${owed - owedBefore} more calls or sub-agents; the budget is ${budget}.`;
    const message = `${size} Ask the user, then repeat the command with --approved.`;
    if (!(await context.confirm?.([...plan.notes, `${size} Go ahead?`].join("\n"))))
      return { ...plan, status: "needs-approval", message };
  }
  if (!request) return extend(async () => ({ status: "added", run: id, owed, next: `moot briefs ${id}` }));
  const result = await driveToResult(request, extend);
  const isLeft = result.status === "paused" || owedOf(readRun(context, id, { peek: true }))[adds] > 0;
  if (!isLeft) return result;
  // `resume` would go to the run's own backend, which may not be the one that was named here.
  return { ...result, status: result.reason ? "paused" : "incomplete", next: "the same command again" };
}

export async function viewExtendResult(result: ExtendResult, project: Project): Promise<string> {
  if (result.status !== "added") return viewRunResult(result as RunResult, project);
  return `${result.run}: ${count(result.owed, "job")} now open for sub-agents.`;
}
