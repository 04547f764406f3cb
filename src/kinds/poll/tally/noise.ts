import { sum } from "../../../analysis/describe.ts";
import { totalVariation } from "../../../analysis/shares.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import { optionsOf } from "../../../engine/fields/index.ts";
import { given, type VariantAnswers } from "./answers.ts";
import { type CountedField, countedFields } from "./fields.ts";
import type { Frame } from "./figures.ts";

/** How often one field changes when the same card is asked the same thing again. */
export interface Noise {
  /** Of the cards that answered at least twice, those whose answers were not all the same. */
  changed: number;
  of: number;
  /**
   * The chance that two repeats disagree, or for shares the mean gap between them.
   * Unlike `changed`, it does not grow with the number of repeats.
   */
  rate: number | null;
}

/** How far two answers are apart, from 0 to 1. Votes and numbers either differ or do not. */
function distance({ field, counting: { measure, score } }: CountedField, a: AnswerValue, b: AnswerValue): number {
  if (measure !== "share") return Number(a !== b);
  const options = optionsOf(field);
  if (!options) return Math.abs(score(a) - score(b));
  return totalVariation(
    options.map((option) => score(a, option)),
    options.map((option) => score(b, option)),
  );
}

/** The mean distance over all pairs of answers. */
function disagreement(counted: CountedField, values: AnswerValue[]): number {
  let total = 0;
  for (const value of values) for (const other of values) total += distance(counted, value, other);
  return total / (values.length * (values.length - 1));
}

function noiseIn({ cards }: Frame, variants: VariantAnswers[], counted: CountedField): Noise {
  const byCard = cards
    .map((_, i) => variants.map(({ repeats }) => given((repeats[i] ?? []).map((answer) => answer[counted.name]))))
    .map((byVariant) => byVariant.filter((values) => values.length > 1).map((values) => disagreement(counted, values)))
    .filter((shares) => shares.length > 0);
  const shares = byCard.flat();
  const changed = byCard.filter((own) => own.some(Boolean)).length;
  return { changed, of: byCard.length, rate: shares.length ? sum(shares) / shares.length : null };
}

/** By answer field. */
export function noiseOf(frame: Frame, variants: VariantAnswers[]): Record<string, Noise> {
  return Object.fromEntries(countedFields(frame.definition).map((own) => [own.name, noiseIn(frame, variants, own)]));
}
