import fs from "node:fs";
import path from "node:path";
import { MootError } from "../../error.ts";
import { listFolder } from "../../store/files.ts";
import type { TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";
import { contentId, fingerprint, isLink } from "./fingerprint.ts";
import { hasRealParents } from "./listing.ts";

// The user goes on editing, so a commit is made from the versions that a task found and left. Each is named by its id.

const folderOf = ({ folder }: Nexus, { task }: TaskState): string => path.join(folder, `${task.id}.versions`);

const idOf = (side: string): string => side.slice(side.indexOf(" ") + 1);

/** Keeps the present content of these files. A link's content is its target. */
export function keepVersions(nexus: Nexus, taskState: TaskState, dir: string, names: readonly string[]): void {
  const folder = folderOf(nexus, taskState);
  for (const name of names.filter((name) => hasRealParents(dir, name))) {
    const file = path.join(dir, name);
    const side = fingerprint(file);
    if (!side || idOf(side).startsWith("unreadable")) continue;
    const kept = path.join(folder, idOf(side));
    fs.mkdirSync(folder, { recursive: true });
    fs.rmSync(kept, { force: true });
    if (isLink(side)) fs.writeFileSync(kept, fs.readlinkSync(file, "buffer"));
    else fs.copyFileSync(file, kept, fs.constants.COPYFILE_FICLONE);
  }
}

/** Removes the versions that no accepted change has. */
export function pruneVersions(nexus: Nexus, taskState: TaskState): void {
  const sides = taskState.acceptedChanges.flatMap(({ before, after }) => [before, after]);
  const needed = new Set(sides.flatMap((side) => (side ? idOf(side) : [])));
  const folder = folderOf(nexus, taskState);
  for (const id of listFolder(folder)) if (!needed.has(id)) fs.rmSync(path.join(folder, id));
}

/** The file that holds one side of a change, if it is still whole. */
export function keptVersion(nexus: Nexus, taskState: TaskState, side: string): string | undefined {
  const file = path.join(folderOf(nexus, taskState), idOf(side));
  return contentId(file) === idOf(side) ? file : undefined;
}

export function versionFile(nexus: Nexus, taskState: TaskState, side: string): string {
  const file = keptVersion(nexus, taskState, side);
  if (file) return file;
  const folder = folderOf(nexus, taskState);
  const problem = `A version that ${taskState.task.id} changed is missing from ${folder}, or was altered.`;
  throw new MootError("damaged", `${problem} The work is still in your files: commit it with git.`);
}
