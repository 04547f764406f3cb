import fs from "node:fs";
import path from "node:path";
import { tryGit } from "../../process/git.ts";
import { inScope } from "../../spec/nexus-plan.ts";
import { some } from "../../text/words.ts";
import { type CheckedTask, runChecks } from "../checks/examine.ts";
import type { CheckFinding } from "../checks/finding.ts";
import { type TaskState, unacceptedWork } from "../state.ts";
import type { Nexus } from "../store.ts";
import { isExecutable, isLink } from "./fingerprint.ts";
import { lstat, parentsOf } from "./listing.ts";
import { findRepository } from "./repository.ts";
import { type ShadowRepo, withShadowRepo } from "./shadow-repo.ts";
import { writeUndoPatch } from "./undo.ts";
import { keptVersion } from "./versions.ts";
import { claimedPaths } from "./watch.ts";
import { dependenciesFor, newWorktree, resetWorktree } from "./worktree.ts";

// Work by hand is in the project before it is accepted, and stays there if it never is.

/** The project need not be a repository. Where git is not installed, this gives nothing. */
async function withShadow<T>(work: CheckedTask, use: (shadow: ShadowRepo) => Promise<T>): Promise<T | undefined> {
  const { nexus, dir, env } = work;
  if ((await tryGit(["--version"], { cwd: dir, env })).exitCode !== 0) return undefined;
  const repository = await findRepository(dir, env).catch(() => ({ root: dir, prefix: "", excludeFile: "" }));
  const wanted = [...claimedPaths(nexus.plan), ...Object.keys(nexus.scripts)];
  return withShadowRepo({ owner: nexus.folder, repository, wanted, env }, use);
}

/** The names come from a journal, which may have been shipped with the project. */
const staysInside = (dir: string, name: string): boolean =>
  !name.split(/[\\/]/).includes("..") &&
  parentsOf(name).every((part) => !lstat(path.join(dir, part))?.isSymbolicLink());

/** Makes a task's files, in another folder, what they were before its unaccepted work. False if a version is lost. */
function restoreOriginals(nexus: Nexus, taskState: TaskState, dir: string): boolean {
  const originals = unacceptedWork(nexus.state, taskState);
  for (const [name] of originals)
    if (staysInside(dir, name)) fs.rmSync(path.join(dir, name), { recursive: true, force: true });
  for (const [name, before] of originals) {
    if (before === null) continue;
    const version = keptVersion(nexus, taskState, before);
    if (!version || !staysInside(dir, name)) return false;
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (isLink(before)) fs.symlinkSync(fs.readFileSync(version), file);
    else fs.writeFileSync(file, fs.readFileSync(version), { mode: isExecutable(before) ? 0o755 : 0o644 });
  }
  return true;
}

/** Writes the patch that takes a task's unaccepted work out of the project. */
export async function undoPatchFor(work: CheckedTask): Promise<string | undefined> {
  const { nexus, taskState, dir } = work;
  const paths = unacceptedWork(nexus.state, taskState).map(([name]) => name);
  if (paths.length === 0) return undefined;
  return withShadow(work, async (shadow) => {
    const before = fs.mkdtempSync(path.join(shadow.folder, "before-"));
    if (!restoreOriginals(nexus, taskState, before)) return undefined;
    return writeUndoPatch({ nexus, taskState, shadow }, paths, { before, after: dir });
  });
}

/** The other tasks whose unaccepted work is in the project. One that shares a file with this task cannot be left out. */
function othersInTheWay({ nexus: { state }, taskState }: CheckedTask): TaskState[] {
  return [...state.tasks.values()].filter((other) => {
    const work = unacceptedWork(state, other);
    return other !== taskState && work.length > 0 && !work.some(([name]) => inScope(taskState.task, name));
  });
}

/** Checks that fail in the project may fail on another task's work, so they then run in a copy without it. */
export async function runOwnChecks(work: CheckedTask): Promise<CheckFinding[]> {
  const { nexus, taskState, env, signal } = work;
  const failures = await runChecks(work, taskState.task);
  const others = failures.length > 0 && !signal?.aborted ? othersInTheWay(work) : [];
  if (others.length === 0) return failures;
  const inCopy = await withShadow(work, async (shadow) => {
    const worktree = newWorktree(shadow);
    const snapshot = await shadow.snapshot();
    await resetWorktree(shadow, worktree, snapshot, dependenciesFor(nexus.plan, shadow, snapshot));
    if (!others.every((other) => restoreOriginals(nexus, other, worktree.dir))) return undefined;
    return runChecks({ dir: worktree.dir, env: worktree.dependencies.redirect(env), signal }, taskState.task);
  });
  const theirs = `the unaccepted work of ${some(others.map(({ task }) => task.id))}`;
  const note = inCopy
    ? `It also fails in a copy without ${theirs}, and without what git ignores.`
    : `The cause may be ${theirs}, since no copy could be made without it. That needs git.`;
  return (inCopy ?? failures).map((failure) => ({ ...failure, message: `${failure.message} ${note}` }));
}
