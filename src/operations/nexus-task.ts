import * as z from "zod";
import { answerOnFile, publishAll } from "../kinds/fanout/tasks.ts";
import { readRun, withRun } from "../kinds/index.ts";
import { requireConsent } from "../nexus/consent.ts";
import { consentOf } from "../nexus/create.ts";
import { warningsOf } from "../nexus/result.ts";
import { allFinished, type CombinedFailure, OUTCOMES } from "../nexus/state.ts";
import { findNexus, loadNexus, withNexus } from "../nexus/store.ts";
import * as byHand from "../nexus/tasks/by-hand.ts";
import { nextCommand, taskOf } from "../nexus/tasks/order.ts";
import { type TaskView, viewOf } from "../nexus/view.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { partsInProject } from "../store/project.ts";
import { runName } from "../store/runs.ts";
import { approved } from "./nexus-create.ts";

export const nexusTaskInput = z.strictObject({ run: runName, task: z.string().min(1).describe("The task's id.") });

export const nexusRecordInput = nexusTaskInput.extend({
  outcome: z.enum(OUTCOMES).default("completed").describe("How the attempt ended."),
  summary: z.string().max(4000).optional().describe("What was done, or what stood in the way."),
});

export const nexusVerifyInput = nexusTaskInput.extend({
  keep: z.array(z.string().min(1)).default([]).describe("Paths whose changes are the user's own, and no task's."),
  approved,
});

export const nexusRetryInput = nexusTaskInput.extend({
  extra: z.boolean().default(false).describe("Allow one attempt past maxAttempts."),
});

type TaskInput = z.input<typeof nexusTaskInput>;

export interface TaskResult extends Result {
  /** The task's own status. */
  status: TaskView["status"];
  run: string;
  task: TaskView;
  /** Once no task is left: the checks that fail on the combined work. */
  combinedFailures: CombinedFailure[];
  warnings: string[];
}

/** Takes one step under the run's lock. However it ends, the fan-out then hears where the task stands. */
async function step(
  input: TaskInput,
  context: Context,
  take: (turn: byHand.ManualTask) => unknown,
): Promise<TaskResult> {
  const { dir, env, signal } = context;
  const id = findNexus(context, input.run);
  let tell = async (): Promise<void> => {};
  return withNexus(context, id, async (nexus) => {
    const one = taskOf(nexus, input.task);
    const { fanout } = nexus.plan;
    const answer = () => (fanout ? answerOnFile(readRun(context, id, { peek: true }), one.task.id) : { findings: [] });
    if (fanout) tell = () => withRun(context, id, (run) => publishAll(run, loadNexus(context, id).state));
    await take({ nexus, taskState: one, dir, env, signal, answer });
    const task = viewOf(nexus, one, Date.now());
    const next = nextCommand(nexus, one.phase === "cancelled" ? undefined : one);
    const combinedFailures = allFinished(nexus.state) ? nexus.state.combinedFailures : [];
    return { status: one.phase, run: id, task, combinedFailures, warnings: warningsOf(nexus), next };
  }).finally(() => tell());
}

/** Opens an attempt. From here on, changes to the project are watched. */
export const nexusStart = async (input: TaskInput, context: Context): Promise<TaskResult> =>
  step(parseInput(nexusTaskInput, input), context, byHand.start);

/** Notes how an attempt ended. */
export async function nexusRecord(input: z.input<typeof nexusRecordInput>, context: Context): Promise<TaskResult> {
  const options = parseInput(nexusRecordInput, input);
  return step(options, context, (turn) => byHand.record(turn, options.outcome, options.summary));
}

/** Checks a task's work and its answer. The status is `verified` or `rejected`. For an accepted task, checks the combined work. */
export async function nexusVerify(input: z.input<typeof nexusVerifyInput>, context: Context): Promise<TaskResult> {
  const options = parseInput(nexusVerifyInput, input);
  const kept = options.keep.flatMap((typed) => [typed, partsInProject(context, typed)?.join("/") ?? typed]);
  return step(options, context, async (turn) => {
    await requireConsent(turn.nexus, consentOf(context, options.approved));
    await byHand.verify(turn, kept);
  });
}

/** Accepts verified work, if nothing has changed since. */
export const nexusAccept = async (input: TaskInput, context: Context): Promise<TaskResult> =>
  step(parseInput(nexusTaskInput, input), context, byHand.accept);

/** Makes a task ready for another attempt. */
export async function nexusRetry(input: z.input<typeof nexusRetryInput>, context: Context): Promise<TaskResult> {
  const options = parseInput(nexusRetryInput, input);
  return step(options, context, (turn) => byHand.retry(turn, options.extra));
}

/** Gives a task up, and leaves its files as they are. */
export const nexusCancel = async (input: TaskInput, context: Context): Promise<TaskResult> =>
  step(parseInput(nexusTaskInput, input), context, byHand.cancel);
