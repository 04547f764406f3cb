import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { type GitCall, git, tryGit } from "../../process/git.ts";
import { quoted } from "../../text/words.ts";

const succeeds = async (args: string[], call: GitCall): Promise<boolean> => (await tryGit(args, call)).exitCode === 0;

const STAND_IN = {
  GIT_AUTHOR_NAME: "Moot",
  GIT_AUTHOR_EMAIL: "moot@localhost",
  GIT_COMMITTER_NAME: "Moot",
  GIT_COMMITTER_EMAIL: "moot@localhost",
};

/** The variables that say who commits. Where git has no name and address for the user, Moot stands in. */
export async function identityOf(call: GitCall, userEnv: Env): Promise<{ env: Env; isStandIn: boolean }> {
  const own = Object.fromEntries(Object.entries(userEnv).filter(([name]) => name in STAND_IN));
  const knows = (role: string): Promise<boolean> =>
    succeeds(["-c", "user.useConfigOnly=true", "var", role], { ...call, env: { ...call.env, ...own } });
  const isKnown = (await knows("GIT_AUTHOR_IDENT")) && (await knows("GIT_COMMITTER_IDENT"));
  return { env: isKnown ? own : { ...STAND_IN, ...own }, isStandIn: !isKnown };
}

export async function checkBranchName(branch: string, call: GitCall): Promise<void> {
  const isValid = !/^(-|HEAD$)/.test(branch) && (await succeeds(["check-ref-format", `refs/heads/${branch}`], call));
  if (!isValid)
    throw new MootError("invalid-input", `Git allows no branch named ${quoted(branch)}. Give another --branch.`);
}

/** For work that has yet to be done, so that a bad name costs no call. */
export async function checkNewBranch(branch: string, call: GitCall): Promise<void> {
  await checkBranchName(branch, call);
  if (await succeeds(["show-ref", "--verify", "--quiet", `refs/heads/${branch}`], call))
    throw new MootError("refused", `The branch ${branch} exists. Name a new one with --branch.`);
}

/** Makes the branch, and never moves one. False if it already has this commit. */
export async function createBranch(branch: string, tip: string, call: GitCall): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  if (await succeeds(["merge-base", "--is-ancestor", tip, ref], call)) return false;
  // In a repository without a commit, the current branch has no ref yet.
  const isCurrent = (await tryGit(["symbolic-ref", "--quiet", "HEAD"], call)).stdout.trim() === ref;
  if (isCurrent || (await succeeds(["show-ref", "--verify", "--quiet", ref], call)))
    throw new MootError("refused", `The branch ${branch} exists without these commits. Name a new one with --branch.`);
  await git(["update-ref", "-m", "moot nexus commit", ref, tip, ""], call);
  return true;
}
