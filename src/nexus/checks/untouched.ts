import { randomUUID } from "node:crypto";
import type { Plan, Task } from "../../spec/nexus-plan.ts";
import { findRepository } from "../workspace/repository.ts";
import { withShadowRepo } from "../workspace/shadow-repo.ts";
import { claimedPaths } from "../workspace/watch.ts";
import { dependenciesFor, newWorktree, resetWorktree } from "../workspace/worktree.ts";
import { type CommandEnv, pinScripts } from "./commands.ts";
import { runChecks } from "./examine.ts";
import type { CheckFinding } from "./finding.ts";

/** Runs a task's checks in a worktree like those that the agents will get, before the plan has a run. */
export async function checkUntouched(project: CommandEnv, plan: Plan, task: Task): Promise<CheckFinding[]> {
  const { dir, env, signal } = project;
  const wanted = [...claimedPaths(plan), ...Object.keys(pinScripts(dir, plan))];
  const repository = await findRepository(dir, env);
  return withShadowRepo({ owner: randomUUID(), repository, wanted, env }, async (shadow) => {
    const worktree = newWorktree(shadow);
    const snapshot = await shadow.snapshot();
    await resetWorktree(shadow, worktree, snapshot, dependenciesFor(plan, shadow, snapshot));
    return runChecks({ dir: worktree.dir, env: worktree.dependencies.redirect(env), signal }, task);
  });
}
