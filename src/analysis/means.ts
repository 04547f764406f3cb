import { type Interval, mean, variance } from "./describe.ts";
import { ALPHA, tCritical, tTail } from "./distributions.ts";
import { mcNemar } from "./rates.ts";

/** Student's interval for a mean. Null where the values do not vary, since a width of zero would claim certainty. */
export function meanInterval(values: readonly number[], alpha = ALPHA): Interval | null {
  const error = Math.sqrt(variance(values) / values.length);
  if (!error) return null;
  const [centre, half] = [mean(values), tCritical(values.length - 1, alpha) * error];
  return [centre - half, centre + half];
}

/** The paired t-test's p-value. Where every difference is the same, t is undefined and the sign test stands in. */
export function pairedT(differences: readonly number[]): number {
  const n = differences.length;
  if (differences.every((difference) => difference === differences[0])) return differences[0] ? mcNemar(n, 0) : 1;
  const t = mean(differences) / Math.sqrt(variance(differences) / n);
  return Number.isFinite(t) ? tTail(t, n - 1) : 1;
}

/** The p-value of Welch's test for two separate groups, on the smaller group's degrees of freedom, which is cautious. */
export function separateT(xs: readonly number[], ys: readonly number[]): number {
  const gap = mean(xs) - mean(ys);
  const error = Math.sqrt(variance(xs) / xs.length + variance(ys) / ys.length);
  return gap === 0 ? 1 : tTail(gap / error, Math.min(xs.length, ys.length) - 1);
}
