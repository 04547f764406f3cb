import fs from "node:fs";
import { loadConfig } from "../catalog/config.ts";
import { emptyState } from "../engine/state.ts";
import { reportingDraft } from "../kinds/fanout/reporting.ts";
import { fanoutOf } from "../kinds/fanout/tasks.ts";
import { runPrograms } from "../kinds/fanout/work.ts";
import { procedureOf, readRun } from "../kinds/index.ts";
import { proposalOf, requireApproval } from "../kinds/proposal.ts";
import { isComplete } from "../nexus/checks/combined.ts";
import { describeNexus, type NexusResult, viewNexus } from "../nexus/result.ts";
import { findNexus, hasNexus, loadNexus, nexusCreatedAt, nexusIds } from "../nexus/store.ts";
import { findRepository } from "../nexus/workspace/repository.ts";
import { renderTerminal } from "../render/text.ts";
import type { Context } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { type ForecastResult, preview, viewForecast } from "../runner/forecast.ts";
import { newRunOptions } from "../runner/run-options.ts";
import { freeze } from "../store/frozen.ts";
import { runFolder, runIds } from "../store/runs.ts";
import { paragraphs } from "../text/words.ts";
import { operation } from "./operation.ts";
import { resume } from "./resume.ts";

export interface NexusRunResult extends NexusResult {
  status: "complete" | "incomplete" | "paused";
  /** Why it paused. */
  reason?: string;
}

/** A Nexus run, or a fan-out that has none yet. For `latest`, it is whichever of the two was made last. */
function findRunId(context: Context, typed: string): string {
  const ids = nexusIds(context);
  const namesNexus = typed !== "latest" && ids.some((id) => id.startsWith(typed));
  if (namesNexus || runIds(context).length === 0) return findNexus(context, typed);
  const run = readRun(context, typed, { peek: true });
  const newest = typed === "latest" ? ids.at(-1) : undefined;
  const createdAt = Date.parse(run.study.manifest.createdAt);
  if (newest && (!run.procedure.writesFiles || createdAt < nexusCreatedAt(context, newest))) return newest;
  return fanoutOf(run).manifest.id;
}

/** The engine needs a run to keep a hand-written plan's calls, costs and reports in. It takes the same id. */
async function createRunForPlan(context: Context, id: string, flags: DriveFlags): Promise<ForecastResult | undefined> {
  await findRepository(context.dir, context.env);
  const config = loadConfig(context);
  const { study } = proposalOf(context, reportingDraft(loadNexus(context, id).plan), config, flags);
  const run = { study, procedure: procedureOf(study), state: emptyState() };
  if (flags.dryRun) return preview({ run, options: newRunOptions(flags, config), user: config.user, context });
  await requireApproval(context, study, [], id);
  freeze(context, { ...study, manifest: { ...study.manifest, id } });
  return undefined;
}

async function drive(id: string, flags: DriveFlags, context: Context): Promise<ForecastResult | { reason?: string }> {
  if (fs.existsSync(runFolder(context, id))) return resume({ ...flags, run: id }, context);
  if (loadNexus(context, id).plan.tasks.some(({ execution }) => !execution))
    return (await createRunForPlan(context, id, flags)) ?? resume({ ...flags, run: id }, context);
  if (!flags.dryRun) return { reason: await runPrograms(id, flags, context) };
  return { status: "planned", calls: 0, forecast: [], notes: ["Each task runs its own program, on no backend."] };
}

export const nexusRun = operation({
  summary: "do every task unattended, each in a git worktree",
  example: "nexus run latest --backend claude",
  section: "edit",
  tool: "moot_nexus",
  input: resume.input,
  async run({ run: typed, ...flags }, context): Promise<NexusRunResult | ForecastResult> {
    const id = findRunId(context, typed);
    const driven = await drive(id, flags, context);
    if ("forecast" in driven) return driven;
    const { reason } = driven;
    if (!hasNexus(context, id)) {
      const noTasks = { accepted: 0, tasks: [], combinedFailures: [], warnings: [] };
      return { status: "complete", run: id, ...noTasks, next: `moot tally ${id}` };
    }
    const nexus = loadNexus(context, id);
    const described = describeNexus(nexus);
    if (reason) return { status: "paused", ...described, reason, next: `moot nexus run ${id}` };
    return { status: isComplete(nexus.state) ? "complete" : "incomplete", ...described };
  },
  view(result) {
    if ("forecast" in result) return viewForecast(result);
    return paragraphs(renderTerminal(viewNexus(result)), result.reason && `Paused. ${result.reason}`);
  },
});
