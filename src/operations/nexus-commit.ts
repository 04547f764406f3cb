import * as z from "zod";
import { fanoutOf } from "../kinds/fanout/tasks.ts";
import { readRun } from "../kinds/index.ts";
import { type Commits, commitWork } from "../nexus/commit/commit.ts";
import { warningsOf } from "../nexus/result.ts";
import { leftoversOf } from "../nexus/state.ts";
import { findNexus, loadNexus, type Nexus } from "../nexus/store.ts";
import { describeLeftovers } from "../nexus/view.ts";
import { type Doc, list, notice, paragraph, verbatim } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { cardText } from "../spec/card.ts";
import type { Task } from "../spec/nexus-plan.ts";
import { option, someText } from "../spec/option.ts";
import { runName } from "../store/runs.ts";
import { shellWord } from "../text/escape.ts";
import { count, some } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface CommitResult extends Result, Commits {
  /** `unchanged`: the branch had these commits already, or there are none. `incomplete`: a task is left out. */
  status: "committed" | "unchanged" | "incomplete";
  run: string;
  /** Absent if there was nothing to commit. */
  branch?: string;
  /** Makes it the current branch, which a plain checkout refuses while the same edits are uncommitted. */
  switchCommand?: string;
  /** The tasks whose work is not accepted. */
  unaccepted: string[];
}

/** A fan-out's tasks only point to their briefs, so their purpose comes from the run. */
function objectivesOf(context: Context, { id, plan }: Nexus): (task: Task) => string {
  if (!plan.fanout) return ({ objective }) => objective;
  const { cards, definition } = fanoutOf(readRun(context, id, { peek: true }));
  const objectives = new Map(cards.map((card) => [card.id, cardText(card.objective)]));
  return (task) => objectives.get(task.id) || definition.title;
}

const SWITCHING =
  "The same edits are uncommitted in your files, so git refuses a plain checkout. This switches to the branch, unstages your own edits and changes no file:";

export function viewCommits(result: CommitResult): Doc {
  const { status, branch, switchCommand, commits, empty, leftOut, unaccepted, warnings } = result;
  const made = count(commits.length, "commit");
  const headline = status === "unchanged" ? `${branch} already has the ${made}.` : `${made} on ${branch}.`;
  const lines = commits.map(({ commit, task, files }) => `${commit.slice(0, 7)} ${task}: ${some(files, 3)}`);
  const notes = [
    ...leftOut.map(
      ({ task, reason }) => `${task} is left out. ${reason} Its work is in your files: commit it with git.`,
    ),
    ...(empty.length > 0 ? [`Nothing to commit for ${some(empty)}.`] : []),
    ...(unaccepted.length > 0 ? [`Not accepted, and so not committed: ${some(unaccepted)}.`] : []),
    ...warnings,
  ];
  const head = branch ? [paragraph(headline), list(lines)] : [paragraph("No branch was made.")];
  const switching = switchCommand ? [paragraph(SWITCHING), verbatim(switchCommand)] : [];
  return [...head, ...notes.map(notice), ...switching];
}

export const nexusCommit = operation({
  summary: "commit the accepted work on a new branch, one commit a task",
  example: "nexus commit latest --branch migrate",
  section: "edit",
  tool: "moot_nexus",
  input: z.strictObject({
    run: runName,
    branch: option(someText, "<name>", "the branch to make (default: moot/RUN)"),
  }),
  async run(input, context): Promise<CommitResult> {
    const nexus = loadNexus(context, findNexus(context, input.run));
    const { branch = `moot/${nexus.id}` } = input;
    const request = { branch, objectiveOf: objectivesOf(context, nexus), env: context.env };
    const { isNew, ...made } = await commitWork(nexus, request);
    const others = [...nexus.state.tasks.values()].filter(({ phase }) => phase !== "accepted");
    const leftovers = others.flatMap((taskState) => {
      const left = leftoversOf(nexus.state, taskState);
      return left ? describeLeftovers(taskState.task.id, left) : [];
    });
    const wholeStatus = isNew ? "committed" : "unchanged";
    const hasBranch = made.commits.length > 0;
    const word = shellWord(branch);
    return {
      status: made.leftOut.length > 0 ? "incomplete" : wholeStatus,
      run: nexus.id,
      branch: hasBranch ? branch : undefined,
      switchCommand: hasBranch ? `git reset -q ${word} -- . && git checkout ${word} --` : undefined,
      ...made,
      unaccepted: others.map(({ task }) => task.id),
      warnings: [...made.warnings, ...leftovers, ...warningsOf(nexus)],
      next: hasBranch ? `git log --stat -${made.commits.length} ${word} --` : `moot nexus inspect ${nexus.id}`,
    };
  },
  view: viewCommits,
});
