import { attemptOf } from "../engine/attempt.ts";
import type { Call } from "../engine/call.ts";
import type { Job } from "../engine/jobs.ts";
import { closing, owedJobs } from "../engine/procedure.ts";
import { type Attempt, isOwed } from "../engine/state.ts";
import { ingestAnswerFile } from "../store/answer-files.ts";
import { ask } from "./ask.ts";
import { cacheKeyOf, callFor } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import { warmCache } from "./first-call.ts";
import type { RunSession } from "./session.ts";

const nextCall = ({ run, clientOf, workspace }: RunSession, job: Job): Call => ({
  ...callFor(run, job, clientOf(job).timeoutMs),
  workspace,
});

/** Answers a job from an earlier run, if that run put the same question to the same model. */
export function reuseAnswer({ run, reuse }: RunSession, job: Job, question: string): void {
  const earlier = isOwed(run.state.jobs.get(job.id)) && reuse?.(job, question);
  if (!earlier) return;
  const { at, backend, model, reply, answer, reusedFrom } = earlier;
  run.append(attemptOf(job, { at, backend, model, reply, answer, question, reusedFrom }));
}

/** Journals an attempt. A host's answer that came meanwhile was first, so it goes in first. */
export function record({ run }: RunSession, job: Job, attempt: Attempt): void {
  ingestAnswerFile(run, job);
  run.append(attempt);
}

/** Asks a job, and repairs it once. */
async function settle(session: RunSession, job: Job): Promise<void> {
  const { run, costCap } = session;
  const client = session.clientOf(job);
  const question = cacheKeyOf(run, job, client);
  ingestAnswerFile(run, job);
  reuseAnswer(session, job, question);
  while (isOwed(run.state.jobs.get(job.id))) {
    const call = nextCall(session, job);
    const attempt = await warmCache(client, call, costCap !== undefined, () => ask(session, job, call));
    if (!attempt) return;
    record(session, job, { ...attempt, question });
    if (attempt.fault) break;
  }
  session.onSettled(job);
}

/** Works through jobs with a bounded number at once. An error stops new work, and is thrown once the rest has ended. */
async function pool(
  session: RunSession,
  jobs: Iterator<Job>,
  width: number,
  work: (job: Job) => Promise<void>,
): Promise<void> {
  const worker = async (): Promise<void> => {
    try {
      for (let next = jobs.next(); !next.done && !session.paused.aborted; next = jobs.next()) await work(next.value);
    } catch (error) {
      session.pause("An error stopped the run.");
      throw error;
    }
  };
  await allEnded(Array.from({ length: width }, worker));
}

async function allEnded(work: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === "rejected") throw result.reason;
}

function* owedOn({ run, clientOf }: RunSession, client: ModelClient): Generator<Job> {
  for (const job of owedJobs(run.procedure, run.state)) if (clientOf(job) === client) yield job;
}

/** Asks every owed job of the open stage. Twice the window's width keeps it full while some jobs wait to retry. */
async function askStage(session: RunSession): Promise<void> {
  const { run, clients, clientOf } = session;
  const asked = allEnded(
    clients.map((client) =>
      pool(session, owedOn(session, client), client.maxConcurrency * 2, (job) => settle(session, job)),
    ),
  );
  for (const job of run.procedure.jobs(run.state.stage + 1)) clientOf(job).backend.expect?.(nextCall(session, job));
  await asked;
}

/** Goes round the loop until nothing is owed or the run is paused. */
export async function drive(session: RunSession, workStage = askStage): Promise<void> {
  const { run, paused } = session;
  for (;;) {
    await workStage(session);
    const close = !paused.aborted && closing(run.procedure, run.state);
    if (!close) return;
    run.append(close);
  }
}
