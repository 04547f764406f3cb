import type { Card } from "../spec/card.ts";
import type { Answer } from "./fields/field-type.ts";
import { begunJobs, type RunView } from "./procedure.ts";
import { type JobStatus, reasonOf, statusOf } from "./state.ts";

interface Asked {
  /** The job's id. */
  id: string;
  /** The card's id. */
  unit: string;
  card: Card;
  /** The id of the item, in a jury over many. */
  item?: string;
  /** The name of the version or price that was shown, where the run has several. */
  variant?: string;
  /** From 1. */
  round: number;
  /** From 1. */
  repeat: number;
  /** The job came after the run's own: a follow-up, or the check of a finding. */
  added?: true;
}

/** One job, and its answer or why it has none. */
export type JobAnswer = Asked &
  (
    | { status: "valid"; answer: Answer; reason?: undefined }
    | { status: Exclude<JobStatus, "valid">; answer?: undefined; reason: string }
  );

/** The jobs that `countJobs` counts, in the order in which they were dealt. */
export function* jobAnswers(run: RunView): Generator<JobAnswer> {
  const { variants } = run.study.manifest;
  for (const { id, card, item, variant, round, repeat, added } of begunJobs(run)) {
    if (added?.isOptional) continue;
    const job = run.state.jobs.get(id);
    const status = statusOf(job);
    yield {
      id,
      unit: card.id,
      card,
      item: item?.id,
      variant: variants[variant]?.name || undefined,
      round,
      repeat: repeat + 1,
      added: added && true,
      status,
      answer: job?.answer,
      reason: status === "valid" ? undefined : reasonOf(job, run.state),
    } as JobAnswer;
  }
}
