import fs from "node:fs";
import path from "node:path";
import { withTemporaryFolder } from "../disk/temporary.ts";
import { withoutVariables } from "../process/find.ts";
import { type GitCall, git, gitFailure, tryGit } from "../process/git.ts";
import { loadBlobs } from "./blobs.ts";
import { foldersAbove } from "./list.ts";

/** Runs `use` in an empty repository, where git has no setting or attribute of the system, the user or the project. */
function withScratch<T>(call: GitCall, use: (scratch: GitCall) => Promise<T>): Promise<T> {
  return withTemporaryFolder("moot-git-", async (cwd) => {
    const kept = withoutVariables(call.env, /^(GIT_|XDG_CONFIG_HOME$)/i);
    const env = { ...kept, HOME: path.join(cwd, ".git"), GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
    const scratch = { cwd, env, signal: call.signal };
    await git(["init", "--quiet", "--template="], scratch);
    return use(scratch);
  });
}

function write({ cwd }: GitCall, name: string, content: string | Buffer): void {
  fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
  fs.writeFileSync(path.join(cwd, name), content);
}

const isPlainPath = (file: string): boolean => !/[\n\\]|(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(file);

/** Those of the paths that this commit marks `linguist-generated`. */
export async function generatedAt(call: GitCall, commit: string, paths: readonly string[]): Promise<Set<string>> {
  const plain = paths.filter(isPlainPath);
  const names = [...new Set(plain.flatMap(foldersAbove))].map((folder) => `${commit}:${folder}.gitattributes`);
  const files = await loadBlobs(call, names);
  if (files.size === 0) return new Set();
  return withScratch(call, async (scratch) => {
    for (const [name, bytes] of files) write(scratch, name.slice(commit.length + 1), bytes);
    const check = ["-c", "core.ignoreCase=false", "check-attr", "-z", "--stdin", "linguist-generated"];
    const fields = (await git(check, { ...scratch, stdin: plain.join("\0") })).split("\0");
    // Each answer is a path, the attribute and its value.
    return new Set(plain.filter((_, i) => ["set", "true"].includes(fields[3 * i + 2] ?? "")));
  });
}

type TextPair = readonly [before: string, after: string];

/** A commit for `git fast-import`, in which each text is a file named by its place. */
function commitOf(branch: string, texts: string[]): string {
  const files = texts.map((text, i) => (text ? `M 644 inline ${i}\ndata ${Buffer.byteLength(text)}\n${text}\n` : ""));
  return `commit refs/heads/${branch}\ncommitter Moot <> 0 +0000\ndata 0\n${files.join("")}\n`;
}

/** One plain pack is far quicker to write than a file for each text. */
const QUICK_PACK = ["core.compression=0", "core.fsync=none", "fastimport.unpackLimit=0"].flatMap((set) => ["-c", set]);

/** The hunks that turn each first text into its second. Undefined if they exceed `maxBytes`. */
export function diffTexts(call: GitCall, pairs: readonly TextPair[], maxBytes: number): Promise<string[] | undefined> {
  return withScratch(call, async (scratch) => {
    const [before, after] = [pairs.map(([text]) => text), pairs.map(([, text]) => text)];
    const stdin = commitOf("before", before) + commitOf("after", after);
    await git([...QUICK_PACK, "fast-import", "--quiet", "--depth=0"], { ...scratch, stdin });
    const diff = ["diff-tree", "--patch", "--no-renames", "--text", "before", "after", "--"];
    const ran = await tryGit(diff, { ...scratch, maxOutputBytes: maxBytes });
    if (ran.end === "overflow") return undefined;
    if (ran.exitCode !== 0) throw gitFailure(diff, ran);
    const hunks = pairs.map(() => "");
    const patches = ran.stdout.slice(0, -1).split(/\n(?=diff --git )/);
    for (const patch of patches.filter(Boolean)) {
      const i = Number(/\d+/.exec(patch)?.[0]);
      hunks[i] = `${patch.slice(patch.indexOf("\n@@ ") + 1)}\n`;
    }
    return hunks;
  });
}
