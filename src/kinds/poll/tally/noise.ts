import { sum } from "../../../analysis/describe.ts";
import { given, type VariantAnswers } from "./answers.ts";
import { countedFields } from "./fields.ts";
import type { Frame } from "./figures.ts";

/** How often one field changes when the same card is asked the same thing again. */
export interface Noise {
  /** Of the cards that answered at least twice, those whose answers were not all the same. */
  changed: number;
  of: number;
  /** The chance that two repeats disagree. Unlike `changed`, it does not grow with the number of repeats. */
  rate: number | null;
}

/** The share of pairs of answers that differ. */
function disagreement(values: unknown[]): number {
  let differing = 0;
  for (const value of values) for (const other of values) if (value !== other) differing += 1;
  return differing / (values.length * (values.length - 1));
}

function noiseIn({ cards }: Frame, variants: VariantAnswers[], field: string): Noise {
  const byCard = cards
    .map((_, i) => variants.map(({ repeats }) => given((repeats[i] ?? []).map((answer) => answer[field]))))
    .map((byVariant) => byVariant.filter((values) => values.length > 1).map(disagreement))
    .filter((shares) => shares.length > 0);
  const shares = byCard.flat();
  const changed = byCard.filter((own) => own.some(Boolean)).length;
  return { changed, of: byCard.length, rate: shares.length ? sum(shares) / shares.length : null };
}

/** By answer field. */
export function noiseOf(frame: Frame, variants: VariantAnswers[]): Record<string, Noise> {
  return Object.fromEntries(countedFields(frame.definition).map(({ name }) => [name, noiseIn(frame, variants, name)]));
}
