import fs from "node:fs";
import path from "node:path";
import { inScope, type Task } from "../../spec/nexus-plan.ts";
import { portablePath } from "../../spec/scope.ts";
import { lineage, lstat } from "../workspace/listing.ts";
import { type CheckFinding, findingAbout } from "./finding.ts";

const MAX_HOPS = 40;

const isLinkAt = (dir: string, name: string): boolean => lstat(path.join(dir, name))?.isSymbolicLink() === true;

/** Where a path leads, whether or not anything is there. Undefined if it leaves `dir` or is absolute on the way. */
function destination(dir: string, name: string): string | undefined {
  const reached: string[] = [];
  const ahead = name.split("/");
  let hops = 0;
  for (let part = ahead.shift(); part !== undefined; part = ahead.shift()) {
    if (part === ".." && reached.pop() === undefined) return undefined;
    if (["", ".", ".."].includes(part)) continue;
    const here = [...reached, part].join("/");
    if (!isLinkAt(dir, here)) reached.push(part);
    else {
      const target = fs.readlinkSync(path.join(dir, here));
      hops++;
      if (path.isAbsolute(target) || hops > MAX_HOPS) return undefined;
      ahead.unshift(...target.split(path.sep));
    }
  }
  return reached.join("/");
}

/** The links on the way to a path, itself included. */
export const linksAlong = (dir: string, name: string): string[] => lineage(name).filter((part) => isLinkAt(dir, part));

/**
 * The links that lead out of a task's scope before it starts. A link to another of the project's files
 * is let through, since a write to it shows as a change outside the scope.
 */
export function escapingLinks(dir: string, task: Task, files: readonly string[]): CheckFinding[] {
  const leaves = (name: string): boolean => !portablePath.safeParse(destination(dir, name)).success;
  const inside = files.filter((name) => inScope(task, name) && isLinkAt(dir, name) && leaves(name));
  const links = new Set([...task.scope.flatMap((name) => linksAlong(dir, name)), ...inside]);
  const cause = `The scope of ${task.id} has a way out through a link`;
  return findingAbout([...links], (list) => `${cause}: ${list}. Use real paths.`);
}

/** The links that a task made or changed and that lead out of its scope. */
export function newEscapingLinks(dir: string, task: Task, changed: readonly string[]): CheckFinding[] {
  const links = changed.filter((name) => isLinkAt(dir, name) && !inScope(task, destination(dir, name) ?? ""));
  return findingAbout(links, (list) => `A link leads out of the scope: ${list}. Use a real file in its place.`);
}
