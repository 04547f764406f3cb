import { type Interval, sum, tidied } from "./describe.ts";
import { meanInterval } from "./means.ts";
import type { Measure } from "./pairs.ts";
import { testShares } from "./shares.ts";
import { wilson } from "./wilson.ts";

export interface WeightedMean {
  value: number | null;
  interval: Interval | null;
}

/** The weighted mean of some cards' scores, with the interval that suits their measure. Votes must all weigh 1. */
export function weightedMean(scores: number[], weights: number[], measure: Measure): WeightedMean {
  const total = sum(weights);
  if (total === 0) return { value: null, interval: null };
  const weighed = sum(scores.map((score, i) => score * (weights[i] as number)));
  const value = tidied(weighed / total);
  if (measure === "rate") return { value, interval: wilson({ yes: weighed, of: total }) };
  // A ratio of two sums varies as the plain mean of these does.
  const pulls = scores.map((score, i) => value + ((score - value) * (weights[i] as number) * scores.length) / total);
  return { value, interval: measure === "share" ? testShares(pulls).interval : meanInterval(pulls) };
}
