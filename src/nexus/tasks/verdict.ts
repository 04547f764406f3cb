import fs from "node:fs";
import path from "node:path";
import { inScope, type Task } from "../../spec/nexus-plan.ts";
import { type CheckFolder, examine, notDone, runChecks } from "../checks/examine.ts";
import type { TaskAnswer } from "../checks/finding.ts";
import { type Finding, findingAbout } from "../checks/finding.ts";
import { changedPaths, type FileChange, ignoredFolder, type Replaced, type Step, type TaskState } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { GENERATED } from "../workspace/listing.ts";
import type { Capture, ShadowRepo, Snapshot } from "../workspace/shadow-repo.ts";
import { applyStaged, stage } from "../workspace/staging.ts";
import { uncommittedAmong } from "../workspace/uncommitted.ts";
import { writeUndoPatch } from "../workspace/undo.ts";
import type { Worktree } from "../workspace/worktree.ts";

/** An attempt in its worktree. */
export interface WorktreeAttempt extends CheckFolder {
  nexus: OpenNexus;
  shadow: ShadowRepo;
  worktree: Worktree;
  one: TaskState;
  /** The user's files when it began. */
  snapshot: Snapshot;
  /** The worktree's files once `setup` had run. */
  base: Capture;
}

const stagingOf = ({ folder }: OpenNexus, task: Task): string => path.join(folder, `staged.${task.id}`);

const pathsOf = (changes: readonly FileChange[]): string[] => changes.map((change) => change.path);

/** Records the agent's work, and keeps it in a file that `git apply` takes. */
export async function collect({
  nexus,
  shadow,
  worktree,
  one,
  base,
}: WorktreeAttempt): Promise<Capture & { patch?: string }> {
  const work = await shadow.capture(worktree);
  if (work.tree === base.tree) return work;
  const file = path.join(nexus.folder, `${one.task.id}-attempt-${one.attempts}.patch`);
  await shadow.git(["diff-tree", "-r", "--patch", "--binary", `--output=${file}`, base.tree, work.tree]);
  return { ...work, patch: path.relative(nexus.dir, file).replaceAll(path.sep, "/") };
}

/** The task's changes as the checks left them, each against the user's own file. */
async function deliverable(trial: WorktreeAttempt, work: Capture, changes: FileChange[]): Promise<FileChange[]> {
  const { shadow, worktree, one, snapshot, base } = trial;
  const tree = one.task.checks.length > 0 ? await shadow.refresh(worktree) : work.tree;
  if (tree === work.tree && base.tree === snapshot.tree) return changes;
  const own = new Set(pathsOf(await shadow.changes(base.tree, tree)).filter((name) => inScope(one.task, name)));
  return (await shadow.changes(snapshot.tree, tree)).filter((change) => own.has(change.path));
}

/** What git ignores is not applied, so it moves to the run's folder: it is not lost, and no check can rely on it. */
function setAsideIgnored({ nexus, shadow, one, snapshot, base, dir }: WorktreeAttempt, work: Capture): string[] {
  const installed = new Set(base === snapshot ? [] : base.ignored);
  const written = work.ignored.filter((name) => !installed.has(name) && !GENERATED.test(name));
  const names = written.map((name) => shadow.fromProject(name)).filter((name) => inScope(one.task, name));
  for (const name of names) {
    const kept = path.join(nexus.folder, ignoredFolder(one.task.id, one.attempts), name);
    fs.cpSync(path.join(dir, name), kept, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(path.join(dir, name), { recursive: true });
  }
  return names;
}

function inspect({ dir, nexus, one: { task } }: WorktreeAttempt, changes: readonly FileChange[]): Finding[] {
  const changed = pathsOf(changes);
  return examine(
    dir,
    { task, changed, outOfScopeChanges: changed.filter((name) => !inScope(task, name)) },
    nexus.scripts,
  );
}

/** The uncommitted files that this work will change, with the patch that restores them. */
async function replacedBy(
  { nexus, shadow, one, dir, env }: WorktreeAttempt,
  staged: FileChange[],
): Promise<Replaced | undefined> {
  const changed = pathsOf(staged);
  const paths = await uncommittedAmong(nexus.dir, changed, env);
  if (paths.length === 0) return undefined;
  return { paths, undo: await writeUndoPatch(nexus, shadow, one, { paths: changed, before: nexus.dir, after: dir }) };
}

/** Verifies an agent's work, and stages it if it passes. No check runs on work that has strayed. */
export async function judge(trial: WorktreeAttempt, answered: TaskAnswer): Promise<Step> {
  const { reply, by } = answered;
  const { nexus, shadow, one, base, dir, signal } = trial;
  const { patch, ...work } = await collect(trial);
  const changes = await shadow.changes(base.tree, work.tree);
  const paths = pathsOf(changes);
  const rejected = (findings: Finding[]): Step => ({ type: "rejected", task: one.task.id, findings, paths, patch });
  const ignored = setAsideIgnored(trial, work);
  const unanswered = [...answered.findings, ...notDone(answered, changes.length)];
  if (answered.blocked)
    return { type: "rejected", task: one.task.id, findings: unanswered, patch, final: true, outcome: "blocked" };
  const faults = inspect(trial, changes);
  const findings = [...(faults.length > 0 ? faults : await runChecks(trial, one.task)), ...unanswered];
  if (findings.length > 0)
    findings.push(...findingAbout(ignored, (list) => `Git ignores ${list}, so that is neither checked nor applied.`));
  if (findings.length > 0) return signal?.aborted ? interruption(one, "Interrupted.", patch) : rejected(findings);
  const staged = await deliverable(trial, work, changes);
  const spoiled = inspect(trial, staged);
  if (spoiled.length > 0) return rejected(spoiled);
  const replaced = await replacedBy(trial, staged);
  stage(stagingOf(nexus, one.task), dir, staged);
  const recheck = base !== trial.snapshot;
  return { type: "verified", task: one.task.id, reply, by, staged, ignored, patch, replaced, recheck };
}

/** The end of an attempt that stopped halfway. Its worktree held all its files, so only other effects can remain. */
export function interruption({ task }: TaskState, reason: string, patch?: string): Step {
  if (task.idempotent) return { type: "interrupted", task: task.id, reason, patch };
  const message = `It is not idempotent, so see what it did before you retry it. It ended early: ${reason}`;
  return { type: "rejected", task: task.id, findings: [{ message }], patch };
}

/** Moves verified work into the project. After a kill it does only what is left. */
export function deliver(nexus: OpenNexus, one: TaskState): void {
  const staging = stagingOf(nexus, one.task);
  const task = one.task.id;
  if (fs.existsSync(staging)) {
    const conflicts = applyStaged(staging, nexus.dir, one.staged ?? []);
    const findings = findingAbout(
      conflicts,
      (list) =>
        `Not applied, since you changed these files meanwhile: ${list}. A file that git ignores can be in the way too.`,
    );
    if (findings.length > 0) nexus.append({ type: "rejected", task, findings, final: true });
    else nexus.append({ type: "accepted", task, changed: changedPaths(one).length > 0 });
    fs.rmSync(staging, { recursive: true });
  } else nexus.append(interruption(one, "Its staged work is gone."));
}
