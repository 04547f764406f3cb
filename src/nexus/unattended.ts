import { MootError, messageOf } from "../error.ts";
import type { Env } from "../process/find.ts";
import { some } from "../text/words.ts";
import { type Ask, attempt, type Shop } from "./attempt.ts";
import { Mirror } from "./mirror.ts";
import { awaited, type Board, hasAttemptLeft, nextCommand } from "./order.ts";
import type { Repository } from "./repository.ts";
import { holders, type TaskState } from "./state.ts";
import type { OpenNexus } from "./store.ts";
import { deliver, interruption } from "./verdict.ts";
import { claimedPaths } from "./watch.ts";
import { newWorktree, type Worktree } from "./worktree.ts";

export interface Shift {
  repository: Repository;
  ask: Ask;
  /** How many tasks may be at work at once. */
  width: number;
  env: Env;
  signal?: AbortSignal;
  /** True once no further attempt should start. */
  paused(): boolean;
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

async function work(shop: Shop, shift: Shift, worktree: Worktree, one: TaskState): Promise<void> {
  const { nexus, mirror, signal } = shop;
  do {
    nexus.append({ type: "started", task: one.task.id, unattended: true });
    try {
      nexus.append(await attempt(shop, worktree, one));
    } catch (error) {
      nexus.append(interruption(one, messageOf(error)));
      if (!signal?.aborted) throw error;
    }
    if (one.phase === "verified") await mirror.inTurn(async () => deliver(nexus, one));
    shift.onAttempt(one);
  } while (one.phase === "rejected" && isOwed(one) && !shift.paused());
}

/** Starts each task once its dependencies are accepted. After an error, those at work still finish. */
async function schedule(shop: Shop, shift: Shift): Promise<void> {
  const waiting = new Set([...shop.nexus.state.tasks.values()].filter(isOwed));
  const busy = new Set<Promise<void>>();
  const free: Worktree[] = [];
  const errors: unknown[] = [];
  do {
    for (const one of waiting) {
      if (busy.size >= shift.width || errors.length > 0 || shift.paused()) break;
      if (awaited(shop.nexus, one).length > 0) continue;
      waiting.delete(one);
      const worktree = free.pop() ?? newWorktree(shop.mirror);
      const job: Promise<void> = work(shop, shift, worktree, one)
        .then(
          () => void free.push(worktree),
          (error) => void errors.push(error),
        )
        .finally(() => busy.delete(job));
      busy.add(job);
    }
  } while (busy.size > 0 && (await Promise.race(busy).then(() => true)));
  if (errors.length > 0) throw errors[0];
}

/** Works through every task that is owed, each in a worktree. */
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
    await schedule({ nexus, mirror, ask, env, signal }, shift);
  } finally {
    await mirror.close();
  }
}
