import { mean, sum } from "./describe.ts";
import { zCritical } from "./distributions.ts";
import { separateT } from "./means.ts";
import type { Measure } from "./pairs.ts";
import { rateDifference } from "./rates.ts";
import type { YesCount } from "./wilson.ts";

/** Fewer answers than this are not tested. */
export const MIN_ANSWERS = 4;

interface Scored {
  scores: number[];
}

function isAbove(high: number[], low: number[], measure: Measure, alpha: number): boolean {
  if (measure !== "rate") return separateT(high, low) <= alpha;
  const countOf = (scores: number[]): YesCount => ({ yes: sum(scores), of: scores.length });
  // Without this allowance for whole steps, small groups differ by chance too often.
  const continuity = (1 / high.length + 1 / low.length) / 4;
  return rateDifference(countOf(high), countOf(low), { z: zCritical(alpha) })[0] > continuity;
}

/** The highest and the lowest of some separate groups, if they differ by more than chance and the margin explain. */
export function groupsApart<T extends Scored>(
  groups: T[],
  measure: Measure,
  alpha: number,
  margin: number,
): [high: T, low: T] | undefined {
  const rising = groups
    .filter(({ scores }) => scores.length >= MIN_ANSWERS)
    .map((group) => ({ group, level: mean(group.scores) }))
    .sort((a, b) => a.level - b.level);
  const [low, high] = [rising[0], rising.at(-1)];
  if (!low || !high || high.level - low.level <= margin) return undefined;
  return isAbove(high.group.scores, low.group.scores, measure, alpha) ? [high.group, low.group] : undefined;
}
