import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import type { Task } from "../../spec/nexus-plan.ts";
import { runCommand, setupEnvironment } from "../checks/commands.ts";
import { alteredScripts, runChecks } from "../checks/examine.ts";
import type { CheckFinding, TaskAnswer } from "../checks/finding.ts";
import { escapingLinks } from "../checks/links.ts";
import type { Step } from "../events.ts";
import type { TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import type { ShadowRepo } from "../workspace/shadow-repo.ts";
import { dependenciesFor, resetWorktree, type Worktree } from "../workspace/worktree.ts";
import { captureWork, interruption, judge, type WorktreeAttempt } from "./verdict.ts";

/** One request for a task's work. */
export interface TaskRequest {
  task: Task;
  /** What was wrong with the attempt before. */
  findings: readonly CheckFinding[];
  dir: string;
  /** The user's environment, with its paths to dependencies leading into `dir`. */
  env: Env;
  /** Gives a clean folder again, for a call that is repeated. */
  restart(): Promise<string>;
}

/** Puts an agent to work. A `fault` means that no reply came. */
export type TaskWorker = (request: TaskRequest) => Promise<TaskAnswer | { fault: string }>;

export interface TaskContext {
  nexus: OpenNexus;
  shadow: ShadowRepo;
  ask: TaskWorker;
  env: Env;
  signal?: AbortSignal;
}

/** Fills the worktree and runs `setup`. A failure here is not the agent's fault, so it stops the run. */
async function prepare(run: TaskContext, worktree: Worktree, taskState: TaskState): Promise<WorktreeAttempt> {
  const { nexus, shadow, env, signal } = run;
  const snapshot = await shadow.snapshot();
  const { prefix } = shadow.repository;
  const files = snapshot.files.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const [obstacle] = [...alteredScripts(nexus.dir, nexus.scripts), ...escapingLinks(nexus.dir, taskState.task, files)];
  if (obstacle) throw new MootError("refused", obstacle.message);
  const setup = taskState.task.setup ?? nexus.plan.setup;
  await resetWorktree(shadow, worktree, snapshot, setup ? [] : dependenciesFor(nexus.plan, shadow, snapshot));
  const { dir, dependencies } = worktree;
  const failure = setup && (await runCommand("The setup", setup, { dir, env: setupEnvironment(env), signal }));
  if (failure) throw new MootError("refused", `${failure.message}\n${failure.output}`.trim());
  const base = setup ? await shadow.capture(worktree) : snapshot;
  return { ...run, env: dependencies.redirect(env), dir, worktree, taskState, snapshot, base };
}

/** Runs a task's checks on the project as it stands, in a worktree that no agent has touched. */
export async function checkProject(
  run: TaskContext,
  worktree: Worktree,
  taskState: TaskState,
): Promise<CheckFinding[]> {
  return runChecks(await prepare(run, worktree, taskState), taskState.task);
}

/** One attempt in a worktree, up to its verdict. The user's files are not touched. */
export async function runAttempt(run: TaskContext, worktree: Worktree, taskState: TaskState): Promise<Step> {
  let attempt = await prepare(run, worktree, taskState);
  const restart = async (): Promise<string> => {
    attempt = await prepare(run, worktree, taskState);
    return attempt.dir;
  };
  const { task, findings } = taskState;
  const answer = await run.ask({ task, findings, dir: attempt.dir, env: attempt.env, restart });
  if (!("fault" in answer)) return judge(attempt, answer);
  const { patch } = await captureWork(attempt);
  return interruption(taskState, answer.fault, patch);
}
