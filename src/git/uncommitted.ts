import fs from "node:fs";
import path from "node:path";
import { withTemporaryFolder } from "../disk/temporary.ts";
import { type GitCall, git, gitLine } from "../process/git.ts";
import { invalidInput } from "../spec/source.ts";

/**
 * Makes a tree of what is staged or, with `isWorktree`, of all that git does not ignore. The index and the objects
 * are copies that `use` alone can see, so the repository is left as it was.
 */
export async function withUncommitted<T>(
  call: GitCall,
  isWorktree: boolean,
  use: (call: GitCall, tree: string) => Promise<T>,
): Promise<T> {
  const places = await git(["rev-parse", "--git-path", "index", "--git-path", "objects"], call);
  const [index = "", objects = ""] = places.split("\n").map((place) => path.resolve(call.cwd, place));
  return withTemporaryFolder("moot-tree-", async (scratch) => {
    const own = {
      GIT_INDEX_FILE: path.join(scratch, "index"),
      GIT_OBJECT_DIRECTORY: scratch,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    const apart = { ...call, env: { ...call.env, ...own } };
    // Git compares the index's time with each file's, to tell which it must read again.
    if (fs.existsSync(index)) fs.cpSync(index, own.GIT_INDEX_FILE, { preserveTimestamps: true });
    if (await git(["ls-files", "--unmerged", "--", ":(top)"], apart))
      throw invalidInput("A merge has conflicts. Resolve and stage them, and then review.");
    if (isWorktree) await git(["-c", "core.splitIndex=false", "add", "--all", "--", ":(top)"], apart);
    return use(apart, await gitLine(["-c", "core.splitIndex=false", "write-tree"], apart));
  });
}
