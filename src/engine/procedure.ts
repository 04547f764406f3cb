import type { AnswerSchema } from "./answer-schema.ts";
import type { Brief } from "./call.ts";
import type { Job } from "./jobs.ts";
import { isOwed, isSettled, type RunEvent, type State } from "./state.ts";

/**
 * All that differs between kinds of run. Jobs come in stages: a poll has one, and a council has one for each round
 * and each orchestrator pass. The last stage never closes, so `resume` can still ask its failed jobs again.
 */
export interface Procedure {
  /** None past the last stage. */
  jobs(stage: number): Iterable<Job>;
  /** Whether the open stage, once settled, gives way to another: there is one, and enough answers came. */
  continues(state: State): boolean;
  /** Whether the run has its result. For a poll, every job is answered. */
  complete(state: State): boolean;
  /** True for a job that the run can do without, so that no fault of its own pauses the run. */
  isOptional?(job: Job): boolean;
  answerSchema(job: Job): AnswerSchema;
  /**
   * What the job is told, before the engine adds the answer format and any repair. It may depend only on the
   * study and on earlier stages. `answerPath` is given for a host's sub-agent.
   */
  brief(job: Job, state: State, answerPath?: string): Brief;
}

/** The jobs of every stage that has begun. */
export function* begunJobs(procedure: Procedure, state: State): Generator<Job> {
  for (let stage = 0; stage <= state.stage; stage++) yield* procedure.jobs(stage);
}

/** The planner: what is still to be asked, lazily. */
export function* owedJobs(procedure: Procedure, state: State): Generator<Job> {
  for (const job of procedure.jobs(state.stage)) if (isOwed(state.jobs.get(job.id))) yield job;
}

/** Whether asking again could still bring the run nearer its result. */
export const isUnfinished = (procedure: Procedure, state: State): boolean =>
  !procedure.complete(state) && !owedJobs(procedure, state).next().done;

export function stageSettled(procedure: Procedure, state: State): boolean {
  for (const job of procedure.jobs(state.stage)) if (!isSettled(state.jobs.get(job.id))) return false;
  return true;
}

/** The entry that closes the open stage, if its time has come. */
export const closing = (procedure: Procedure, state: State): RunEvent | undefined =>
  procedure.continues(state) && stageSettled(procedure, state) ? { type: "close", stage: state.stage } : undefined;
