import fs from "node:fs";
import path from "node:path";
import type { Env } from "../../process/find.ts";
import { inScope } from "../../spec/nexus-plan.ts";
import type { Replaced, SavedScope, TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";
import { ignoredIn, lineage, lstat } from "./listing.ts";
import { findRepository } from "./repository.ts";
import { ShadowRepo } from "./shadow-repo.ts";
import { uncommittedAmong } from "./uncommitted.ts";

/** The files that a task changed, and the folders that hold them as they were and as it left them. */
interface Sides {
  paths: readonly string[];
  before: string;
  after: string;
}

function holdsFile(root: string, name: string): boolean {
  const stats = lineage(name).map((part) => lstat(path.join(root, part)));
  return stats.pop()?.isDirectory() === false && stats.every((stat) => stat?.isDirectory());
}

function treeOf(shadow: ShadowRepo, root: string, paths: readonly string[]): Promise<string> {
  const index = path.join(fs.mkdtempSync(path.join(shadow.folder, "undo-")), "index");
  const present = paths.filter((name) => holdsFile(root, name));
  return shadow.refresh({ root, index, known: new Set() }, present);
}

/** Writes the patch that takes a task's work back, and gives its path in the project. */
export async function writeUndoPatch(nexus: Nexus, shadow: ShadowRepo, one: TaskState, sides: Sides): Promise<string> {
  const file = path.join(nexus.folder, `${one.task.id}-attempt-${one.attempts}.undo.patch`);
  const from = await treeOf(shadow, sides.after, sides.paths);
  const to = await treeOf(shadow, sides.before, sides.paths);
  const { prefix } = shadow.repository;
  const prefixes = [`--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
  await shadow.git(["diff-tree", "-r", "--patch", "--binary", ...prefixes, `--output=${file}`, from, to]);
  return path.relative(nexus.dir, file).replaceAll(path.sep, "/");
}

/** Work by hand overwrites the project's own files, so a scope with uncommitted ones is copied first. */
export async function saveScope(
  nexus: Nexus,
  { task, attempts }: TaskState,
  files: readonly string[],
  env: Env,
): Promise<SavedScope | undefined> {
  const own = files.filter((name) => inScope(task, name));
  const usesGit = own.length > 0 && (await ignoredIn(nexus.dir, env)) !== undefined;
  const uncommitted = usesGit ? await uncommittedAmong(nexus.dir, own, env) : [];
  if (uncommitted.length === 0) return undefined;
  const attempt = attempts + 1;
  const folder = savedFolder(nexus, task.id, attempt);
  fs.rmSync(folder, { recursive: true, force: true });
  for (const name of own) {
    const options = { verbatimSymlinks: true, mode: fs.constants.COPYFILE_FICLONE };
    fs.cpSync(path.join(nexus.dir, name), path.join(folder, name), options);
  }
  return { attempt, uncommitted };
}

/** The number may come from a journal that was shipped with the project. */
const savedFolder = ({ folder }: Nexus, task: string, attempt: number): string =>
  path.join(folder, `${task}-attempt-${Number(attempt)}.before`);

/** The uncommitted files that work by hand has changed, with the patch that restores them. */
export async function replacedByHand(nexus: Nexus, one: TaskState, env: Env): Promise<Replaced | undefined> {
  const { task, saved, changed } = one;
  const paths = saved?.uncommitted.filter((name) => changed.has(name)) ?? [];
  if (!saved || paths.length === 0) return undefined;
  const before = savedFolder(nexus, task.id, saved.attempt);
  if (!fs.existsSync(before)) return undefined;
  const shadow = new ShadowRepo(nexus.folder, await findRepository(nexus.dir, env), [], env);
  try {
    await shadow.init();
    const sides = { paths: [...changed.keys()], before, after: nexus.dir };
    return { paths, undo: await writeUndoPatch(nexus, shadow, one, sides) };
  } finally {
    await shadow.close();
  }
}

export function discardSavedScope(nexus: Nexus, { task, saved }: TaskState): void {
  if (saved) fs.rmSync(savedFolder(nexus, task.id, saved.attempt), { recursive: true, force: true });
}
