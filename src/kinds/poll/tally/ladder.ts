import { type Interval, tidied } from "../../../analysis/describe.ts";
import type { Measure, Pair, Scores } from "../../../analysis/pairs.ts";
import { type Ranking, rank } from "../../../analysis/ranking.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import type { VariantAnswers } from "./answers.ts";
import { measureOf, rateField, rateFrom, scoresOf } from "./fields.ts";
import type { Frame } from "./figures.ts";

export interface Rung {
  /** The value as it was typed. */
  name: string;
  value: number;
  demand: Omit<Rate, "bounds">;
  /** The value times the rate: what one unit brings in on average. */
  revenue: number | null;
  revenueInterval?: Interval;
}

export interface Ladder {
  context: string;
  field: string;
  measure: Measure;
  /** The cards that answered at every price. Only they are counted, so that the rungs compare like with like. */
  n: number;
  rungs: Rung[];
  /** The paired test of each card's spending. */
  revenue: Ranking;
  /**
   * No price wins where this is false: on a model that is known not to forecast, since revenue rests on the level of
   * demand, and in a cut that has `variesByPrice`.
   */
  canPrice: boolean;
  /** Cards that accept a higher price but refuse a lower one, or give it a clearly larger share. They are still counted. */
  inconsistent: { unit: string; refused: string; accepted: string }[];
}

/** The lowest price at which a card answered less than at a higher one, by more than the margin, and the highest such. */
function rise(said: Scores, margin: number): number[] {
  for (const [low, there = Number.NaN] of said.entries()) {
    const high = said.findLastIndex((score = Number.NaN) => tidied(score - there) > margin);
    if (high > low) return [low, high];
  }
  return [];
}

/** The places of the cards that gave a score in every column. */
export const completeCards = ({ cards }: Frame, columns: Scores[]): number[] =>
  [...cards.keys()].filter((i) => columns.every((scores) => scores[i] !== undefined));

/** The same tests, with no verdict. */
export function undecided(tested: Ranking): Ranking {
  const pairs = tested.pairs.map((pair): Pair => ({ ...pair, verdict: "too-close", unitsToSettle: null }));
  return { ...tested, pairs, winner: null };
}

/** `variants` has the answers at each price. */
export function ladderOf(frame: Frame, variants: VariantAnswers[], canPrice: boolean): Ladder | undefined {
  const { definition, traits, cards, margin } = frame;
  const { ladder } = frame.manifest;
  const field = rateField(definition);
  if (!ladder || !field || variants.length < 2) return undefined;
  const columns = variants.map((variant) => scoresOf(definition, variant, field));
  const complete = completeCards(frame, columns);
  const sides = variants.map(({ name }, k) => {
    return { name, price: ladder.values[k] as number, scores: complete.map((i) => columns[k]?.[i]) };
  });
  const measure = measureOf(definition, field);
  const rungs = sides.map(({ name, price: value, scores }): Rung => {
    const { bounds: _, ...demand } = rateFrom(scores, measure, traits.isSample === true);
    const revenueInterval = demand.interval?.map((rate) => rate * value) as Interval | undefined;
    return { name, value, demand, revenue: demand.rate === null ? null : tidied(demand.rate * value), revenueInterval };
  });
  const inconsistent = cards.flatMap(({ id }, i) => {
    const places = rise(
      columns.map((scores) => scores[i]),
      margin,
    );
    const [refused, accepted] = places.map((k) => variants[k]?.name);
    return refused && accepted ? [{ unit: id, refused, accepted }] : [];
  });
  const tested = rank(sides, measure, margin);
  const revenue = canPrice ? tested : undecided(tested);
  return { context: ladder.context, field, measure, n: complete.length, rungs, revenue, canPrice, inconsistent };
}
