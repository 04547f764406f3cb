import { MootError } from "../error.ts";
import { type GitCall, git, tryGit } from "../process/git.ts";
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

/** BASE as a commit that shares history with HEAD. */
export async function baseCommit(call: GitCall, base: string): Promise<string> {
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

export const headCommit = async (call: GitCall): Promise<string> =>
  (await git(["rev-parse", "--verify", "HEAD"], call)).trim();
