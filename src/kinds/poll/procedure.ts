import type { Job } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import type { Study } from "../../engine/study.ts";
import { templateBriefs } from "./briefs.ts";
import type { Poll } from "./definition.ts";
import type { PollTraits } from "./traits.ts";

/**
 * Every job of a panel, jury or fan-out. A card's jobs are neighbours, and the variant that goes first rotates.
 * Where a card has several jobs, their ids are numbered, so the variant behind a number differs by card.
 */
export function* pollJobs({ manifest, cards }: Study): Generator<Job> {
  const variants = manifest.variants.length;
  const jobsPerCard = variants * manifest.repeat;
  for (const [index, card] of cards.entries()) {
    for (let slot = 0; slot < jobsPerCard; slot++) {
      const id = jobsPerCard === 1 ? card.id : `${card.id}.${slot + 1}`;
      yield { id, card, index, variant: (slot + index) % variants, round: 1, repeat: Math.floor(slot / variants) };
    }
  }
}

export function pollProcedure(study: Poll, { writesFiles, defaultModels }: PollTraits): Procedure {
  return {
    jobs: (stage) => (stage === 0 ? pollJobs(study) : []),
    continues: () => false,
    complete: ({ respondents }) =>
      [...respondents.values()].reduce((sum, { answers }) => sum + answers, 0) === study.manifest.calls,
    answerSchema: () => study.definition.answer,
    brief: templateBriefs(study),
    writesFiles,
    defaultModels,
  };
}
