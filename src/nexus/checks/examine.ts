import path from "node:path";
import type { Task } from "../../spec/nexus-plan.ts";
import type { TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { lstat } from "../workspace/listing.ts";
import { type CommandEnv, checkEnvironment, runCommand, scriptHash } from "./commands.ts";
import { type CheckFinding, findingAbout, type TaskAnswer } from "./finding.ts";
import { newEscapingLinks } from "./links.ts";

/** A task, and where its work is checked: the project itself, or its place in a worktree. */
export interface CheckedTask extends CommandEnv {
  nexus: OpenNexus;
  taskState: TaskState;
}

export function alteredScripts(dir: string, scripts: Record<string, string>): CheckFinding[] {
  const altered = Object.keys(scripts).filter((name) => scriptHash(dir, name) !== scripts[name]);
  const cause = "A resource or check script was altered after the run was created";
  return findingAbout(altered, (list) => `${cause}: ${list}. Restore it, or begin a new run.`);
}

/** All that can be found wrong with a task's changes without running anything. */
export function examine(work: CheckedTask, changed: string[], outOfScope: string[]): CheckFinding[] {
  const { dir, nexus, taskState } = work;
  const { task } = taskState;
  const outside = findingAbout(outOfScope, (list) => `Changed outside the scope (${task.scope.join(", ")}): ${list}.`);
  const missing = task.artifacts.filter((name) => !lstat(path.join(dir, name)));
  return [
    ...outside.map((finding) => ({ ...finding, stray: true })),
    ...alteredScripts(dir, nexus.scripts),
    ...newEscapingLinks(dir, task, changed),
    ...findingAbout(missing, (list) => `An artifact is missing: ${list}.`),
  ];
}

/** What is wrong with the answer. A task that changed nothing, and answers no where the tally counts, was not done. */
export function answerFindings({ findings, deniedField }: TaskAnswer, changedFiles: number): CheckFinding[] {
  if (!deniedField || changedFiles > 0) return findings;
  return [...findings, { message: `Not done: no file was changed, and "${deniedField}" is false in the answer.` }];
}

/** Runs every check, so that one attempt hears of all its failures. */
export async function runChecks(context: CommandEnv, task: Task): Promise<CheckFinding[]> {
  const env = { ...checkEnvironment(context.env), MOOT_TASK: task.id };
  const findings: CheckFinding[] = [];
  for (const check of task.checks) {
    const failure = await runCommand(`Check ${check.id}`, check, { ...context, env });
    if (failure) findings.push({ ...failure, check: check.id });
    if (context.signal?.aborted) break;
  }
  return findings;
}
