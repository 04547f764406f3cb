import path from "node:path";
import { addedJobs, isFinished, type RunView } from "../engine/procedure.ts";
import { isOwed, reasonOf } from "../engine/state.ts";
import { MootError } from "../error.ts";
import type { OpenRun } from "../store/open-run.ts";
import { findRun } from "../store/runs.ts";
import { chooseDriver } from "./batch/choose.ts";
import { callFor, mostCost } from "./calls.ts";
import { backendEnv, type Context } from "./context.ts";
import { CostCap } from "./cost-cap.ts";
import { estimate, refuseUnpricedCap } from "./forecast.ts";
import { type BackendPool, openPool } from "./pool.ts";
import { earlierAnswers } from "./reuse.ts";
import { heldJobs, type PoolRequest, type RunOptions, recordRunOptions, sortsByItself } from "./run-options.ts";
import { type DriveRun, INTERRUPTED, type Pause, pauseOf, type SessionSettings, startSession } from "./session.ts";
import { askAboutSpending } from "./spending.ts";

/** How a command's work on a run ended. */
export interface Ending {
  pause?: Pause;
  /** The next command, where `resume` would not help. */
  next?: string;
}

function refuseUnsuitable({ run, options }: PoolRequest, { clients }: BackendPool): void {
  const need = run.procedure.writesFiles ? "A fan-out writes files" : options.readRepo && "--read-repo reads files";
  for (const { backend } of clients) {
    if (need && !backend.tools) {
      const advice = "Use an agent CLI, such as --backend claude or --backend codex.";
      throw new MootError("refused", `${need}, which ${backend.name} cannot do. ${advice}`);
    }
  }
}

/** Says what is about to happen, and does all that may refuse the run or needs a person's consent. */
async function preflight(request: PoolRequest, pool: BackendPool): Promise<void> {
  const { options, context } = request;
  const { notify } = backendEnv(context);
  for (const note of estimate(request, pool).notes) notify(note);
  refuseUnsuitable(request, pool);
  refuseUnpricedCap(request, pool);
  if (options.reuse) options.reuse = path.basename(findRun(context, options.reuse));
  await askAboutSpending(pool, request);
  if (options.maxCost === undefined) return;
  for (const { backend } of pool.clients) {
    if (backend.bounded || backend.billing === "free") continue;
    notify(`On ${backend.name} the cost cap is best effort: Moot cannot bound what one call uses.`);
  }
}

/** Opens the backends of a run that may start, and closes them whatever comes of `use`. */
export async function withPool<T>(
  request: PoolRequest,
  use: (pool: BackendPool, driver: DriveRun) => Promise<T>,
): Promise<T> {
  const pool = await openPool(request);
  try {
    const driver = await chooseDriver(pool.clients, request);
    await preflight(request, pool);
    return await use(pool, driver);
  } finally {
    await pool.close();
  }
}

/** An earlier call of unknown cost counts as the most that it can have cost. */
export function costCapFor(run: RunView, { clientOf }: BackendPool, { maxCost }: RunOptions): CostCap | undefined {
  if (maxCost === undefined) return undefined;
  const { costUsd, unknownCost } = run.state.spend;
  const [job] = run.procedure.jobs(run.state.stage);
  const mostUsd = job ? mostCost(clientOf(job), callFor(run, job, 0)) : 0;
  return new CostCap(maxCost, costUsd + unknownCost * mostUsd);
}

function progressReporter(open: OpenRun, { onProgress }: Context): SessionSettings["onSettled"] {
  const { state, study } = open;
  const { id: run, calls } = study.manifest;
  const settled = new Set([...state.jobs].filter(([, job]) => !isOwed(job) && !job.fault).map(([id]) => id));
  const added = new Set<string>();
  return ({ id, added: task }) => {
    if (task && !added.has(id)) for (const other of addedJobs(open)) added.add(other.id);
    const job = state.jobs.get(id);
    const ok = job?.answer !== undefined;
    const text = ok ? `${id} answered` : `${id} skipped: ${reasonOf(job)}`;
    settled.add(id);
    const total = Math.max(settled.size, calls + added.size);
    onProgress?.({ type: "job", text, run, job: id, ok, done: settled.size, total });
  };
}

/** Drives a locked run as far as it goes. */
export async function driveRun(
  run: OpenRun,
  pool: BackendPool,
  driver: DriveRun,
  request: PoolRequest,
): Promise<Ending> {
  const { options, context } = request;
  const { state, study } = run;
  const { id } = study.manifest;
  if (!request.only) recordRunOptions(context, run, options);
  context.onProgress?.({ type: "start", text: `Run ${id} has started.`, run: id });
  const session = startSession({
    ...pool,
    run,
    costCap: costCapFor(run, pool, options),
    workspace: options.readRepo ? { dir: context.dir, access: "read" } : undefined,
    signal: context.signal,
    reuse: options.reuse && options.reuse !== id ? earlierAnswers(context, options.reuse) : undefined,
    held: heldJobs({ ...request, run }),
    sortsByItself: sortsByItself(run, options),
    onSettled: progressReporter(run, context),
  });
  const next = await driver(session);
  const pause = isFinished(run) ? undefined : pauseOf(session);
  // Asking only added jobs does not end a pause of the run's own jobs.
  const staysPaused = request.only && !run.procedure.complete(state);
  // Pausing removes the session's listener from the caller's signal.
  session.pause(INTERRUPTED);
  const hasChanged = pause?.message !== state.records.get("pause");
  if (hasChanged && !staysPaused) run.append({ type: "record", key: "pause", value: pause?.message ?? null });
  return { pause, next };
}
