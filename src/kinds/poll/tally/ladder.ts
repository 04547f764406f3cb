import { type Interval, tidied } from "../../../analysis/describe.ts";
import { type Ranking, rank } from "../../../analysis/ranking.ts";
import { type Rate, rateOf } from "../../../engine/fields/boolean.ts";
import type { VariantAnswers } from "./answers.ts";
import { scoresOf } from "./fields.ts";
import type { Frame } from "./figures.ts";

interface Rung {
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
  /** The cards that answered at every price. Only they are counted, so that the rungs compare like with like. */
  n: number;
  rungs: Rung[];
  /** The paired test of each card's spending. */
  revenue: Ranking;
  /** Cards that accept a higher price but refuse a lower one. They are still counted. */
  inconsistent: { unit: string; refused: string; accepted: string }[];
}

export function ladderOf(frame: Frame, variants: VariantAnswers[]): Ladder | undefined {
  const { definition, traits, cards } = frame;
  const { ladder } = frame.manifest;
  const field = definition.tally.rate;
  if (!ladder || !field || variants.length < 2) return undefined;
  const columns = variants.map((variant) => scoresOf(definition, variant, field));
  const complete = [...cards.keys()].filter((i) => columns.every((scores) => scores[i] !== undefined));
  const sides = variants.map(({ name }, k) => {
    return { name, price: ladder.values[k] as number, scores: complete.map((i) => columns[k]?.[i]) };
  });
  const rungs = sides.map(({ name, price: value, scores }): Rung => {
    const { bounds: _, ...demand } = rateOf(scores, traits.isSample === true);
    const revenueInterval = demand.interval?.map((rate) => rate * value) as Interval | undefined;
    return { name, value, demand, revenue: demand.rate === null ? null : tidied(demand.rate * value), revenueInterval };
  });
  const inconsistent = cards.flatMap(({ id }, i) => {
    const said = columns.map((scores) => scores[i]);
    const [refused, accepted] = [said.indexOf(0), said.lastIndexOf(1)];
    if (refused < 0 || accepted < refused) return [];
    return [{ unit: id, refused: variants[refused]?.name as string, accepted: variants[accepted]?.name as string }];
  });
  return { context: ladder.context, field, n: complete.length, rungs, revenue: rank(sides, "rate"), inconsistent };
}
