import * as z from "zod";
import { answerOnFile, publishAll } from "../kinds/fanout/tasks.ts";
import { readRun, withRun } from "../kinds/index.ts";
import { requireConsent } from "../nexus/consent.ts";
import { type CombinedFailure, OUTCOMES } from "../nexus/events.ts";
import { warningsOf } from "../nexus/result.ts";
import { allFinished } from "../nexus/state.ts";
import { findNexus, loadNexus, withNexus } from "../nexus/store.ts";
import * as byHand from "../nexus/tasks/by-hand.ts";
import { nextCommand, taskOf } from "../nexus/tasks/order.ts";
import { layoutCombined, layoutStep, type TaskView, viewOf } from "../nexus/view.ts";
import { type Doc, notice } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { argument, flag, option, someText, toggle } from "../spec/option.ts";
import { partsInProject } from "../store/project.ts";
import { runName } from "../store/runs.ts";
import { operation } from "./operation.ts";

export interface TaskResult extends Result {
  /** The task's own status. */
  status: TaskView["status"];
  run: string;
  task: TaskView;
  /** Once no task is left: the checks that fail on the combined work. */
  combinedFailures: CombinedFailure[];
  warnings: string[];
}

const taskInput = z.strictObject({ run: runName, task: argument(someText, "the task's id") });

/** Takes one step under the run's lock. However it ends, a fan-out's record of the task is then brought up to date. */
async function takeTaskStep(
  input: z.output<typeof taskInput>,
  context: Context,
  take: (task: byHand.ManualTask) => unknown,
): Promise<TaskResult> {
  const { dir, env, signal } = context;
  const id = findNexus(context, input.run);
  let isFanout = false;
  try {
    return await withNexus(context, id, async (nexus) => {
      const taskState = taskOf(nexus, input.task);
      isFanout = nexus.plan.fanout !== undefined;
      const answer = () =>
        isFanout ? answerOnFile(readRun(context, id, { peek: true }), taskState.task.id) : { findings: [] };
      await take({ nexus, taskState, dir, env, signal, answer });
      const task = viewOf(nexus, taskState, Date.now());
      const next = nextCommand(nexus, task.status === "cancelled" ? undefined : taskState);
      const combinedFailures = allFinished(nexus.state) ? nexus.state.combinedFailures : [];
      return { status: task.status, run: id, task, combinedFailures, warnings: warningsOf(nexus), next };
    });
  } finally {
    if (isFanout) await withRun(context, id, (run) => publishAll(run, loadNexus(context, id).state));
  }
}

/** What the steps that are taken by hand have in common. */
const STEP = {
  section: "edit",
  tool: "moot_nexus",
  input: taskInput,
  view: ({ task, combinedFailures, warnings }: TaskResult): Doc =>
    layoutStep(task).concat(layoutCombined(combinedFailures), warnings.map(notice)),
  exitCode: ({ status, combinedFailures }: TaskResult): number =>
    status === "rejected" || combinedFailures.length > 0 ? 1 : 0,
} as const;

export const nexusStart = operation({
  ...STEP,
  summary: "open an attempt at a task, to be done by hand",
  example: "nexus start latest about",
  run: (input, context) => takeTaskStep(input, context, byHand.start),
});

const outcome = z.enum(OUTCOMES).default("completed");

const summary = option(z.string().max(4000), "<text>", "what was done, or what stood in the way");

export const nexusRecord = operation({
  ...STEP,
  summary: "note how the attempt ended",
  example: 'nexus record latest about --summary "Wrote the page"',
  input: taskInput.extend({
    outcome: flag(outcome, "<outcome>", "completed (the default), failed, blocked or ambiguous"),
    summary,
  }),
  run: (input, context) => takeTaskStep(input, context, (task) => byHand.record(task, input.outcome, input.summary)),
});

const verifyInput = taskInput.extend({
  keep: flag(z.array(someText).default([]), "<path>", "a change there is the user's own, and no task's"),
  approved: toggle("the user has agreed to the plan's commands; needed again only if the project was copied", {
    personOnly: true,
  }),
});

/** Takes a step that runs the plan's commands. */
function takeCheckedStep(
  input: z.output<typeof verifyInput>,
  context: Context,
  take: (task: byHand.ManualTask, kept: string[]) => Promise<void>,
): Promise<TaskResult> {
  const kept = input.keep.flatMap((typed) => [typed, partsInProject(context, typed)?.join("/") ?? typed]);
  return takeTaskStep(input, context, async (task) => {
    await requireConsent(task.nexus, context, input.approved);
    await take(task, kept);
  });
}

export const nexusVerify = operation({
  ...STEP,
  summary: "run the task's checks, and look for changes outside its scope",
  example: "nexus verify latest about",
  input: verifyInput,
  run: (input, context) => takeCheckedStep(input, context, byHand.verify),
});

export const nexusDone = operation({
  ...STEP,
  summary: "record, verify and accept a task in one step",
  example: "nexus done latest about",
  input: verifyInput.extend({ summary }),
  run: (input, context) => takeCheckedStep(input, context, (task, kept) => byHand.finish(task, kept, input.summary)),
});

export const nexusAccept = operation({
  ...STEP,
  summary: "accept verified work, if nothing has changed since",
  example: "nexus accept latest about",
  run: (input, context) => takeTaskStep(input, context, byHand.accept),
});

export const nexusRetry = operation({
  ...STEP,
  summary: "make a task ready for another attempt",
  example: "nexus retry latest about",
  input: taskInput.extend({ extra: toggle("allow one attempt past maxAttempts") }),
  run: (input, context) => takeTaskStep(input, context, (task) => byHand.retry(task, input.extra === true)),
});

export const nexusCancel = operation({
  ...STEP,
  summary: "give a task up; its files stay as they are",
  example: "nexus cancel latest about",
  run: (input, context) => takeTaskStep(input, context, byHand.cancel),
});
