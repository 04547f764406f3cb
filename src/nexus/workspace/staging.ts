import fs from "node:fs";
import path from "node:path";
import { rename } from "../../disk/rename.ts";
import type { FileChange } from "../events.ts";
import { asGitSees, fingerprint, isExecutable, isLink } from "./fingerprint.ts";
import { lstat, parentsOf } from "./listing.ts";

// Verified work waits in a folder of numbered files, and each change is applied by one rename: a new file moves out
// of that folder, and a deleted one moves in. So the folder tells what is still to do, whenever the process died.

interface Pending extends FileChange {
  stagedFile: string;
}

export function stage(staging: string, worktree: string, changes: readonly FileChange[]): void {
  fs.rmSync(staging, { recursive: true, force: true });
  fs.mkdirSync(staging);
  for (const [i, { path: name, after }] of changes.entries()) {
    const [from, stagedFile] = [path.join(worktree, name), path.join(staging, String(i))];
    if (isLink(after)) fs.symlinkSync(fs.readlinkSync(from), stagedFile);
    else if (after) fs.copyFileSync(from, stagedFile, fs.constants.COPYFILE_FICLONE);
  }
}

function filesBelow(dir: string, name: string): string[] {
  if (!lstat(path.join(dir, name))?.isDirectory()) return [name];
  return fs.readdirSync(path.join(dir, name)).flatMap((child) => filesBelow(dir, `${name}/${child}`));
}

/** Whether something of the user's is in the way: an edit, a file or link where a folder must be, or the reverse. */
function collides(dir: string, { path: name, before, after }: FileChange, deleted: ReadonlySet<string>): boolean {
  const isNoFolder = (part: string): boolean => lstat(path.join(dir, part))?.isDirectory() === false;
  const obstacle = parentsOf(name).find(isNoFolder);
  if (obstacle) return !deleted.has(obstacle);
  const now = asGitSees(fingerprint(path.join(dir, name)));
  if (now !== before && now !== after) return true;
  const isFolder = now === null && lstat(path.join(dir, name)) !== undefined;
  return isFolder && filesBelow(dir, name).some((file) => !deleted.has(file));
}

function remove(dir: string, { path: name, stagedFile }: Pending): void {
  if (lstat(path.join(dir, name))) rename(path.join(dir, name), stagedFile);
  for (const parent of parentsOf(name).reverse()) {
    const folder = path.join(dir, parent);
    if (lstat(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

function place(dir: string, { path: name, stagedFile, before, after }: Pending): void {
  const file = path.join(dir, name);
  const present = lstat(file);
  // Only empty folders can be left in it by now.
  if (present?.isDirectory()) fs.rmSync(file, { recursive: true });
  if (present?.isFile() && !isLink(after)) {
    const executeBits = isExecutable(after) ? (present.mode & 0o444) >> 2 : 0;
    const keepsMode = isExecutable(before) === isExecutable(after);
    fs.chmodSync(stagedFile, keepsMode ? present.mode : (present.mode & 0o666) | executeBits);
  }
  fs.mkdirSync(path.dirname(file), { recursive: true });
  rename(stagedFile, file);
}

/** Applies what is still staged. If the user has changed any of those files, it applies none and names them. */
export function applyStaged(staging: string, dir: string, changes: readonly FileChange[]): string[] {
  const pending = changes
    .map((change, i) => ({ ...change, stagedFile: path.join(staging, String(i)) }))
    .filter(({ after, stagedFile }) => (lstat(stagedFile) !== undefined) === (after !== null));
  const deletions = pending.filter(({ after }) => after === null);
  const deleted = new Set(deletions.map(({ path: name }) => name));
  const conflicts = pending.filter((change) => collides(dir, change, deleted)).map(({ path: name }) => name);
  if (conflicts.length > 0) return conflicts;
  for (const change of deletions) remove(dir, change);
  for (const change of pending) if (change.after !== null) place(dir, change);
  return [];
}
