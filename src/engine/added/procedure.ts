import type { Procedure } from "../procedure.ts";
import { followUpJobs } from "./follow-up.ts";
import { currentPiles } from "./piles.ts";
import { sortingJobs } from "./sorting.ts";

/** A kind's procedure, with the jobs that any run can gain. */
export function withAddedJobs(procedure: Procedure): Procedure {
  return {
    ...procedure,
    *added(state) {
      yield* procedure.added?.(state) ?? [];
      yield* followUpJobs(procedure, state);
      for (const pile of [...currentPiles(state).values()].flat())
        yield* sortingJobs(pile, state, procedure.sorting?.card);
    },
    answerSchema: (job) => job.added?.schema ?? procedure.answerSchema(job),
    brief: (job, state, answerPath) => job.added?.brief(answerPath) ?? procedure.brief(job, state, answerPath),
    isOptional: (job) => job.added?.isOptional ?? procedure.isOptional?.(job) ?? false,
  };
}
