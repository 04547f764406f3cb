import { attemptOf } from "../plan/attempt.ts";
import type { Call } from "../plan/call.ts";
import type { Job } from "../plan/jobs.ts";
import { closing, owedJobs } from "../plan/procedure.ts";
import { type Attempt, isOwed } from "../plan/state.ts";
import { takeInJob } from "../store/answer-files.ts";
import { ask } from "./ask.ts";
import type { Dispatch } from "./dispatch.ts";
import { callFor, questionOf } from "./exchange.ts";
import { afterFirstCall } from "./first-call.ts";
import type { Lane } from "./lane.ts";

const nextCall = ({ run, laneOf, workspace }: Dispatch, job: Job): Call => ({
  ...callFor(run, job, laneOf(job).timeoutMs),
  workspace,
});

/** Answers a job from an earlier run, if that run put the same question to the same model. */
export function takeOver({ run, reuse }: Dispatch, job: Job, question: string): void {
  const earlier = isOwed(run.state.jobs.get(job.id)) && reuse?.(job, question);
  if (!earlier) return;
  const { at, backend, model, reply, answer, reusedFrom } = earlier;
  run.append(attemptOf(job, { at, backend, model, reply, answer, question, reusedFrom }));
}

/** Journals an attempt. A host's answer that came meanwhile was first, so it goes in first. */
export function record({ run }: Dispatch, job: Job, attempt: Attempt): void {
  takeInJob(run, job);
  run.append(attempt);
}

/** Asks a job, and repairs it once. */
async function settle(dispatch: Dispatch, job: Job): Promise<void> {
  const { run, purse } = dispatch;
  const lane = dispatch.laneOf(job);
  const question = questionOf(run, job, lane);
  takeInJob(run, job);
  takeOver(dispatch, job, question);
  while (isOwed(run.state.jobs.get(job.id))) {
    const call = nextCall(dispatch, job);
    const attempt = await afterFirstCall(lane, call, purse !== undefined, () => ask(dispatch, job, call));
    if (!attempt) return;
    record(dispatch, job, { ...attempt, question });
    if (attempt.fault) break;
  }
  dispatch.onSettled(job);
}

/** Works through jobs with a bounded number at once. An error stops new work, and is thrown once the rest has ended. */
async function pool(
  dispatch: Dispatch,
  jobs: Iterator<Job>,
  width: number,
  work: (job: Job) => Promise<void>,
): Promise<void> {
  const worker = async (): Promise<void> => {
    try {
      for (let next = jobs.next(); !next.done && !dispatch.paused.aborted; next = jobs.next()) await work(next.value);
    } catch (error) {
      dispatch.pause("An error stopped the run.");
      throw error;
    }
  };
  await allEnded(Array.from({ length: width }, worker));
}

async function allEnded(work: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === "rejected") throw result.reason;
}

function* owedOn({ run, laneOf }: Dispatch, lane: Lane): Generator<Job> {
  for (const job of owedJobs(run.procedure, run.state)) if (laneOf(job) === lane) yield job;
}

/** Asks every owed job of the open stage. Twice the window's width keeps it full while some jobs wait to retry. */
async function askStage(dispatch: Dispatch): Promise<void> {
  const { run, lanes, laneOf } = dispatch;
  const asked = allEnded(
    lanes.map((lane) => pool(dispatch, owedOn(dispatch, lane), lane.width * 2, (job) => settle(dispatch, job))),
  );
  for (const job of run.procedure.jobs(run.state.stage + 1)) laneOf(job).backend.expect?.(nextCall(dispatch, job));
  await asked;
}

/** Goes round the loop until nothing is owed or the run is paused. */
export async function drive(dispatch: Dispatch, workStage = askStage): Promise<void> {
  const { run, paused } = dispatch;
  for (;;) {
    await workStage(dispatch);
    const close = !paused.aborted && closing(run.procedure, run.state);
    if (!close) return;
    run.append(close);
  }
}
