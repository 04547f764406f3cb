import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Change, describeLeftOut, sortChange, withoutKeys } from "../council/change.ts";
import { MootError } from "../error.ts";
import { type GitCall, git, tryGit } from "../process/git.ts";
import { promptFiles } from "../store/catalog.ts";
import { type Project, partsInProject } from "../store/project.ts";
import { CATALOG_FOLDERS } from "../store/shelves.ts";
import { shellWord } from "../text/escape.ts";
import { some } from "../text/words.ts";
import type { Context } from "./context.ts";

const callOf = ({ dir, env, signal }: Context): GitCall => ({ cwd: dir, env, signal });

/** The command that brings a missing BASE, or the history down to it, into this clone. */
async function fetchCommand(call: GitCall, base: string, shallow: boolean): Promise<string> {
  const remotes = (await git(["remote"], call)).split("\n").filter(Boolean);
  const ref = base.replace(/[~^].*/, "").replace(/^(refs\/)?remotes\//, "");
  const named = remotes.find((remote) => ref.startsWith(`${remote}/`));
  const branch = named ? ref.slice(named.length + 1) : ref;
  const refspec = named ? `+refs/heads/${branch}:refs/remotes/${ref}` : `${branch}:${branch}`;
  const wanted = /^(HEAD|@|)$/.test(ref) ? [] : [/^[0-9a-f]{40,}$/.test(ref) ? ref : refspec];
  const remote = named ?? remotes.find((name) => name === "origin") ?? remotes[0] ?? "origin";
  return ["git", "fetch", ...(shallow ? ["--unshallow"] : []), remote, ...wanted].map(shellWord).join(" ");
}

/** BASE as a commit that shares history with HEAD. */
async function baseCommit(call: GitCall, base: string): Promise<string> {
  const found = await tryGit(["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`], call);
  const commit = found.exitCode === 0 ? found.stdout.trim() : undefined;
  if (commit && (await tryGit(["merge-base", commit, "HEAD"], call)).exitCode === 0) return commit;
  const refuse = (message: string) => new MootError("invalid-input", `--diff ${base}: ${message}`);
  if (/not a git repository/.test(found.stderr)) throw refuse(`${call.cwd} is not in a git repository. Use --doc.`);
  if (base.includes("..")) throw refuse("name only the base, such as origin/main. It is compared with HEAD.");
  const shallow = (await git(["rev-parse", "--is-shallow-repository"], call)).trim() === "true";
  const fetch = await fetchCommand(call, base, shallow);
  if (shallow) throw refuse(`this shallow clone lacks the history back to it. Run: ${fetch}`);
  if (commit) throw refuse("it shares no history with HEAD. Name the branch that this one started from.");
  throw refuse(`there is no such branch or commit here. Check the name, or run: ${fetch}`);
}

/** Writes these files and folders, as BASE has them, into another project folder. */
export async function copyFromBase(context: Context, base: string, into: Project, paths: string[]): Promise<void> {
  const inside = paths.flatMap((typed) => partsInProject(into, typed)?.join("/") || []);
  if (inside.length === 0) return;
  const call = callOf(context);
  const listing = await git(["ls-tree", "-r", "-z", "--name-only", base, "--", ...inside], call);
  const files = listing.split("\0").filter((file) => file && !file.includes("\n") && partsInProject(into, file));
  if (files.length === 0) return;
  const prefix = (await git(["rev-parse", "--show-prefix"], call)).replace(/\n$/, "");
  const stdin = files.map((file) => `${base}:${prefix}${file}\n`).join("");
  let rest = (await tryGit(["cat-file", "--batch", "--follow-symlinks"], { ...call, stdin })).stdoutBytes;
  for (const file of files) {
    const start = rest.indexOf("\n") + 1;
    const [, kind, size] = /(\w+) (\d+)\n$/.exec(rest.toString("utf8", 0, start)) ?? [];
    if (kind !== "blob") {
      const advice = "Commit it there as a regular file.";
      throw new MootError("invalid-input", `${file} cannot be read from the base of --diff. ${advice}`);
    }
    fs.mkdirSync(path.dirname(path.join(into.dir, file)), { recursive: true });
    fs.writeFileSync(path.join(into.dir, file), rest.subarray(start, start + Number(size)));
    rest = rest.subarray(start + Number(size) + 1);
  }
}

/** Lends a project folder with BASE's config, agents and presets, so that a change cannot rewrite its reviewers. */
export async function withBase<T>(context: Context, base: string, use: (atBase: Project) => Promise<T>): Promise<T> {
  const commit = await baseCommit(callOf(context), base);
  const atBase = { dir: fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), "moot-base-"))), home: context.home };
  const settings = CATALOG_FOLDERS.flatMap((folder) =>
    ["config.yml", "config.yaml", "agents", "presets"].map((name) => `${folder}/${name}`),
  );
  try {
    await copyFromBase(context, commit, atBase, [...settings, "_bmad/config.yaml"]);
    await copyFromBase(context, commit, atBase, promptFiles(atBase));
    return await use(atBase);
  } finally {
    fs.rmSync(atBase.dir, { recursive: true, force: true });
  }
}

