import { type GitCall, git, gitLine, gitSucceeds, tryGit, tryGitLine } from "../process/git.ts";
import { invalidInput } from "../spec/source.ts";
import { shellWord } from "../text/escape.ts";

/** The command that brings a missing BASE, or the history down to it, into this clone. */
async function fetchCommand(call: GitCall, base: string, shallow: boolean): Promise<string> {
  const remotes = (await git(["remote"], call)).split("\n").filter(Boolean);
  const ref = base.replace(/[~^].*/, "").replace(/^(refs\/)?remotes\//, "");
  const named = remotes.find((remote) => ref.startsWith(`${remote}/`));
  const branch = named ? ref.slice(named.length + 1) : ref;
  const refspec = named ? `+refs/heads/${branch}:refs/remotes/${ref}` : `${branch}:${branch}`;
  const remote = named ?? remotes.find((name) => name === "origin") ?? remotes[0] ?? "origin";
  const words = shallow ? ["git", "fetch", "--unshallow", remote] : ["git", "fetch", remote];
  if (!/^(HEAD|@|)$/.test(ref)) words.push(/^[0-9a-f]{40,}$/.test(ref) ? ref : refspec);
  return words.map(shellWord).join(" ");
}

/** BASE as a commit that shares history with HEAD. `named` is what an error calls it. */
export async function baseCommit(call: GitCall, base: string, named = `--diff ${base}`): Promise<string> {
  const found = await tryGit(["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`], call);
  const commit = found.exitCode === 0 ? found.stdout.trim() : undefined;
  if (commit && (await gitSucceeds(["merge-base", commit, "HEAD"], call))) return commit;
  const refuse = (message: string) => invalidInput(`${named}: ${message}`);
  if (/not a git repository/.test(found.stderr))
    throw refuse(`${call.cwd} is not in a git repository. A council can read files with --doc.`);
  if (base.includes("..")) throw refuse("name only the base, such as origin/main. It is compared with HEAD.");
  const shallow = (await gitLine(["rev-parse", "--is-shallow-repository"], call)) === "true";
  const fetch = await fetchCommand(call, base, shallow);
  if (shallow) throw refuse(`this shallow clone lacks the history back to it. Run: ${fetch}`);
  if (commit) throw refuse("it shares no history with HEAD. Name the branch that this one started from.");
  throw refuse(`there is no such branch or commit here. Check the name, or run: ${fetch}`);
}

export const headCommit = (call: GitCall): Promise<string> => gitLine(["rev-parse", "--verify", "HEAD"], call);

/** The empty tree, where HEAD has no commit yet. */
export async function emptyStart(call: GitCall): Promise<string | undefined> {
  if ((await tryGit(["rev-parse", "--verify", "--quiet", "HEAD"], call)).exitCode !== 1) return undefined;
  return gitLine(["hash-object", "-t", "tree", "--stdin"], { ...call, stdin: "" });
}

/** Whether a commit that this clone has shares nothing with HEAD but what the base has too. */
export async function isOtherWork(
  call: GitCall,
  commit: string,
  sides: { baseCommit: string; headCommit: string },
): Promise<boolean> {
  const shared = await tryGitLine(["merge-base", "--end-of-options", commit, sides.headCommit], call);
  if (!shared) return false;
  return gitSucceeds(["merge-base", "--is-ancestor", shared, sides.baseCommit], call);
}

const USUAL_BASES = ["origin/main", "origin/master", "main", "master"];

/** The branch that the remote's HEAD points to, or else the first of the usual ones that exists. */
export async function defaultBase(call: GitCall): Promise<string> {
  const remote = await tryGit(["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"], call);
  if (/not a git repository/.test(remote.stderr))
    throw invalidInput(`${call.cwd} is not in a git repository, so there is no change to review.`);
  for (const name of [remote.stdout.trim(), ...USUAL_BASES].filter(Boolean))
    if (await gitSucceeds(["rev-parse", "--verify", "--quiet", `${name}^{commit}`], call)) return name;
  if (await emptyStart(call)) throw invalidInput("This branch has no commit yet. Add --staged or --worktree.");
  const advice = 'Fetch it, or name the branch that this one started from, as in "moot review develop".';
  throw invalidInput(`There is no main or master branch here. ${advice}`);
}

/** Nothing where HEAD is detached. */
export const currentBranch = (call: GitCall): Promise<string | undefined> =>
  tryGitLine(["symbolic-ref", "--quiet", "--short", "HEAD"], call);

/** The messages of the newest commits after `from`, oldest first. */
export async function commitMessages(call: GitCall, from: string, to: string, most: number): Promise<string[]> {
  const log = await git(
    ["rev-list", "--no-merges", `--max-count=${most}`, "--encoding=UTF-8", "--format=%B%x00", `${from}..${to}`],
    call,
  );
  const messages = log.split("\0").map((entry) => entry.replace(/^\s*commit \w+\n/, "").trim());
  return messages.filter(Boolean).reverse();
}

/** The paths that the commits after `from` deleted or renamed, even if an earlier one of them made the file. */
export async function removedPaths(call: GitCall, from: string, to: string): Promise<string[]> {
  const commits = await git(["rev-list", `${from}..${to}`], call);
  const flags = ["--stdin", "-r", "-z", "--no-commit-id", "--no-renames", "--diff-filter=D", "--name-only"];
  return (await git(["diff-tree", ...flags], { ...call, stdin: commits })).split("\0");
}
