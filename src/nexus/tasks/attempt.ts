import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import type { Task } from "../../spec/nexus-plan.ts";
import { runCommand, setupEnvironment } from "../checks/commands.ts";
import { alteredScripts, runChecks } from "../checks/examine.ts";
import type { Finding, TaskAnswer } from "../checks/finding.ts";
import { escapingLinks } from "../checks/links.ts";
import type { Step, TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import type { ShadowRepo } from "../workspace/shadow-repo.ts";
import { resetWorktree, type Worktree } from "../workspace/worktree.ts";
import { collect, interruption, judge, type WorktreeAttempt } from "./verdict.ts";

/** One request for a task's work. */
export interface TaskRequest {
  task: Task;
  /** What was wrong with the attempt before. */
  findings: readonly Finding[];
  dir: string;
  /** Gives a clean folder again, for a call that is repeated. */
  restart(): Promise<string>;
}

/** Puts an agent to work. A `fault` means that no reply came. */
export type TaskWorker = (assignment: TaskRequest) => Promise<TaskAnswer | { fault: string }>;

export interface TaskContext {
  nexus: OpenNexus;
  shadow: ShadowRepo;
  ask: TaskWorker;
  env: Env;
  signal?: AbortSignal;
}

/** A fault here is the project's and not the agent's, so it stops the run. */
async function prepare(context: TaskContext, worktree: Worktree, one: TaskState): Promise<WorktreeAttempt> {
  const { nexus, shadow, env, signal } = context;
  const snapshot = await shadow.snapshot();
  const { prefix } = shadow.repository;
  const files = snapshot.files.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const [obstacle] = [...alteredScripts(nexus.dir, nexus.scripts), ...escapingLinks(nexus.dir, one.task, files)];
  if (obstacle) throw new MootError("refused", obstacle.message);
  await resetWorktree(shadow, worktree, snapshot);
  const { dir } = worktree;
  const setup = one.task.setup ?? nexus.plan.setup;
  const failure = setup && (await runCommand("The setup", setup, { dir, env: setupEnvironment(env), signal }));
  if (failure) throw new MootError("refused", `${failure.message}\n${failure.output}`.trim());
  return { ...context, dir, worktree, one, snapshot, base: setup ? await shadow.capture(worktree) : snapshot };
}

/** Runs a task's checks on the project as it stands, in a worktree that no agent has touched. */
export async function checkProject(context: TaskContext, worktree: Worktree, one: TaskState): Promise<Finding[]> {
  return runChecks(await prepare(context, worktree, one), one.task);
}

/** One attempt in a worktree, up to its verdict. The user's files are not touched. */
export async function attempt(context: TaskContext, worktree: Worktree, one: TaskState): Promise<Step> {
  let trial = await prepare(context, worktree, one);
  const restart = async (): Promise<string> => {
    trial = await prepare(context, worktree, one);
    return trial.dir;
  };
  const answered = await context.ask({ task: one.task, findings: one.findings, dir: trial.dir, restart });
  return "fault" in answered ? interruption(one, answered.fault, (await collect(trial)).patch) : judge(trial, answered);
}
