import { type Interval, tidied } from "../../../analysis/describe.ts";
import type { Measure, Pair, Scores, VariantScores } from "../../../analysis/pairs.ts";
import { type Ranking, rank } from "../../../analysis/ranking.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import { completeCards, type VariantAnswers } from "./answers.ts";
import { measureOf, rateField, rateFrom, scoresOf } from "./fields.ts";
import type { Frame } from "./groups.ts";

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

/** Tests each card's spending. Where no price may be named, the tests stand and give no verdict. */
export function rankRevenue(sides: VariantScores[], measure: Measure, margin: number, canPrice: boolean): Ranking {
  const tested = rank(sides, measure, margin);
  if (canPrice) return tested;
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
  const complete = completeCards(cards.keys(), columns);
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
    const said = columns.map((scores) => scores[i]);
    const [refused, accepted] = rise(said, margin).map((k) => variants[k]?.name);
    return refused && accepted ? [{ unit: id, refused, accepted }] : [];
  });
  const revenue = rankRevenue(sides, measure, margin, canPrice);
  return { context: ladder.context, field, measure, n: complete.length, rungs, revenue, canPrice, inconsistent };
}
