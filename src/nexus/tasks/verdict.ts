import fs from "node:fs";
import path from "node:path";
import { inScope, type Task } from "../../spec/nexus-plan.ts";
import { answerFindings, type CheckedTask, examine, runChecks } from "../checks/examine.ts";
import { type CheckFinding, findingAbout, type TaskAnswer } from "../checks/finding.ts";
import type { FileChange, Replaced, Step } from "../events.ts";
import { attemptFile, changedPaths, type TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { GENERATED } from "../workspace/listing.ts";
import type { Capture, ShadowRepo, Snapshot } from "../workspace/shadow-repo.ts";
import { applyStaged, stage } from "../workspace/staging.ts";
import { uncommittedAmong } from "../workspace/uncommitted.ts";
import { writePatch, writeUndoPatch } from "../workspace/undo.ts";
import { keepVersions } from "../workspace/versions.ts";
import type { Worktree } from "../workspace/worktree.ts";

export interface WorktreeAttempt extends CheckedTask {
  shadow: ShadowRepo;
  worktree: Worktree;
  /** The user's files when it began. */
  snapshot: Snapshot;
  /** The worktree's files once `setup` had run. */
  base: Capture;
}

const stagingFolder = ({ folder }: OpenNexus, task: Task): string => path.join(folder, `staged.${task.id}`);

const pathsOf = (changes: readonly FileChange[]): string[] => changes.map((change) => change.path);

/** Records the agent's work, and keeps it in a file that `git apply` takes. */
export async function captureWork(attempt: WorktreeAttempt): Promise<Capture & { patch?: string }> {
  const work = await attempt.shadow.capture(attempt.worktree);
  if (work.tree === attempt.base.tree) return work;
  return { ...work, patch: await writePatch(attempt, "patch", [attempt.base.tree, work.tree]) };
}

/** The task's changes as the checks left them, each against the user's own file. */
async function changesToApply(attempt: WorktreeAttempt, work: Capture, changes: FileChange[]): Promise<FileChange[]> {
  const { shadow, worktree, taskState, snapshot, base } = attempt;
  const tree = taskState.task.checks.length > 0 ? await shadow.refresh(worktree) : work.tree;
  if (tree === work.tree && base.tree === snapshot.tree) return changes;
  const own = new Set(pathsOf(await shadow.changes(base.tree, tree)).filter((name) => inScope(taskState.task, name)));
  return (await shadow.changes(snapshot.tree, tree)).filter((change) => own.has(change.path));
}

/** What git ignores is not applied, so it moves to the run's folder: it is not lost, and no check can rely on it. */
function setAsideIgnored(attempt: WorktreeAttempt, work: Capture): string[] {
  const { nexus, shadow, worktree, taskState, snapshot, base, dir } = attempt;
  const installed = new Set(base === snapshot ? worktree.dependencies.names : base.ignored);
  const written = work.ignored.filter((name) => !installed.has(name) && !GENERATED.test(name));
  const names = written.map((name) => shadow.fromProject(name)).filter((name) => inScope(taskState.task, name));
  for (const name of names) {
    const kept = path.join(nexus.folder, attemptFile(taskState.task.id, taskState.attempts, "ignored"), name);
    fs.cpSync(path.join(dir, name), kept, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(path.join(dir, name), { recursive: true });
  }
  return names;
}

function examineChanges(attempt: WorktreeAttempt, changed: string[]): CheckFinding[] {
  const outOfScope = changed.filter((name) => !inScope(attempt.taskState.task, name));
  return examine(attempt, changed, outOfScope);
}

/** What the agent did to the dependencies is undone first, so that it decides no check. */
async function checkWork(attempt: WorktreeAttempt): Promise<CheckFinding[]> {
  const { worktree, taskState } = attempt;
  if (taskState.task.checks.length > 0) await worktree.dependencies.restore();
  return runChecks(attempt, taskState.task);
}

/** The uncommitted files that this work will change, with the patch that restores them. */
async function replacedBy(attempt: WorktreeAttempt, changed: string[]): Promise<Replaced | undefined> {
  const { nexus, dir, env } = attempt;
  const paths = await uncommittedAmong(nexus.dir, changed, env);
  if (paths.length === 0) return undefined;
  return { paths, undo: await writeUndoPatch(attempt, changed, { before: nexus.dir, after: dir }) };
}

/** Verifies an agent's work, and stages it if it passes. No check runs on work that fails examination. */
export async function judge(attempt: WorktreeAttempt, answer: TaskAnswer): Promise<Step> {
  const { nexus, shadow, taskState, snapshot, base, dir, signal } = attempt;
  const task = taskState.task.id;
  const { patch, ...work } = await captureWork(attempt);
  const changes = await shadow.changes(base.tree, work.tree);
  const paths = pathsOf(changes);
  const rejected = (findings: CheckFinding[]): Step => ({ type: "rejected", task, findings, paths, patch });
  const ignored = setAsideIgnored(attempt, work);
  const answerFaults = answerFindings(answer, changes.length);
  if (answer.blocked) return { type: "rejected", task, findings: answerFaults, patch, final: true, outcome: "blocked" };
  const faults = examineChanges(attempt, paths);
  const failures = faults.length > 0 ? faults : await checkWork(attempt);
  if (failures.length > 0 || answerFaults.length > 0) {
    if (signal?.aborted) return interruption(taskState, "Interrupted.", patch);
    const leftOut = findingAbout(ignored, (list) => `Git ignores ${list}, so that is neither checked nor applied.`);
    return rejected([...failures, ...answerFaults, ...leftOut]);
  }
  const staged = await changesToApply(attempt, work, changes);
  const faultsAfterChecks = examineChanges(attempt, pathsOf(staged));
  if (faultsAfterChecks.length > 0) return rejected(faultsAfterChecks);
  const replaced = await replacedBy(attempt, pathsOf(staged));
  for (const side of [nexus.dir, dir]) keepVersions(nexus, taskState, side, pathsOf(staged));
  stage(stagingFolder(nexus, taskState.task), dir, staged);
  const { reply, by } = answer;
  return { type: "verified", task, reply, by, staged, ignored, patch, replaced, recheck: base !== snapshot };
}

/** The end of an attempt that stopped halfway. Its worktree held all its files, so only other effects can remain. */
export function interruption({ task }: TaskState, reason: string, patch?: string): Step {
  if (task.idempotent) return { type: "interrupted", task: task.id, reason, patch };
  const message = `It is not idempotent, so see what it did before you retry it. It ended early: ${reason}`;
  return { type: "rejected", task: task.id, findings: [{ message }], patch };
}

/** Moves verified work into the project. After a kill it does only what is left. */
export function applyWork(nexus: OpenNexus, taskState: TaskState): void {
  const staging = stagingFolder(nexus, taskState.task);
  if (!fs.existsSync(staging)) {
    nexus.append(interruption(taskState, "Its staged work is gone."));
    return;
  }
  const task = taskState.task.id;
  const conflicts = applyStaged(staging, nexus.dir, taskState.staged ?? []);
  const cause = "Not applied, since you changed these files meanwhile";
  const hint = "A file that git ignores can be in the way too.";
  const findings = findingAbout(conflicts, (list) => `${cause}: ${list}. ${hint}`);
  if (findings.length > 0) nexus.append({ type: "rejected", task, findings, final: true });
  else nexus.append({ type: "accepted", task, changed: changedPaths(taskState).length > 0 });
  fs.rmSync(staging, { recursive: true });
}
