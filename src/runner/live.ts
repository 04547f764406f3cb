import { newPiles } from "../engine/added/piles.ts";
import type { Call } from "../engine/call.ts";
import { type CallEvent, happensTo } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { canClose, owedJobs } from "../engine/procedure.ts";
import { isOwed } from "../engine/state.ts";
import { askWithWarmCache } from "./ask.ts";
import { cacheKeyFor, callFor } from "./calls.ts";
import type { ModelClient } from "./client.ts";
import type { RunSession } from "./session.ts";

function nextCall({ run, clientOf, workspace }: RunSession, job: Job): Call {
  return { ...callFor(run, job, clientOf(job).timeoutMs), workspace };
}

function keepSent({ run, clientOf }: RunSession, job: Job, call: Call): void {
  run.keepSent(job, { ...call, brief: clientOf(job).backend.briefOf?.(call) ?? call.brief });
}

/** Answers a job from an earlier run, if that run put the same brief to the same model. */
export function reuseAnswer(session: RunSession, job: Job, cacheKey: string): void {
  const { run, reuse } = session;
  const earlier = isOwed(run.state.jobs.get(job.id)) && reuse?.(cacheKey);
  if (!earlier) return;
  keepSent(session, job, nextCall(session, job));
  run.append({ type: "reused", ...happensTo(job), ...earlier, cacheKey });
}

/** Journals a call. A host's answer that came meanwhile was first, so it goes in first. */
export function recordCall({ run }: RunSession, job: Job, event: CallEvent): void {
  run.takeAnswerFile(job);
  run.append(event);
}

/** Asks a job, and repairs it once. */
async function settle(session: RunSession, job: Job): Promise<void> {
  const { run } = session;
  const cacheKey = cacheKeyFor(run, job, session.clientOf(job));
  run.takeAnswerFile(job);
  reuseAnswer(session, job, cacheKey);
  while (isOwed(run.state.jobs.get(job.id))) {
    const call = nextCall(session, job);
    keepSent(session, job, call);
    const event = await askWithWarmCache(session, job, call);
    if (!event) return;
    recordCall(session, job, { ...event, cacheKey });
    if (event.result.status === "failed") break;
  }
  session.onSettled(job);
}

/** Throws the first error, once all the work has ended. */
async function allEnded(work: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === "rejected") throw result.reason;
}

/** Settles one client's owed jobs. Twice as many are taken as may call at once, since some wait for a retry. */
function settleAll(session: RunSession, client: ModelClient): Promise<void> {
  const jobs = owedJobs(session.run, session.held);
  const takeJobs = async (): Promise<void> => {
    try {
      for (let next = jobs.next(); !next.done && !session.paused.aborted; next = jobs.next()) {
        if (session.clientOf(next.value) === client) await settle(session, next.value);
      }
    } catch (error) {
      session.pause({ code: "error", message: "An error stopped the run." });
      throw error;
    }
  };
  return allEnded(Array.from({ length: client.maxConcurrency * 2 }, takeJobs));
}

/** Asks every owed job of the open stage, and tells the backends which calls come next. */
async function askStage(session: RunSession): Promise<void> {
  const { run, clients, clientOf } = session;
  const asked = allEnded(clients.map((client) => settleAll(session, client)));
  for (const job of run.procedure.jobs(run.state.stage + 1)) clientOf(job).backend.expect?.(nextCall(session, job));
  await asked;
}

/** Works through the stages, and then the added jobs, until nothing is owed or the run is paused. */
export async function driveStages(session: RunSession, workStage = askStage): Promise<undefined> {
  const { run, paused, held } = session;
  do {
    await workStage(session);
    if (paused.aborted) return;
    for (const { id } of owedJobs(run)) if (run.state.jobs.get(id)?.fault) held.add(id);
    if (canClose(run)) run.append({ type: "close", stage: run.state.stage });
    else if (session.sortsByItself) run.addJobs(newPiles(run));
  } while (canClose(run) || !owedJobs(run, held).next().done);
}
