import { mean, sum } from "../../../analysis/describe.ts";
import type { AnswerValue, Scoring } from "../../../engine/fields/field-type.ts";
import { given, type VariantAnswers } from "./answers.ts";
import { scoredFields } from "./fields.ts";
import type { Frame } from "./groups.ts";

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
function distance({ measure, score, options, isIndependent }: Scoring, a: AnswerValue, b: AnswerValue): number {
  const gaps = (options ?? [undefined]).map((option) => Math.abs(score(a, option) - score(b, option)));
  if (measure !== "share") return Number(gaps.some(Boolean));
  // Whoever leaves one option takes another, and so would count twice.
  return options && !isIndependent ? sum(gaps) / 2 : mean(gaps);
}

/** The mean distance over all pairs of answers. */
function disagreement(counted: Scoring, values: AnswerValue[]): number {
  let total = 0;
  for (const value of values) for (const other of values) total += distance(counted, value, other);
  return total / (values.length * (values.length - 1));
}

function noiseIn({ cards }: Frame, variants: VariantAnswers[], counted: Scoring & { name: string }): Noise {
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
  return Object.fromEntries(scoredFields(frame.definition).map((own) => [own.name, noiseIn(frame, variants, own)]));
}
