import path from "node:path";
import type { Sitting } from "../brief/render.ts";
import { type Dispatch, type DispatchSettings, startDispatch } from "../dispatch/dispatch.ts";
import { callFor, mostCost } from "../dispatch/exchange.ts";
import { Purse } from "../dispatch/purse.ts";
import { MootError } from "../error.ts";
import { type Census, censusOf } from "../plan/census.ts";
import { isUnfinished } from "../plan/procedure.ts";
import { isSettled, reasonOf } from "../plan/state.ts";
import type { Poll } from "../plan/study.ts";
import type { OpenRun } from "../store/run.ts";
import { findRun } from "../store/runs.ts";
import { type Context, type Result, surroundings } from "./context.ts";
import type { Crew } from "./crew.ts";
import type { Forecast } from "./forecast.ts";
import { earlierAnswers } from "./reuse.ts";
import { type Route, recordRoute } from "./route.ts";
import { type Conclusion, conclude, gateStatus } from "./tally.ts";

export interface DriveResult extends Result, Conclusion, Census {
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
export type Work = (dispatch: Dispatch) => Promise<void> | Promise<string | undefined>;

const SKIPPED_FOR_GOOD =
  "A job that was invalid twice is not asked again. To ask those afresh and keep the other answers, repeat the run with";

function refuseUnfit({ study }: Sitting, { lanes }: Crew, route: Route): void {
  for (const { backend, price } of lanes) {
    const need =
      study.definition.kind === "fanout" ? "A fan-out writes files" : route.readRepo && "--read-repo reads files";
    if (need && !backend.tools) {
      throw new MootError(
        "refused",
        `${need}, which ${backend.name} cannot do. Use an agent CLI, such as --backend claude or --backend codex.`,
      );
    }
    if (route.maxCost !== undefined && !price && !backend.reportsCost) {
      const model = backend.model ?? `the default model of ${backend.name}`;
      throw new MootError(
        "invalid-input",
        `--max-cost needs a price, and none is known for ${model}. Give it in dollars per million tokens: --price INPUT,OUTPUT.`,
      );
    }
  }
}

/** Asks, in one question, about all the spending that only the project's files have chosen. */
async function askAboutProject({ study }: Sitting, crew: Crew, route: Route, context: Context): Promise<void> {
  const { calls, approval } = study.manifest;
  const isAgreed = approval === "user" || route.approved || route.sizeAgreed;
  const wishes = [
    ...crew.unasked.map((name) => `${name}, which is paid for with your key`),
    ...crew.dearer.map((model) => `the model ${model}, which may cost more than yours`),
  ];
  if (calls > crew.budget && !isAgreed) wishes.push(`${calls} calls, where your budget is ${crew.budget}`);
  const { consent } = surroundings(context, route.yes);
  if (wishes.length) await consent(`Only this project's files ask for ${wishes.join("; and ")}. Go ahead?`);
  route.trusted = [...route.trusted, ...crew.unasked];
  route.trustedModels = [...route.trustedModels, ...crew.dearer];
  route.sizeAgreed ||= calls > crew.budget;
}

/** All that may refuse a run, or needs a person's word, before its first call. */
export async function clear(sitting: Sitting, crew: Crew, route: Route, context: Context): Promise<Work> {
  const { notify } = surroundings(context);
  refuseUnfit(sitting, crew, route);
  if (route.reuse) route.reuse = path.basename(findRun(context, route.reuse));
  await askAboutProject(sitting, crew, route, context);
  const loose =
    route.maxCost === undefined
      ? []
      : crew.lanes.filter(({ backend }) => !backend.bounded && backend.billing !== "free");
  for (const { backend } of loose)
    notify(`On ${backend.name} the cost cap is best effort: Moot cannot bound what one call uses.`);
  if (sitting.study.definition.kind !== "fanout") return crew.work;
  return (await import("./fanout.ts")).prepareFanout(sitting.study as Poll, route, context);
}

/** An earlier call of unknown cost counts as the most that it can have cost. */
function purseFor(run: OpenRun, { laneOf }: Crew, capUsd: number): Purse {
  const { costUsd, unknownCost } = run.state.spend;
  const [job] = run.procedure.jobs(run.state.stage);
  return new Purse(capUsd, costUsd + unknownCost * (job ? mostCost(laneOf(job), callFor(run, job, 0)) : 0));
}

function progressOf({ state, study }: OpenRun, { onProgress }: Context): DispatchSettings["onSettled"] {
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
  crew: Crew,
  work: Work,
  route: Route,
  context: Context,
): Promise<DriveResult> {
  const { procedure, state, study } = run;
  const { id } = study.manifest;
  recordRoute(context, run, route, surroundings(context).notify);
  context.onProgress?.({ type: "start", text: `Run ${id} has started.`, run: id });
  const dispatch = startDispatch({
    run,
    lanes: crew.lanes,
    laneOf: crew.laneOf,
    purse: route.maxCost === undefined ? undefined : purseFor(run, crew, route.maxCost),
    workspace: route.readRepo ? { dir: context.dir, access: "read" } : undefined,
    signal: context.signal,
    reuse: route.reuse && route.reuse !== id ? earlierAnswers(context, route.reuse) : undefined,
    onSettled: progressOf(run, context),
  });
  const next = await work(dispatch);
  const reason = dispatch.paused.aborted && !procedure.complete(state) ? String(dispatch.paused.reason) : undefined;
  dispatch.pause("Ended.");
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
    ...censusOf(procedure, state, 30),
    ...conclusion,
    next: `moot ${owed ? "resume" : "report"} ${id}${reason?.endsWith("--max-cost.") ? " --max-cost USD" : ""}`,
  };
}
