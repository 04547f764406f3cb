import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { type GitCall, git, gitSucceeds, tryGitLine } from "../../process/git.ts";
import { invalidInput } from "../../spec/source.ts";
import { quoted } from "../../text/words.ts";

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
    gitSucceeds(["-c", "user.useConfigOnly=true", "var", role], { ...call, env: { ...call.env, ...own } });
  const isKnown = (await knows("GIT_AUTHOR_IDENT")) && (await knows("GIT_COMMITTER_IDENT"));
  return { env: isKnown ? own : { ...STAND_IN, ...own }, isStandIn: !isKnown };
}

export async function checkBranchName(branch: string, call: GitCall): Promise<void> {
  const isValid = !/^(-|HEAD$)/.test(branch) && (await gitSucceeds(["check-ref-format", `refs/heads/${branch}`], call));
  if (!isValid) throw invalidInput(`Git allows no branch named ${quoted(branch)}. Give another --branch.`);
}

/** For work that has yet to be done, so that a bad name costs no call. */
export async function checkNewBranch(branch: string, call: GitCall): Promise<void> {
  await checkBranchName(branch, call);
  if (await gitSucceeds(["show-ref", "--verify", "--quiet", `refs/heads/${branch}`], call))
    throw new MootError("refused", `The branch ${branch} exists. Name a new one with --branch.`);
}

/** Makes the branch, and never moves one. False if it already has this commit. */
export async function createBranch(branch: string, tip: string, call: GitCall): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  if (await gitSucceeds(["merge-base", "--is-ancestor", tip, ref], call)) return false;
  // In a repository without a commit, the current branch has no ref yet.
  const isCurrent = (await tryGitLine(["symbolic-ref", "--quiet", "HEAD"], call)) === ref;
  if (isCurrent || (await gitSucceeds(["show-ref", "--verify", "--quiet", ref], call)))
    throw new MootError("refused", `The branch ${branch} exists without these commits. Name a new one with --branch.`);
  await git(["update-ref", "-m", "moot nexus commit", ref, tip, ""], call);
  return true;
}
