import { MootError, messageOf } from "../error.ts";
import type { Env } from "../process/find.ts";
import { paragraphs, some } from "../text/words.ts";
import { type Ask, attempt, checkProject, type Shop } from "./attempt.ts";
import { groupFailures, needsCombinedCheck, tasksToRecheck } from "./combined.ts";
import type { Finding } from "./finding.ts";
import { Mirror } from "./mirror.ts";
import { awaited, type Board, hasAttemptLeft, nextCommand } from "./order.ts";
import { type RepeatedFailure, RepeatedFailures } from "./repeated-failures.ts";
import type { Repository } from "./repository.ts";
import { holders, type TaskState } from "./state.ts";
import type { OpenNexus } from "./store.ts";
import { deliver, interruption } from "./verdict.ts";
import { claimedPaths } from "./watch.ts";
import { type Worktree, WorktreePool } from "./worktree.ts";

export interface Shift {
  repository: Repository;
  ask: Ask;
  /** How many tasks may be at work at once. */
  width: number;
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

export const isOwed = (one: TaskState): boolean =>
  one.phase === "ready" || (one.phase === "rejected" && !one.final && one.task.idempotent && hasAttemptLeft(one));

/** Applied work would be charged to a task that is open in the project itself. */
export function refuseOpenTasks(board: Board): void {
  const open = holders(board.state);
  if (open.length === 0) return;
  const advice = `Accept or cancel what was started by hand first: ${some(open.map(({ task }) => task.id))}. After "cancel" and "retry", a task can run unattended.`;
  throw new MootError(
    "refused",
    `${board.id} cannot run unattended yet. ${advice}\nNext: ${nextCommand(board, open[0])}`,
  );
}

/** Finishes what a killed process left halfway. */
export function recover(nexus: OpenNexus): void {
  for (const one of nexus.state.tasks.values()) {
    if (one.phase === "started") nexus.append(interruption(one, "Moot was stopped."));
    else if (one.phase === "verified") deliver(nexus, one);
  }
}

async function work(shop: Shop, worktree: Worktree, one: TaskState): Promise<void> {
  const { nexus, mirror, signal } = shop;
  nexus.append({ type: "started", task: one.task.id, unattended: true });
  try {
    nexus.append(await attempt(shop, worktree, one));
  } catch (error) {
    nexus.append(interruption(one, messageOf(error)));
    if (!signal?.aborted) throw error;
  }
  if (one.phase === "verified") await mirror.inTurn(async () => deliver(nexus, one));
}

const WORKTREE_ADVICE =
  'A worktree has none of the files that git ignores, such as node_modules. If the check needs them, add a "setup" command that installs them, and begin a new run. For any other cause, fix it and resume.';

function pauseReason({ finding, tasks }: RepeatedFailure): string {
  const names = some([...tasks].map(({ task }) => task.id));
  const cause = `A check failed in the same way for ${names}, and it fails without their work too. ${finding.message}`;
  return paragraphs(cause, finding.output, WORKTREE_ADVICE);
}

/** Whether the check also fails before any agent has worked. If it passes there, the agents broke it. */
async function failsUntouched(shop: Shop, worktree: Worktree, { finding, tasks }: RepeatedFailure): Promise<boolean> {
  const [one] = tasks;
  const findings = await checkProject(shop, worktree, one as TaskState);
  return findings.some(({ check }) => check === finding.check);
}

/** Pauses the run. The failure was not the tasks' fault, so each gets another attempt when it goes on. */
function pauseOn(failure: RepeatedFailure, { nexus }: Shop, shift: Shift): void {
  shift.pause(pauseReason(failure));
  for (const one of failure.tasks) {
    const spent = one.phase === "rejected" && !one.final && !hasAttemptLeft(one);
    if (spent && one.task.idempotent) nexus.append({ type: "retried", task: one.task.id });
  }
}

/** Starts each task once its dependencies are accepted. While a check keeps failing alike, one runs at a time. */
async function schedule(shop: Shop, shift: Shift, pool: WorktreePool): Promise<void> {
  const { nexus } = shop;
  // Untried tasks go first, so that the same few cannot pause every resume.
  const waiting = [...nexus.state.tasks.values()].filter(isOwed).sort((a, b) => a.attempts - b.attempts);
  const repeated = new RepeatedFailures(nexus.plan.tasks);
  const isFree = (one: TaskState): boolean => awaited(nexus, one).length === 0;
  const attemptTask = async (one: TaskState, worktree: Worktree): Promise<void> => {
    await work(shop, worktree, one);
    shift.onAttempt(one);
    repeated.record(one);
    if (one.phase === "rejected" && isOwed(one)) waiting.unshift(one);
  };
  const examine = async (failure: RepeatedFailure, worktree: Worktree): Promise<void> => {
    if (await failsUntouched(shop, worktree, failure)) pauseOn(failure, shop, shift);
    else repeated.dismiss(failure);
  };
  await pool.drain((busy) => {
    const suspects = repeated.suspects();
    const width = suspects.length > 0 ? 1 : shift.width;
    const next = waiting.find(isFree);
    if (!next || busy >= width || shift.paused()) return undefined;
    const persistent = suspects.find(({ persists }) => persists);
    if (persistent) return (worktree) => examine(persistent, worktree);
    waiting.splice(waiting.indexOf(next), 1);
    return (worktree) => attemptTask(next, worktree);
  });
}

/** Each task's checks get a fresh worktree, as they did the first time. */
async function checkCombined(shop: Shop, shift: Shift, pool: WorktreePool): Promise<void> {
  const { nexus } = shop;
  const waiting = tasksToRecheck(nexus.state);
  const results = new Map<TaskState, Finding[]>();
  shift.onCombinedCheck();
  await pool.drain((busy) => {
    const one = busy < shift.width && !shift.paused() ? waiting.shift() : undefined;
    return one && (async (worktree) => void results.set(one, await checkProject(shop, worktree, one)));
  });
  if (!shift.paused()) nexus.append({ type: "combined", failures: groupFailures(nexus.state, results) });
}

/** Works through every task that is owed, each in a worktree, and then checks the combined work. */
export async function runTasks(nexus: OpenNexus, shift: Shift): Promise<void> {
  const { repository, ask, env, signal } = shift;
  const mirror = new Mirror(
    nexus.folder,
    repository,
    [...claimedPaths(nexus.plan), ...Object.keys(nexus.scripts)],
    env,
  );
  try {
    await mirror.init();
    const shop = { nexus, mirror, ask, env, signal };
    const pool = new WorktreePool(mirror);
    await schedule(shop, shift, pool);
    if (!shift.paused() && needsCombinedCheck(nexus.state)) await checkCombined(shop, shift, pool);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await mirror.close();
  }
}
