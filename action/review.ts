import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { Review } from "../src/kinds/review/summarize.ts";
import { type GitCall, git, tryGit } from "../src/process/git.ts";
import { input, log, type PullRequest, variable } from "./job.ts";

// From action/dist, where this file is built to.
const MOOT = fileURLToPath(new URL("../../dist/moot.cjs", import.meta.url));
const GITHUB_SECRETS = /^(INPUT_|ACTIONS_|(GITHUB|GH)_(ENTERPRISE_)?TOKEN$)/;
/** The inputs that are flags of the same name. */
const PASSED_ON = ["backend", "model", "base-url", "price", "fail-on", "max-cost"];
const FLAG = new RegExp(`--(${PASSED_ON.join("|")})\\b`, "g");
const FAILURE_KEYS = ["message", "reason", "why"];

export interface Outcome {
  exitCode: number;
  review?: Review;
  /** Why there is no review, or why it stopped early. */
  problem?: string;
  sarif?: string;
}

/** What `moot --json` prints, as far as it is read here. */
interface Printed {
  status: string;
  run: string;
  path: string;
  review?: Review;
  reason?: string;
  error?: { message: string };
}

function reviewEnvironment(): Record<string, string | undefined> {
  const holdsToken = (value = ""): boolean => input("token") !== "" && value.includes(input("token"));
  const kept = Object.entries(process.env).filter(([name, value]) => !GITHUB_SECRETS.test(name) && !holdsToken(value));
  return { ...Object.fromEntries(kept), GIT_LFS_SKIP_SMUDGE: "1" };
}

function reviewFlags(): string[] {
  if (!input("backend")) throw new Error('The input "backend" is empty. Name one, such as anthropic.');
  const given = PASSED_ON.filter(input);
  const globs = input("exclude").split(/\s*\n\s*/);
  return [
    ...given.map((name) => `--${name}=${input(name)}`),
    ...globs.filter(Boolean).map((glob) => `--exclude=${glob}`),
    ...(input("fresh") === "true" ? ["--fresh"] : []),
    // Nobody is there to ask, so the cost cap stands in for approval.
    ...(input("max-cost") ? ["--approved", "--yes"] : []),
  ];
}

/** A failure names the model's server, whose address may be a secret that GitHub hides only in logs. */
function withoutAddress(key: string, value: unknown): unknown {
  const address = URL.parse(input("base-url"));
  if (!address || typeof value !== "string" || !FAILURE_KEYS.includes(key)) return value;
  const hidden = (word: string): string => (word.includes(address.hostname) ? "(the model's server)" : word);
  return value.replace(/\S+/g, hidden);
}

async function moot(args: string[], { cwd, env }: GitCall): Promise<Printed & { exitCode: number }> {
  const options = { cwd, env, extendEnv: false, reject: false, stdin: "ignore" } as const;
  const { stdout, stderr, exitCode } = await execa(process.execPath, [MOOT, ...args, "--json"], options);
  if (stderr) log(stderr);
  if (!stdout) throw new Error(`moot ${args[0]} ended without a result.`);
  return { ...JSON.parse(stdout, withoutAddress), exitCode: exitCode ?? 1 };
}

/**
 * Gives `use` the pull request's last commit in a worktree, whatever the job has checked out. The memory goes by folder
 * and branch, so both are the same on every push.
 */
async function withHead<T>({ number, head }: PullRequest, use: (call: GitCall) => Promise<T>): Promise<T> {
  const checkout = { cwd: variable("GITHUB_WORKSPACE"), env: reviewEnvironment() };
  if ((await tryGit(["cat-file", "-e", `${head.sha}^{commit}`], checkout)).exitCode !== 0)
    throw new Error(`The workspace lacks commit ${head.sha}. Run actions/checkout first, with "fetch-depth: 0".`);
  const branch = `moot-pull-${number}`;
  const folder = path.join(variable("RUNNER_TEMP"), variable("GITHUB_REPOSITORY"), branch);
  await git(["worktree", "prune"], checkout);
  await git(["worktree", "add", "-B", branch, folder, head.sha], checkout);
  try {
    return await use({ ...checkout, cwd: folder });
  } finally {
    await tryGit(["worktree", "remove", "--force", folder], checkout);
    await tryGit(["branch", "-D", branch], checkout);
  }
}

function problemIn({ status, error, reason }: Printed): string | undefined {
  if (status === "needs-approval") return 'It needs more calls than the budget allows. Set the input "max-cost".';
  return (error?.message ?? reason)?.replace(FLAG, 'the input "$1"');
}

async function exportSarif(run: string, call: GitCall): Promise<string> {
  const exported = await moot(["export", run, "--format=sarif"], call);
  if (exported.error) throw new Error(exported.error.message);
  const file = path.join(variable("RUNNER_TEMP"), "moot.sarif");
  fs.copyFileSync(exported.path, file);
  return file;
}

export function reviewPullRequest(pull: PullRequest): Promise<Outcome> {
  return withHead(pull, async (call) => {
    // In full, since a tag of the same name would win over origin/main.
    const printed = await moot(["review", `refs/remotes/origin/${pull.base.ref}`, ...reviewFlags()], call);
    const { exitCode, review, run } = printed;
    const problem = problemIn(printed);
    // A run that waits for a host exits 0, and has reviewed nothing.
    if (!review) return { exitCode: exitCode || 1, problem };
    return { exitCode, review, problem, sarif: await exportSarif(run, call) };
  });
}
