import { MootError, messageOf } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { paragraphs, some } from "../../text/words.ts";
import { groupFailures, needsCombinedCheck, tasksToRecheck } from "../checks/combined.ts";
import type { Finding } from "../checks/finding.ts";
import { type RepeatedFailure, RepeatedFailures, shouldPause } from "../checks/repeated-failures.ts";
import { openTasks, type TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import type { Repository } from "../workspace/repository.ts";
import { ShadowRepo } from "../workspace/shadow-repo.ts";
import { claimedPaths } from "../workspace/watch.ts";
import { type Worktree, WorktreePool } from "../workspace/worktree.ts";
import { attempt, checkProject, type TaskContext, type TaskWorker } from "./attempt.ts";
import { awaited, hasAttemptLeft, type NexusRun, nextCommand } from "./order.ts";
import { deliver, interruption } from "./verdict.ts";

export interface UnattendedSettings {
  repository: Repository;
  ask: TaskWorker;
  /** How many tasks may be at work at once. */
  concurrency: number;
  env: Env;
  signal?: AbortSignal;
  /** True once no further attempt should start. */
  paused(): boolean;
  pause(reason: string): void;
  /** Told before the checks run on the combined work. */
  onCombinedCheck(): void;
  /** Told after each attempt. */
  onAttempt(one: TaskState): void;
}

export const needsAttempt = (one: TaskState): boolean =>
  one.phase === "ready" || (one.phase === "rejected" && !one.final && one.task.idempotent && hasAttemptLeft(one));

/** Applied work would be charged to a task that is open in the project itself. */
export function refuseOpenTasks(nexus: NexusRun): void {
  const open = openTasks(nexus.state);
  if (open.length === 0) return;
  const advice = `Accept or cancel what was started by hand first: ${some(open.map(({ task }) => task.id))}. After "cancel" and "retry", a task can run unattended.`;
  throw new MootError(
    "refused",
    `${nexus.id} cannot run unattended yet. ${advice}\nNext: ${nextCommand(nexus, open[0])}`,
  );
}

/** Finishes what a killed process left halfway. */
export function recover(nexus: OpenNexus): void {
  for (const one of nexus.state.tasks.values()) {
    if (one.phase === "started") nexus.append(interruption(one, "Moot was stopped."));
    else if (one.phase === "verified") deliver(nexus, one);
  }
}

async function work(context: TaskContext, worktree: Worktree, one: TaskState): Promise<void> {
  const { nexus, shadow, signal } = context;
  nexus.append({ type: "started", task: one.task.id, unattended: true });
  try {
    nexus.append(await attempt(context, worktree, one));
  } catch (error) {
    nexus.append(interruption(one, messageOf(error)));
    if (!signal?.aborted) throw error;
  }
  if (one.phase === "verified") await shadow.inTurn(async () => deliver(nexus, one));
}

const WORKTREE_ADVICE =
  'A worktree has none of the files that git ignores, such as node_modules. If the check needs them, add a "setup" command that installs them, and begin a new run. For any other cause, fix it and resume.';

function pauseReason({ finding, tasks, failsUntouched }: RepeatedFailure): string {
  const names = some([...tasks].map(({ task }) => task.id));
  const evidence = failsUntouched ? "it fails without their work too" : "no task's work has passed it";
  const cause = `A check failed in the same way for ${names}, and ${evidence}. ${finding.message}`;
  return paragraphs(cause, finding.output, WORKTREE_ADVICE);
}

/** Finds out whether the check also fails before any agent has worked. */
async function tryUntouched(context: TaskContext, worktree: Worktree, failure: RepeatedFailure): Promise<void> {
  const [first] = failure.tasks;
  const findings = await checkProject(context, worktree, first as TaskState);
  failure.failsUntouched = findings.some(({ check }) => check === failure.finding.check);
}

/** Pauses the run. The failure was not the tasks' fault, so each gets another attempt when it goes on. */
function pauseOn(failure: RepeatedFailure, { nexus }: TaskContext, shift: UnattendedSettings): void {
  shift.pause(pauseReason(failure));
  for (const one of failure.tasks) {
    const spent = one.phase === "rejected" && !one.final && !hasAttemptLeft(one);
    if (spent && one.task.idempotent) nexus.append({ type: "retried", task: one.task.id });
  }
}

/** Starts each task once its dependencies are accepted. While a check keeps failing alike, one runs at a time. */
async function schedule(context: TaskContext, shift: UnattendedSettings, pool: WorktreePool): Promise<void> {
  const { nexus } = context;
  // Untried tasks go first, so that the same few cannot pause every resume.
  const waiting = [...nexus.state.tasks.values()].filter(needsAttempt).sort((a, b) => a.attempts - b.attempts);
  const repeated = new RepeatedFailures([...nexus.state.tasks.values()]);
  const isFree = (one: TaskState): boolean => awaited(nexus, one).length === 0;
  const attemptTask = async (one: TaskState, worktree: Worktree): Promise<void> => {
    await work(context, worktree, one);
    shift.onAttempt(one);
    repeated.record(one);
    if (one.phase === "rejected" && needsAttempt(one)) waiting.unshift(one);
  };
  await pool.drain((busy) => {
    const suspects = repeated.suspects();
    const width = suspects.length > 0 ? 1 : shift.concurrency;
    const next = waiting.find(isFree);
    if (!next || busy >= width || shift.paused()) return undefined;
    const proven = suspects.find(shouldPause);
    if (proven) {
      pauseOn(proven, context, shift);
      return undefined;
    }
    const untried = suspects.find(({ persists, failsUntouched }) => persists && failsUntouched === undefined);
    if (untried) return (worktree) => tryUntouched(context, worktree, untried);
    waiting.splice(waiting.indexOf(next), 1);
    return (worktree) => attemptTask(next, worktree);
  });
}

/** Each task's checks get a fresh worktree, as they did the first time. */
async function checkCombined(context: TaskContext, shift: UnattendedSettings, pool: WorktreePool): Promise<void> {
  const { nexus } = context;
  const waiting = tasksToRecheck(nexus.state);
  const results = new Map<TaskState, Finding[]>();
  shift.onCombinedCheck();
  await pool.drain((busy) => {
    const one = busy < shift.concurrency && !shift.paused() ? waiting.shift() : undefined;
    return one && (async (worktree) => void results.set(one, await checkProject(context, worktree, one)));
  });
  if (!shift.paused()) nexus.append({ type: "combined", failures: groupFailures(nexus.state, results) });
}

/** Works through every task that is owed, each in a worktree, and then checks the combined work. */
export async function runTasks(nexus: OpenNexus, shift: UnattendedSettings): Promise<void> {
  const { repository, ask, env, signal } = shift;
  const shadow = new ShadowRepo(
    nexus.folder,
    repository,
    [...claimedPaths(nexus.plan), ...Object.keys(nexus.scripts)],
    env,
  );
  try {
    await shadow.init();
    const context = { nexus, shadow, ask, env, signal };
    const pool = new WorktreePool(shadow);
    await schedule(context, shift, pool);
    if (!shift.paused() && needsCombinedCheck(nexus.state)) await checkCombined(context, shift, pool);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await shadow.close();
  }
}
