import { type Interval, mean, sum, variance } from "./describe.ts";
import { tCritical, tTail } from "./distributions.ts";

/** Shares are stated in whole points, so even equal ones are taken to vary by half a point. */
const LEAST_SPREAD = 0.005;

interface ShareTest {
  /** Student's interval for the mean. It needs two values. */
  interval: Interval | null;
  /** Against a mean of zero. */
  p: number;
  sd: number;
}

/** The t-test of some cards' shares, or of the differences between their shares. `price` is what they were multiplied by. */
export function testShares(values: readonly number[], price = 1): ShareTest {
  const n = values.length;
  const sd = Math.max(Math.sqrt(variance(values)), LEAST_SPREAD * price);
  if (n < 2) return { interval: null, p: 1, sd };
  const [centre, error] = [mean(values), sd / Math.sqrt(n)];
  const half = tCritical(n - 1) * error;
  return { interval: [centre - half, centre + half], p: tTail(centre / error, n - 1), sd };
}

/** The share of people who would have to change their answer for two distributions to agree. */
export const totalVariation = (xs: readonly number[], ys: readonly number[]): number =>
  sum(xs.map((x, i) => Math.abs(x - (ys[i] as number)))) / 2;
