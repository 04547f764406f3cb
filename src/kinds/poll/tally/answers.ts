import type { Scores } from "../../../analysis/pairs.ts";
import type { Answer, AnswerValue } from "../../../engine/fields/field-type.ts";
import { isOwed, type JobState, type State } from "../../../engine/state.ts";
import type { Poll } from "../definition.ts";
import { pollJobs } from "../jobs.ts";
import { shownVariants, variantNames } from "../offers.ts";

/** The cards' answers to one variant. Each list is in the order of the deal. */
export interface VariantAnswers {
  name: string;
  /** The job that counts: the card's earliest repeat with a valid answer. So repeats are never more units. */
  counted: (JobState | undefined)[];
  /** True for a card that has no answer yet, and will be asked for one if the run is carried on. */
  owed: boolean[];
  /** With repeats: each card's valid answers. */
  repeats: Answer[][];
}

export function answersByVariant(study: Poll, state: State): VariantAnswers[] {
  const { manifest, cards } = study;
  const variants = manifest.variants.map(({ name }): VariantAnswers => {
    const repeats = manifest.repeat > 1 ? cards.map(() => []) : [];
    return { name, counted: cards.map(() => undefined), owed: cards.map(() => false), repeats };
  });
  for (const { id, index, variant } of pollJobs(study)) {
    const job = state.jobs.get(id);
    const { counted, owed, repeats } = variants[variant] as VariantAnswers;
    if (job && !counted[index]?.answer) counted[index] = job;
    if (isOwed(job)) owed[index] = true;
    if (counted[index]?.answer) owed[index] = false;
    if (job?.answer) repeats[index]?.push(job.answer);
  }
  return variants;
}

/** Under the names that a tally's figures give them. */
export function renamed({ manifest }: Poll, all: VariantAnswers[]): VariantAnswers[] {
  return variantNames(manifest).map((name, place) => ({ ...(all[place] as VariantAnswers), name }));
}

/** Of all the variants' answers, those that a tally's figures are about. */
export function shownAnswers(study: Poll, all: VariantAnswers[]): VariantAnswers[] {
  const shown = shownVariants(study.manifest);
  return renamed(study, all).filter((_, place) => shown.includes(place));
}

/** One field for each card. A gap is a card that did not say, which is not a no. */
export const valuesOf = ({ counted }: VariantAnswers, field: string): (AnswerValue | undefined)[] =>
  counted.map((job) => job?.answer?.[field]);

export const given = <T>(values: readonly (T | undefined)[]): T[] => values.filter((value) => value !== undefined);

/** The places of the cards that one model answered in one variant, and another model in another. */
export function mixedCards(variants: VariantAnswers[]): Set<number> {
  const isMixed = (i: number): boolean => {
    const [first, ...others] = variants.flatMap(({ counted }) => counted[i]?.by ?? []);
    return others.some(({ backend, model }) => backend !== first?.backend || model !== first.model);
  };
  return new Set(variants.length > 1 ? [...(variants[0] as VariantAnswers).counted.keys()].filter(isMixed) : []);
}

/** Of some cards' places, those that have a score in every column. */
export const completeCards = (places: Iterable<number>, columns: Scores[]): number[] =>
  [...places].filter((place) => columns.every((scores) => scores[place] !== undefined));

export const without = (cards: Set<number>, variants: VariantAnswers[]): VariantAnswers[] =>
  variants.map((each) => ({ ...each, counted: each.counted.map((job, i) => (cards.has(i) ? undefined : job)) }));
