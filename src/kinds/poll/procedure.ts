import type { Job } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import type { Manifest, Study } from "../../engine/study.ts";
import { templateBriefs } from "./briefs.ts";
import type { Poll } from "./definition.ts";
import type { PollTraits } from "./traits.ts";

/** A plain run's job id is the unit id. Otherwise a dot and a number follow, and the variant behind it differs by card. */
function jobId(
  { variants, repeat: repeats }: Manifest,
  unit: string,
  index: number,
  variant: number,
  repeat: number,
): string {
  const width = variants.length;
  if (width * repeats === 1) return unit;
  return `${unit}.${repeat * width + ((variant + width - (index % width)) % width) + 1}`;
}

/** Every job of a panel, jury or fan-out. A card's jobs are neighbours, and the variant that goes first takes turns. */
export function* pollJobs({ manifest, cards }: Study): Generator<Job> {
  const width = manifest.variants.length;
  for (const [index, card] of cards.entries()) {
    for (let slot = 0; slot < width * manifest.repeat; slot++) {
      const variant = (slot + index) % width;
      const repeat = Math.floor(slot / width);
      yield { id: jobId(manifest, card.id, index, variant, repeat), card, index, variant, round: 1, repeat };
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
