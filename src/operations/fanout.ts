import * as z from "zod";
import { loadConfig } from "../catalog/config.ts";
import { HOST } from "../engine/events.ts";
import { MootError } from "../error.ts";
import { createRun, type InitResult } from "../kinds/define.ts";
import { type RunResult, viewRunResult } from "../kinds/drive.ts";
import { draftForEach, isForOneFile } from "../kinds/fanout/each.ts";
import { jobsByUnit, planOf, publishAll } from "../kinds/fanout/tasks.ts";
import { withRun } from "../kinds/index.ts";
import { commonOptions } from "../kinds/kind.ts";
import type { Poll } from "../kinds/poll/definition.ts";
import { type Proposal, proposalOf, requireApproval } from "../kinds/proposal.ts";
import { startRun } from "../kinds/start.ts";
import { runChecks } from "../nexus/checks/examine.ts";
import type { CheckFinding } from "../nexus/checks/finding.ts";
import { checkUntouched } from "../nexus/checks/untouched.ts";
import { checkNewBranch } from "../nexus/commit/branch.ts";
import { askConsent } from "../nexus/consent.ts";
import { createNexus, vetPlan } from "../nexus/create.ts";
import { nextCommand } from "../nexus/tasks/order.ts";
import { renderTerminal } from "../render/text.ts";
import { backendEnv, type Context } from "../runner/context.ts";
import { type DriveFlags, driveFlags } from "../runner/flags.ts";
import { sentence } from "../spec/card.ts";
import type { Task } from "../spec/nexus-plan.ts";
import { argument, argumentsOf, flag, option, pick, someText, toggle } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { writeBriefFiles } from "../store/answer-files.ts";
import { inert } from "../text/escape.ts";
import { paragraphs } from "../text/words.ts";
import { asksForHost, viewFrozenOrDriven } from "./host-or-backend.ts";
import { type CommitResult, nexusCommit, viewCommits } from "./nexus-commit.ts";
import { operation } from "./operation.ts";

const fanoutOptions = {
  task: argument(sentence(20_000), "what to do to each file"),
  each: flag(z.array(someText).min(1), "<glob>", "one task for each file that matches; !GLOB leaves files out"),
  check: option(z.array(someText).max(20), "<command>", "must pass after each task; {} stands for the task's file"),
  allowFailing: toggle("begin although a check fails, since each task's work is to make it pass"),
  branch: option(someText, "<name>", "once every task is done, commit the work on this new branch"),
  wave: commonOptions().wave,
};

// These concern answers, and a fan-out's work is in files.
const { reuse, themes, batch, wait, readRepo, ...ownFlags } = driveFlags;

const FAILS_UNTOUCHED =
  "It fails before any agent has worked, so no call was made. Fix that first. If it is meant to fail until the work is done, " +
  'give it the file, as in --check "npx eslint {}", or add --allow-failing if any one task can make it pass.';
const IN_WORKTREE =
  "It ran in a copy of your files and installed dependencies, without keys or other files that git ignores.";

const describeFailure = ({ message, output = "" }: CheckFinding): string => paragraphs(message, inert(output));

/** Tries the checks where the tasks will run them. One that is given a file may fail until that file is done. */
async function tryChecks(
  study: Poll,
  context: Context,
  settings: { isForHost: boolean; allowFailing?: boolean },
): Promise<void> {
  const { checks = [] } = study.definition;
  if (checks.length === 0) return;
  backendEnv(context).notify("Trying the checks on the untouched files.");
  const plan = planOf(study);
  const task = plan.tasks[0] as Task;
  const failures = await (settings.isForHost ? runChecks(context, task) : checkUntouched(context, plan, task));
  if (context.signal?.aborted) throw new MootError("refused", "The checks were interrupted. No call was made.");
  const unstarted = failures.find(({ notStarted }) => notStarted);
  if (unstarted)
    throw invalidInput(paragraphs(describeFailure(unstarted), "Install it, or correct --check. No call was made."));
  const mustPass = settings.allowFailing ? [] : checks.filter((check) => !isForOneFile(check));
  const failed = failures.filter((failure) => mustPass.some(({ id }) => id === failure.check));
  if (failed.length === 0) return;
  throw new MootError(
    "refused",
    paragraphs(...failed.map(describeFailure), FAILS_UNTOUCHED, !settings.isForHost && IN_WORKTREE),
  );
}

/** Freezes the run with its Nexus run and its briefs, so that a host can start the first task. */
async function freezeForHost(proposal: Proposal, context: Context): Promise<InitResult> {
  await requireApproval(context, proposal.study, proposal.notes, "This fan-out");
  const created = createRun(context, proposal);
  const nexus = await createNexus(context, created.run, planOf(proposal.study as Poll));
  await withRun(context, created.run, (run) => {
    writeBriefFiles(run, [...jobsByUnit(run).values()]);
    publishAll(run, nexus.state);
  });
  return { ...created, next: nextCommand(nexus) };
}

export const fanout = operation({
  summary: "do one task to each of many files, and keep the work that passes your checks",
  example: `fanout "Replace var with const or let" --each 'src/**/*.js' --check "npm test" --backend claude`,
  section: "edit",
  tool: "moot_run",
  input: z.strictObject({ ...fanoutOptions, ...ownFlags }),
  async run(input, context): Promise<(RunResult & { commits?: CommitResult }) | InitResult> {
    const flags = pick(input, ownFlags) as DriveFlags;
    const isForHost = asksForHost(flags);
    const { branch } = input;
    if (isForHost && branch)
      throw invalidInput('With --backend host, leave out --branch, and end with "moot nexus commit".');
    if (branch) await checkNewBranch(branch, { cwd: context.dir, env: context.env });
    const asked = { ...pick(input, fanoutOptions), backend: isForHost ? HOST.backend : undefined };
    const words = argumentsOf(asked, fanoutOptions);
    const request = { approved: flags.approved, wave: input.wave, words, verb: "fanout" };
    const proposal = proposalOf(context, await draftForEach(input, context), loadConfig(context), request);
    const study = proposal.study as Poll;
    const plan = planOf(study);
    vetPlan(context, plan);
    if (flags.dryRun) return startRun(proposal, flags, context);
    // A person who typed the checks has agreed to them.
    if (context.byModel) await askConsent(plan, context);
    await tryChecks(study, context, { isForHost, allowFailing: input.allowFailing });
    if (isForHost) return freezeForHost(proposal, context);
    const agreed = { ...flags, checksAgreed: true };
    const result = await startRun(proposal, agreed, context);
    if (!branch || result.status !== "complete") return result;
    const commits = await nexusCommit({ run: result.run, branch }, context);
    const status = commits.status === "incomplete" ? commits.status : result.status;
    return { ...result, commits, status, next: commits.next };
  },
  async view(result, context) {
    if (!("commits" in result) || !result.commits) return viewFrozenOrDriven(result, context);
    return paragraphs(await viewRunResult(result, context), renderTerminal(viewCommits(result.commits)));
  },
});
