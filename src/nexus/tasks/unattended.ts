import { messageOf } from "../../error.ts";
import { paragraphs, some } from "../../text/words.ts";
import { groupFailures, needsCombinedCheck, recheckGroups } from "../checks/combined.ts";
import type { CheckFinding } from "../checks/finding.ts";
import { type RepeatedFailure, RepeatedFailures, shouldPause } from "../checks/repeated-failures.ts";
import { openTasks, type TaskState } from "../state.ts";
import type { Nexus, OpenNexus } from "../store.ts";
import type { Repository } from "../workspace/repository.ts";
import { withShadowRepo } from "../workspace/shadow-repo.ts";
import { claimedPaths } from "../workspace/watch.ts";
import { type Drain, type Worktree, worktreePool } from "../workspace/worktree.ts";
import { checkProject, runAttempt, type TaskContext } from "./attempt.ts";
import { awaited, hasAttemptLeft, nextCommand, refusal } from "./order.ts";
import { applyWork, interruption } from "./verdict.ts";

interface UnattendedSettings extends Pick<TaskContext, "ask" | "env" | "signal"> {
  repository: Repository;
  concurrency: number;
  /** True once no further attempt should start. */
  paused(): boolean;
  pause(reason: string): void;
  /** Called before the checks run on the combined work. */
  onCombinedCheck(): void;
  /** Called after each attempt. */
  onAttempt(taskState: TaskState): void;
}

type UnattendedRun = TaskContext & UnattendedSettings;

const mayRepeat = ({ phase, final, task }: TaskState): boolean => phase === "rejected" && !final && task.idempotent;

export const needsAttempt = (taskState: TaskState): boolean =>
  taskState.phase === "ready" || (mayRepeat(taskState) && hasAttemptLeft(taskState));

/** Applied work would count against a task that is open in the project itself. */
export function refuseOpenTasks(nexus: Nexus): void {
  const open = openTasks(nexus.state);
  if (open.length === 0) return;
  const advice = `Accept or cancel what was started by hand first: ${some(open.map(({ task }) => task.id))}. After "cancel" and "retry", a task can run unattended.`;
  throw refusal(`${nexus.id} cannot run unattended yet. ${advice}`, nextCommand(nexus, open[0]));
}

/** Finishes what a killed process left halfway. */
export function recover(nexus: OpenNexus): void {
  for (const taskState of nexus.state.tasks.values()) {
    if (taskState.phase === "started") nexus.append(interruption(taskState, "Moot was stopped."));
    else if (taskState.phase === "verified") applyWork(nexus, taskState);
  }
}

async function attemptAndApply(run: UnattendedRun, worktree: Worktree, taskState: TaskState): Promise<void> {
  const { nexus, shadow, signal } = run;
  nexus.append({ type: "started", task: taskState.task.id, unattended: true });
  try {
    nexus.append(await runAttempt(run, worktree, taskState));
  } catch (error) {
    nexus.append(interruption(taskState, messageOf(error)));
    if (!signal?.aborted) throw error;
  }
  if (taskState.phase === "verified") await shadow.exclusively(async () => applyWork(nexus, taskState));
}

/** Finds out whether the check also fails before any agent has worked. */
async function tryUntouched(run: UnattendedRun, worktree: Worktree, failure: RepeatedFailure): Promise<void> {
  const [first] = failure.tasks;
  const findings = await checkProject(run, worktree, first as TaskState);
  failure.failsUntouched = findings.some(({ check }) => check === failure.finding.check);
}

const WORKTREE_ADVICE =
  'Of the files that git ignores, a worktree has only installed dependencies. If the check needs others, add a "setup" command that makes them, and begin a new run. For any other cause, fix it and resume.';

/** Pauses the run. The failure was not the tasks' fault, so each gets another attempt when it goes on. */
function pauseOn(run: UnattendedRun, { finding, tasks, failsUntouched }: RepeatedFailure): void {
  const names = some([...tasks].map(({ task }) => task.id));
  const evidence = failsUntouched ? "it fails without their work too" : "no task's work has passed it";
  const cause = `A check failed in the same way for ${names}, and ${evidence}. ${finding.message}`;
  run.pause(paragraphs(cause, finding.output, WORKTREE_ADVICE));
  const spent = [...tasks].filter((taskState) => mayRepeat(taskState) && !hasAttemptLeft(taskState));
  for (const { task } of spent) run.nexus.append({ type: "retried", task: task.id });
}

/** Starts each task once its dependencies are accepted. While a check keeps failing alike, one runs at a time. */
async function schedule(run: UnattendedRun, drain: Drain): Promise<void> {
  const tasks = [...run.nexus.state.tasks.values()];
  // Untried tasks go first, so that the same few cannot pause every resume.
  const waiting = tasks.filter(needsAttempt).sort((a, b) => a.attempts - b.attempts);
  const repeated = new RepeatedFailures(tasks);
  await drain((busy) => {
    const suspects = repeated.suspects();
    const concurrency = suspects.length > 0 ? 1 : run.concurrency;
    const next = waiting.find((taskState) => awaited(run.nexus, taskState).length === 0);
    if (!next || busy >= concurrency || run.paused()) return undefined;
    const proven = suspects.find(shouldPause);
    if (proven) {
      pauseOn(run, proven);
      return undefined;
    }
    const untried = suspects.find(({ persists, failsUntouched }) => persists && failsUntouched === undefined);
    if (untried) return (worktree) => tryUntouched(run, worktree, untried);
    waiting.splice(waiting.indexOf(next), 1);
    return async (worktree) => {
      await attemptAndApply(run, worktree, next);
      run.onAttempt(next);
      repeated.record(next);
      if (next.phase === "rejected" && needsAttempt(next)) waiting.unshift(next);
    };
  });
}

/** Each task's checks get a fresh worktree, as they did the first time. */
async function checkCombined(run: UnattendedRun, drain: Drain): Promise<void> {
  const { nexus } = run;
  const waiting = recheckGroups(nexus);
  const results = new Map<TaskState, CheckFinding[]>();
  run.onCombinedCheck();
  await drain((busy) => {
    const next = busy < run.concurrency && !run.paused() ? waiting.shift() : undefined;
    if (!next) return undefined;
    return async (worktree) => {
      const findings = await checkProject(run, worktree, next[0]);
      for (const taskState of next) results.set(taskState, findings);
    };
  });
  if (!run.paused()) nexus.append({ type: "combined", failures: groupFailures(nexus.state, results) });
}

/** Works through every task that needs an attempt, each in a worktree, and then checks the combined work. */
export async function runTasks(nexus: OpenNexus, settings: UnattendedSettings): Promise<void> {
  const wanted = [...claimedPaths(nexus.plan), ...Object.keys(nexus.scripts)];
  const { repository, env, signal } = settings;
  try {
    await withShadowRepo({ owner: nexus.folder, repository, wanted, env }, async (shadow) => {
      const run = { ...settings, nexus, shadow };
      const drain = worktreePool(shadow);
      await schedule(run, drain);
      if (!run.paused() && needsCombinedCheck(nexus.state)) await checkCombined(run, drain);
    });
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}
