import path from "node:path";
import type { RunView } from "../engine/briefs.ts";
import { countJobs, type JobCounts } from "../engine/job-counts.ts";
import { isUnfinished } from "../engine/procedure.ts";
import { isSettled, reasonOf } from "../engine/state.ts";
import type { Poll } from "../engine/study.ts";
import { MootError } from "../error.ts";
import { type Conclusion, conclude, gateStatus } from "../operations/tally.ts";
import type { OpenRun } from "../store/answer-files.ts";
import { findRun } from "../store/runs.ts";
import { callFor, mostCost } from "./calls.ts";
import { backendEnv, type Context, type Result } from "./context.ts";
import { CostCap } from "./cost-cap.ts";
import type { Forecast } from "./forecast.ts";
import type { BackendPool } from "./pool.ts";
import { earlierAnswers } from "./reuse.ts";
import { type RunOptions, recordRunOptions } from "./run-options.ts";
import { type RunSession, type SessionSettings, startSession } from "./session.ts";

export interface DriveResult extends Result, Conclusion, JobCounts {
  status: "complete" | "incomplete" | "paused" | "blocked";
  run: string;
  /** Why it paused, and what to do about it. */
  reason?: string;
  /** What can be done about jobs that `resume` will not ask again. */
  advice?: string;
}

/** A run that did not start: a dry run, or one over the budget. */
export interface ForecastResult extends Result {
  status: "planned" | "needs-approval";
  calls: number;
  forecast: Forecast[];
  notes: string[];
  message?: string;
}

/** It may give the next command, where `resume` would not help. */
export type DriveRun = (session: RunSession) => Promise<void> | Promise<string | undefined>;

const SKIPPED_FOR_GOOD =
  "A job that was invalid twice is not asked again. To ask those afresh and keep the other answers, repeat the run with";

function refuseUnfit({ study }: RunView, { clients }: BackendPool, options: RunOptions): void {
  for (const { backend, price } of clients) {
    const need =
      study.definition.kind === "fanout" ? "A fan-out writes files" : options.readRepo && "--read-repo reads files";
    if (need && !backend.tools) {
      throw new MootError(
        "refused",
        `${need}, which ${backend.name} cannot do. Use an agent CLI, such as --backend claude or --backend codex.`,
      );
    }
    if (options.maxCost !== undefined && !price && !backend.reportsCost) {
      const model = backend.model ?? `the default model of ${backend.name}`;
      throw new MootError(
        "invalid-input",
        `--max-cost needs a price, and none is known for ${model}. Give it in dollars per million tokens: --price INPUT,OUTPUT.`,
      );
    }
  }
}

/** Asks, in one question, about all the spending that only the project's files have chosen. */
async function askAboutProject(
  { study }: RunView,
  pool: BackendPool,
  options: RunOptions,
  context: Context,
): Promise<void> {
  const { calls, approval } = study.manifest;
  const isAgreed = approval === "user" || options.approved || options.sizeAgreed;
  const wishes = [
    ...pool.unasked.map((name) => `${name}, which is paid for with your key`),
    ...pool.dearer.map((model) => `the model ${model}, which may cost more than yours`),
  ];
  if (calls > pool.budget && !isAgreed) wishes.push(`${calls} calls, where your budget is ${pool.budget}`);
  const { consent } = backendEnv(context, options.yes);
  if (wishes.length) await consent(`Only this project's files ask for ${wishes.join("; and ")}. Go ahead?`);
  options.trusted = [...options.trusted, ...pool.unasked];
  options.trustedModels = [...options.trustedModels, ...pool.dearer];
  options.sizeAgreed ||= calls > pool.budget;
}

/** All that may refuse a run, or needs a person's word, before its first call. */
export async function preflight(
  runView: RunView,
  pool: BackendPool,
  options: RunOptions,
  context: Context,
): Promise<DriveRun> {
  const { notify } = backendEnv(context);
  refuseUnfit(runView, pool, options);
  if (options.reuse) options.reuse = path.basename(findRun(context, options.reuse));
  await askAboutProject(runView, pool, options, context);
  const loose =
    options.maxCost === undefined
      ? []
      : pool.clients.filter(({ backend }) => !backend.bounded && backend.billing !== "free");
  for (const { backend } of loose)
    notify(`On ${backend.name} the cost cap is best effort: Moot cannot bound what one call uses.`);
  if (runView.study.definition.kind !== "fanout") return pool.work;
  return (await import("../kinds/fanout/work.ts")).prepareFanout(runView.study as Poll, options, context);
}

/** An earlier call of unknown cost counts as the most that it can have cost. */
function costCapFor(run: OpenRun, { clientOf }: BackendPool, capUsd: number): CostCap {
  const { costUsd, unknownCost } = run.state.spend;
  const [job] = run.procedure.jobs(run.state.stage);
  return new CostCap(capUsd, costUsd + unknownCost * (job ? mostCost(clientOf(job), callFor(run, job, 0)) : 0));
}

function progressOf({ state, study }: OpenRun, { onProgress }: Context): SessionSettings["onSettled"] {
  const { id: run, calls: total } = study.manifest;
  const settled = new Set([...state.jobs].filter(([, job]) => isSettled(job) && !job.fault).map(([id]) => id));
  return ({ id }) => {
    const job = state.jobs.get(id);
    const ok = job?.answer !== undefined;
    const text = ok ? `${id} answered` : `${id} skipped: ${reasonOf(job)}`;
    onProgress?.({ type: "job", text, run, job: id, ok, done: settled.add(id).size, total });
  };
}

/** Drives a locked run as far as it goes. */
export async function driveRun(
  run: OpenRun,
  pool: BackendPool,
  work: DriveRun,
  options: RunOptions,
  context: Context,
): Promise<DriveResult> {
  const { procedure, state, study } = run;
  const { id } = study.manifest;
  recordRunOptions(context, run, options, backendEnv(context).notify);
  context.onProgress?.({ type: "start", text: `Run ${id} has started.`, run: id });
  const session = startSession({
    run,
    clients: pool.clients,
    clientOf: pool.clientOf,
    costCap: options.maxCost === undefined ? undefined : costCapFor(run, pool, options.maxCost),
    workspace: options.readRepo ? { dir: context.dir, access: "read" } : undefined,
    signal: context.signal,
    reuse: options.reuse && options.reuse !== id ? earlierAnswers(context, options.reuse) : undefined,
    onSettled: progressOf(run, context),
  });
  const next = await work(session);
  const reason = session.paused.aborted && !procedure.complete(state) ? String(session.paused.reason) : undefined;
  session.pause("Ended.");
  if (reason !== state.records.get("pause")) run.append({ type: "record", key: "pause", value: reason ?? null });
  return { ...(await resultOf(run, reason)), ...(typeof next === "string" && { next }) };
}

/** Writes the result of whatever the run has. `reason` says why it paused. */
export async function resultOf(run: OpenRun, reason?: string): Promise<DriveResult> {
  const { procedure, state, study } = run;
  const { id } = study.manifest;
  const complete = procedure.complete(state);
  const conclusion = await conclude(run);
  const owed = isUnfinished(procedure, state);
  const status = reason ? "paused" : (gateStatus(conclusion) ?? (complete ? "complete" : "incomplete"));
  return {
    status,
    run: id,
    reason,
    advice: complete || owed ? undefined : `${SKIPPED_FOR_GOOD} --reuse ${id}.`,
    ...countJobs(procedure, state, 30),
    ...conclusion,
    next: `moot ${owed ? "resume" : "report"} ${id}${reason?.endsWith("--max-cost.") ? " --max-cost USD" : ""}`,
  };
}
