import fs from "node:fs";
import path from "node:path";
import type { Plan } from "../../spec/nexus-plan.ts";
import { DependencyCopy, installedAmong } from "./dependencies.ts";
import { lineage } from "./listing.ts";
import type { Checkout, ShadowRepo, Snapshot } from "./shadow-repo.ts";
import { claimedPaths } from "./watch.ts";

/** Where one task at a time works. It is used again, since resetting it costs far less than filling it. */
export interface Worktree extends Checkout {
  /** The project folder's place in it. */
  dir: string;
  dependencies: DependencyCopy;
}

export function newWorktree({ folder, repository }: ShadowRepo): Worktree {
  const home = fs.mkdtempSync(path.join(folder, "task-"));
  const root = path.join(home, path.basename(repository.root) || "project");
  fs.mkdirSync(root);
  const dir = path.resolve(root, repository.prefix);
  const dependencies = new DependencyCopy(repository.root, root);
  return { root, dir, index: path.join(home, ".index"), known: new Set(), dependencies };
}

/** The installed dependencies that a worktree gets a copy of. A folder that holds a scope is the tasks' own work. */
export function dependenciesFor(plan: Plan, { repository }: ShadowRepo, { ignored }: Snapshot): string[] {
  const claimed = new Set(claimedPaths(plan).flatMap((name) => lineage(repository.prefix + name)));
  return installedAmong(repository.root, ignored).filter((name) => !claimed.has(name));
}

const excludeOption = (name: string): string => `--exclude=/${name.replace(/[\\*?[ ]/g, "\\$&")}`;

/** A `.git` of its own lets an agent or a check use git freely. Moot relies on nothing in it. */
function addGitFolder(shadow: ShadowRepo, { root, index }: Worktree, commit: string): void {
  const own = path.join(root, ".git");
  fs.cpSync(path.join(shadow.folder, "template", ".git"), own, { recursive: true });
  fs.writeFileSync(path.join(own, "HEAD"), `${commit}\n`);
  // Git trusts a file's times only if they are older than the index, so the copy must be no newer.
  fs.cpSync(index, path.join(own, "index"), { preserveTimestamps: true });
}

async function checkOut(
  shadow: ShadowRepo,
  worktree: Worktree,
  { commit, files }: Snapshot,
  installed: string[],
): Promise<void> {
  fs.rmSync(path.join(worktree.root, ".git"), { recursive: true, force: true });
  await shadow.git(["read-tree", "--reset", "-u", commit], worktree);
  await shadow.git(["clean", "-ffdxq", ...installed.map(excludeOption)], worktree);
  fs.mkdirSync(worktree.dir, { recursive: true });
  addGitFolder(shadow, worktree, commit);
  worktree.known = new Set(files);
  worktree.dependencies.names = installed;
  await worktree.dependencies.restore();
}

/** Makes a worktree hold the snapshot, the `installed` paths and nothing else. One that an agent has wrecked is replaced. */
export async function resetWorktree(
  shadow: ShadowRepo,
  worktree: Worktree,
  snapshot: Snapshot,
  installed: string[],
): Promise<void> {
  try {
    await checkOut(shadow, worktree, snapshot, installed);
  } catch {
    Object.assign(worktree, newWorktree(shadow));
    await checkOut(shadow, worktree, snapshot, installed);
  }
}

type WorktreeJob = (worktree: Worktree) => Promise<unknown>;

/** Starts jobs for as long as `next` gives them, and asks again when one ends. After an error, those at work still finish. */
export type Drain = (next: (busy: number) => WorktreeJob | undefined) => Promise<void>;

/** Lends worktrees to jobs that run side by side. */
export function worktreePool(shadow: ShadowRepo): Drain {
  const free: Worktree[] = [];
  async function lend(job: WorktreeJob): Promise<void> {
    const worktree = free.pop() ?? newWorktree(shadow);
    await job(worktree);
    free.push(worktree);
  }
  return async (next) => {
    const busy = new Set<Promise<unknown>>();
    const errors: unknown[] = [];
    for (;;) {
      const job = errors.length === 0 ? next(busy.size) : undefined;
      if (job) {
        const running: Promise<unknown> = lend(job)
          .catch((error) => errors.push(error))
          .finally(() => busy.delete(running));
        busy.add(running);
      } else if (busy.size > 0) await Promise.race(busy);
      else break;
    }
    if (errors.length > 0) throw errors[0];
  };
}
