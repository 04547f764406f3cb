import type { Card } from "../spec/card.ts";
import type { Manifest, Study } from "./study.ts";

/** One card, variant, round and repeat. `variant` and `repeat` count from 0, and `round` from 1. */
export interface Job {
  /** Names the job's files. It holds no variant's name. */
  id: string;
  card: Card;
  /** The card's place in the deal. */
  index: number;
  variant: number;
  round: number;
  repeat: number;
}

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

/**
 * The order in which card `index` is shown a field's options, in every variant and repeat alike.
 * Rotation puts each option in each place equally often.
 */
export function optionOrder({ optionOrder: orders }: Manifest, field: string, index: number): string[] | undefined {
  const order = orders[field];
  return order && [...order.slice(index % order.length), ...order.slice(0, index % order.length)];
}
