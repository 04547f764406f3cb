import path from "node:path";
import type { Env } from "../../process/find.ts";
import type { Task } from "../../spec/nexus-plan.ts";
import { lstat } from "../workspace/listing.ts";
import { checkEnvironment, runCommand, scriptPrint } from "./commands.ts";
import type { TaskAnswer } from "./finding.ts";
import { type Finding, findingAbout } from "./finding.ts";
import { newEscapingLinks } from "./links.ts";

/** Where work is judged: the project itself, or its place in a worktree. */
export interface CheckFolder {
  dir: string;
  env: Env;
  signal?: AbortSignal;
}

/** A task's work, by path. */
export interface Work {
  task: Task;
  changed: string[];
  outOfScopeChanges: string[];
}

export function alteredScripts(dir: string, scripts: Record<string, string>): Finding[] {
  const altered = Object.keys(scripts).filter((name) => (scriptPrint(dir, name) ?? "") !== scripts[name]);
  return findingAbout(
    altered,
    (list) =>
      `A resource or check script was altered after the run was created: ${list}. Restore it, or begin a new run.`,
  );
}

/** All that can be found wrong with work without running anything. */
export function examine(
  dir: string,
  { task, changed, outOfScopeChanges }: Work,
  scripts: Record<string, string>,
): Finding[] {
  const missing = task.artifacts.filter((name) => !lstat(path.join(dir, name)));
  return [
    ...findingAbout(outOfScopeChanges, (list) => `Changed outside the scope (${task.scope.join(", ")}): ${list}.`).map(
      (finding) => ({
        ...finding,
        stray: true,
      }),
    ),
    ...alteredScripts(dir, scripts),
    ...newEscapingLinks(dir, task, changed),
    ...findingAbout(missing, (list) => `An artifact is missing: ${list}.`),
  ];
}

/** A task that changed nothing, and answers no where the tally counts, was not done. */
export function notDone({ deniedField }: TaskAnswer, changed: number): Finding[] {
  if (!deniedField || changed > 0) return [];
  return [{ message: `Not done: no file was changed, and "${deniedField}" is false in the answer.` }];
}

/** Runs every check, so that one attempt hears of all its failures. */
export async function runChecks(site: CheckFolder, task: Task): Promise<Finding[]> {
  const env = { ...checkEnvironment(site.env), MOOT_TASK: task.id };
  const findings: Finding[] = [];
  for (const check of task.checks) {
    const failure = await runCommand(`Check ${check.id}`, check, { ...site, env });
    if (failure) findings.push({ ...failure, check: check.id });
    if (site.signal?.aborted) break;
  }
  return findings;
}
