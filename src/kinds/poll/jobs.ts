import type { Job } from "../../engine/jobs.ts";
import type { Study } from "../../engine/study.ts";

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
