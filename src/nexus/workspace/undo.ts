import fs from "node:fs";
import path from "node:path";
import { inScope } from "../../spec/nexus-plan.ts";
import type { CheckedTask } from "../checks/examine.ts";
import type { Replaced, SavedScope } from "../events.ts";
import { attemptFile, type TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";
import { hasRealParents, ignoredIn, lstat } from "./listing.ts";
import { findRepository } from "./repository.ts";
import { type ShadowRepo, withShadowRepo } from "./shadow-repo.ts";
import { uncommittedAmong } from "./uncommitted.ts";

type PatchContext = Pick<CheckedTask, "nexus" | "taskState"> & { shadow: ShadowRepo };

function treeOf(shadow: ShadowRepo, root: string, paths: readonly string[]): Promise<string> {
  const index = path.join(fs.mkdtempSync(path.join(shadow.folder, "undo-")), "index");
  const isFile = (name: string): boolean => lstat(path.join(root, name))?.isDirectory() === false;
  const present = paths.filter((name) => hasRealParents(root, name) && isFile(name));
  return shadow.refresh({ root, index, known: new Set() }, present);
}

/** Writes a patch for the task's attempt into the run's folder, and gives its path in the project. */
export async function writePatch(context: PatchContext, ending: string, diffArgs: string[]): Promise<string> {
  const { nexus, shadow, taskState } = context;
  const file = path.join(nexus.folder, attemptFile(taskState.task.id, taskState.attempts, ending));
  await shadow.git(["diff-tree", "-r", "--patch", "--binary", `--output=${file}`, ...diffArgs]);
  return path.relative(nexus.dir, file).replaceAll(path.sep, "/");
}

type Folders = Record<"before" | "after", string>;

/** Writes the patch that takes these files back from their state in one folder to that in another. */
export async function writeUndoPatch(context: PatchContext, paths: string[], folders: Folders): Promise<string> {
  const from = await treeOf(context.shadow, folders.after, paths);
  const to = await treeOf(context.shadow, folders.before, paths);
  const { prefix } = context.shadow.repository;
  return writePatch(context, "undo.patch", [`--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, from, to]);
}

/** Work by hand overwrites the project's own files, so a scope with uncommitted ones is copied first. */
export async function saveScope(work: CheckedTask, files: readonly string[]): Promise<SavedScope | undefined> {
  const { nexus, taskState, env } = work;
  const own = files.filter((name) => inScope(taskState.task, name));
  const usesGit = own.length > 0 && (await ignoredIn(nexus.dir, env)) !== undefined;
  const uncommitted = usesGit ? await uncommittedAmong(nexus.dir, own, env) : [];
  if (uncommitted.length === 0) return undefined;
  const attempt = taskState.attempts + 1;
  const folder = savedFolder(nexus, taskState.task.id, attempt);
  fs.rmSync(folder, { recursive: true, force: true });
  for (const name of own) {
    const options = { verbatimSymlinks: true, mode: fs.constants.COPYFILE_FICLONE };
    fs.cpSync(path.join(nexus.dir, name), path.join(folder, name), options);
  }
  return { attempt, uncommitted };
}

/** The number may come from a journal that was shipped with the project. */
const savedFolder = ({ folder }: Nexus, task: string, attempt: number): string =>
  path.join(folder, attemptFile(task, Number(attempt), "before"));

/** The uncommitted files that work by hand has changed, with the patch that restores them. */
export async function replacedByHand({ nexus, taskState, env }: CheckedTask): Promise<Replaced | undefined> {
  const { task, saved, changed } = taskState;
  const paths = saved?.uncommitted.filter((name) => changed.has(name)) ?? [];
  if (!saved || paths.length === 0) return undefined;
  const before = savedFolder(nexus, task.id, saved.attempt);
  if (!fs.existsSync(before)) return undefined;
  const repository = await findRepository(nexus.dir, env);
  const undo = await withShadowRepo({ owner: nexus.folder, repository, wanted: [], env }, (shadow) =>
    writeUndoPatch({ nexus, shadow, taskState }, [...changed.keys()], { before, after: nexus.dir }),
  );
  return { paths, undo };
}

export function discardSavedScope(nexus: Nexus, { task, saved }: TaskState): void {
  if (saved) fs.rmSync(savedFolder(nexus, task.id, saved.attempt), { recursive: true, force: true });
}
