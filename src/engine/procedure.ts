import { MootError } from "../error.ts";
import type { Card } from "../spec/card.ts";
import { quoted, some, suggestion } from "../text/words.ts";
import type { AnswerSchema } from "./answer-schema.ts";
import type { Brief } from "./call.ts";
import type { Job } from "./jobs.ts";
import { isOwed, isSettled, type State } from "./state.ts";
import type { Study } from "./study.ts";

/** A backend and model that a job's card asks for itself. */
export interface ModelWish {
  /** Beats the run's backend. */
  harness?: string;
  /** Applies where the run names no backend. */
  backend?: string;
  model?: string;
  /** The one backend on which `model` applies. */
  modelFor?: string;
}

/** Texts that are sorted together: the answers to one question, or the reasons of one side. */
export interface Subject {
  id: string;
  /** What the texts are, as the model that sorts them is told. */
  about: string;
  /** A theme is broad, and there are few. A point is one thing, said in several ways. */
  grain: "themes" | "points";
  texts: string[];
  /** About how many more texts the owed jobs will bring. */
  awaited: number;
}

export interface Sorting {
  /** A backend sorts once the other jobs are settled, without being asked to. */
  isDefault: boolean;
  /** Who sorts, where that is one of the run's own. */
  card?: Card;
  subjects(state: State): Subject[];
}

/**
 * What the engine and the runner need of a run, whatever its kind. Jobs come in stages: a panel has one, and a
 * council has one for each round. The last stage never closes, so `resume` can still ask its failed jobs again.
 */
export interface Procedure {
  /**
   * A stage's jobs, and none past the last stage. With `state`, those that the answers so far call for.
   * Without it, every job that the stage can have.
   */
  jobs(stage: number, state?: State): Iterable<Job>;
  /** Whether the open stage, once settled, gives way to another: there is one, and enough answers came. */
  continues(state: State): boolean;
  /** Whether the run has its result. */
  complete(state: State): boolean;
  answerSchema(job: Job): AnswerSchema;
  /**
   * What the job is told, before the engine adds the answer format and any repair. It may depend only on the
   * study and on earlier stages. `answerPath` is given for a host's sub-agent.
   */
  brief(job: Job, state: State, answerPath?: string): Brief;
  /** Given where there are rounds: a stage's name, such as "round 2". */
  nameStage?(stage: number): string;
  /** True for a job that the run can do without, so that no fault of its own pauses the run. */
  isOptional?(job: Job): boolean;
  /** Given where a card can choose who answers for it. */
  modelWish?(job: Job): ModelWish;
  /** By backend: the model to use where none is named. */
  defaultModels?: Record<string, string>;
  /** Its result is about one model, so its cards cannot be shared among several. */
  hasOneModel?: boolean;
  /** Its result passes or blocks something, so it never falls back to the local model. */
  isGate?: boolean;
  /** Jobs that it adds wait for its first ones, so a silent agent holds it up. */
  hasLaterJobs?: boolean;
  /** It has no result without every answer, so `resume` asks afresh a job that was invalid twice. */
  asksAgain?: boolean;
  /** Its jobs edit the project's files. */
  writesFiles?: boolean;
  /** Given where the answers hold texts that can be sorted into themes. */
  sorting?: Sorting;
  /** The jobs that the run has gained since it was frozen. They belong to no stage, and never close. */
  added?(state: State): Iterable<Job>;
  /** For the forecast: jobs like those that the answers still to come will add. */
  foreseen?(state: State): Job[];
}

/** A run as the pure parts see it. */
export interface RunView {
  study: Study;
  procedure: Procedure;
  state: State;
}

type RunProgress = Pick<RunView, "procedure" | "state">;

/** The jobs of every stage that has begun. */
export function* stagedJobs({ procedure, state }: RunProgress): Generator<Job> {
  for (let stage = 0; stage <= state.stage; stage++) yield* procedure.jobs(stage, state);
}

export const addedJobs = ({ procedure, state }: RunProgress): Iterable<Job> => procedure.added?.(state) ?? [];

/** Every job that the run has come to. */
export function* begunJobs(run: RunProgress): Generator<Job> {
  yield* stagedJobs(run);
  yield* addedJobs(run);
}

/** The jobs that still take an answer. */
export function* openJobs(run: RunProgress): Generator<Job> {
  yield* run.procedure.jobs(run.state.stage, run.state);
  yield* addedJobs(run);
}

/** Every job that the stages may come to, with its stage. With `state`, none that awaits an answer in its own stage. */
export function* plannedJobs(procedure: Procedure, state?: State): Generator<Job & { stage: number }> {
  for (let stage = 0, hasJobs = true; hasJobs; stage++) {
    hasJobs = false;
    for (const job of procedure.jobs(stage, state)) {
      hasJobs = true;
      yield { ...job, stage };
    }
  }
}

/** What is still to be asked, but for the jobs that are `held` back. */
export function* owedJobs(run: RunProgress, held?: ReadonlySet<string>): Generator<Job> {
  for (const job of openJobs(run)) if (isOwed(run.state.jobs.get(job.id)) && !held?.has(job.id)) yield job;
}

/** Whether the stages have their result, and every follow-up its answers. */
export function isComplete(run: RunProgress): boolean {
  for (const { id, added } of addedJobs(run)) if (!added?.isOptional && !run.state.jobs.get(id)?.answer) return false;
  return run.procedure.complete(run.state);
}

/** Whether asking again could still bring the run nearer its result. An optional job that was given up is not missed. */
export function isUnfinished(run: RunProgress): boolean {
  const { procedure, state } = run;
  for (const { id, added } of procedure.complete(state) ? addedJobs(run) : openJobs(run)) {
    const job = state.jobs.get(id);
    if (added?.isOptional ? !isSettled(job) : isOwed(job)) return true;
  }
  return false;
}

/** Whether it has its result, and nothing more is on its way. */
export const isFinished = (run: RunProgress): boolean => isComplete(run) && !isUnfinished(run);

export function isStageSettled({ procedure, state }: RunProgress): boolean {
  for (const job of procedure.jobs(state.stage, state)) if (!isSettled(state.jobs.get(job.id))) return false;
  return true;
}

/** Whether the open stage is over, and another follows. */
export const canClose = (run: RunProgress): boolean => run.procedure.continues(run.state) && isStageSettled(run);

/** The job with this id, or else every job of the unit, or the item, with this id. */
export function findJobs(run: RunView, typed: string): [Job, ...Job[]] {
  const { id } = run.study.manifest;
  const jobs: Job[] = [];
  const firstUnits = new Set<string>();
  for (const job of begunJobs(run)) {
    const unit = (job.item ?? job.card).id;
    if (job.id === typed || unit === typed) jobs.push(job);
    if (firstUnits.size < 1000) firstUnits.add(unit);
  }
  if (jobs.length) return jobs as [Job, ...Job[]];
  const units = [...firstUnits];
  const advice = suggestion(typed, units) || ` Its units begin ${some(units.slice(0, 3))}.`;
  throw new MootError("not-found", `${id} has no unit or open job ${quoted(typed)}.${advice}`, { run: id });
}