// What a user's git settings could otherwise turn into something less than the plain, whole diff.
const PLAIN = [
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--no-relative",
  "--find-renames",
  "--ignore-submodules=none",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** Each private key in a commit, with enough lines after its marker for the longest. */
const KEY_SEARCH = [
  "grep",
  "--no-color",
  "--no-line-number",
  "--no-column",
  "-h",
  "-I",
  "-A",
  "250",
  "-E",
  "-e",
  "-----BEGIN [A-Z ]*PRIVATE KEY-----",
];

/** Git with no work tree or index to find `.gitattributes` in, so a change cannot declare its own files binary. */
async function withoutAttributes(call: GitCall): Promise<GitCall> {
  const cwd = (await git(["rev-parse", "--absolute-git-dir"], call)).replace(/\n$/, "");
  const env = { ...call.env, GIT_DIR: cwd, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: path.join(cwd, "no-index") };
  return { ...call, cwd, env };
}

/** All of `git diff BASE...HEAD`, but for what `leftOut` names. */
export async function loadChange(context: Context, base: string): Promise<Change> {
  const commit = await baseCommit(callOf(context), base);
  const call = await withoutAttributes(callOf(context));
  const headCommit = (await git(["rev-parse", "HEAD"], call)).trim();
  const diff = ["-c", "core.quotePath=false", "diff", ...PLAIN, `${commit}...${headCommit}`];
  const { files, leftOut } = sortChange(await git([...diff, "--find-copies", "--numstat", "-z"], call));
  if (files.length === 0) {
    const why = leftOut.length ? `all of it is left out: ${some(describeLeftOut(leftOut))}` : "HEAD adds nothing to it";
    throw new MootError("invalid-input", `--diff ${base} has nothing to review: ${why}. Only commits are compared.`);
  }
  const skipped = leftOut
    .filter(({ reason }) => reason !== "binary")
    .map((file) => `:(top,exclude,literal)${file.path}`);
  const fork = (await git(["merge-base", commit, headCommit], call)).trim();
  const keys = await tryGit([...KEY_SEARCH, fork, headCommit], call);
  // Git exits 1 where it finds nothing.
  if (keys.exitCode !== 0 && keys.exitCode !== 1)
    throw new MootError(
      "system",
      `git grep could not look for private keys, so nothing is sent: ${keys.stderr.trim()}`,
    );
  const shown = withoutKeys(await git([...diff, "--", ":(top)", ...skipped], call), keys.stdout);
  return { text: shown.text, base, baseCommit: commit, headCommit, leftOut: [...leftOut, ...shown.leftOut] };
}
