import { type Interval, mean, sum, tidied, variance } from "./describe.ts";
import { ALPHA } from "./distributions.ts";
import { holm } from "./holm.ts";
import { meanInterval, pairedT } from "./means.ts";
import { type Effect, unitsNeeded } from "./power.ts";
import { equalRevenue, mcNemar, pairedRateDifference } from "./rates.ts";
import { testShares } from "./shares.ts";

/** One field for each card, with yes as 1, no as 0 and a share between them. Undefined is a card that did not say, which is not a no. */
export type Scores = (number | undefined)[];

/** A rate is of cards that vote. A share is stated by each card, for the people like it. */
export type Measure = "rate" | "share" | "mean";

/** Two variants, over the cards that answered both. */
export interface Pair {
  a: string;
  b: string;
  /** For an enum field: the option whose share is compared. */
  option?: string;
  n: number;
  /** Each side's rate or mean. Null, like the difference, where n is 0. */
  valueA: number | null;
  valueB: number | null;
  /** b minus a. */
  difference: number | null;
  /** For this pair alone. Null where n is 0, or where the differences of a number do not vary. */
  interval: Interval | null;
  /** After Holm's correction for the number of tests. */
  p: number;
  unadjustedP: number;
  /** The gap that the whole interval must lie beyond, where there is one. */
  margin?: number;
  /** Which side is higher. It takes a p of at most 0.05, and an interval beyond the margin. */
  verdict: "a" | "b" | "too-close";
  /** How many cards gave a the higher answer, and how many b. */
  forA: number;
  forB: number;
  /** When too close: about how many units would settle it if the gap seen is real. Null where none beyond the margin was seen. */
  unitsToSettle: number | null;
}

export interface VariantScores {
  name: string;
  scores: Scores;
  /** For an enum field. Only sides with the same option are paired. */
  option?: string;
  /** For revenue: what a yes brings in. The prices of the sides never fall, and at most one is zero. */
  price?: number;
}

/** The answers of the cards that gave both. */
export function completePairs(a: Scores, b: Scores): [number[], number[]] {
  const isComplete = (_: unknown, i: number): boolean => a[i] !== undefined && b[i] !== undefined;
  return [a.filter(isComplete) as number[], b.filter(isComplete) as number[]];
}

/** The formula is rough, so the figure is rounded up to two digits. */
function roughly(units: number): number {
  const step = 10 ** Math.max(0, Math.floor(Math.log10(units)) - 1);
  return Math.ceil(units / step) * step;
}

/** The interval, the p-value, and the effect from which the units to settle it are worked out. */
type Tested = Pick<Pair, "interval" | "unadjustedP"> & { effect: Effect };

type Prices = [a: number, b: number];

function testMeans(differences: number[], gap: number): Tested {
  const sd = Math.sqrt(variance(differences));
  // Equal differences go to the sign test, which needs as many units as a clean sweep of yeses.
  const effect = sd ? { gap, sd, binary: false } : { gap: 1, sd, binary: true };
  return { interval: meanInterval(differences), unadjustedP: pairedT(differences), effect };
}

function testRates(xs: number[], ys: number[], [priceA, priceB]: Prices, seen: Effect): Tested {
  const both = xs.filter((x, i) => x && ys[i]).length;
  const [onlyA, onlyB] = [sum(xs) - both, sum(ys) - both];
  const counts = { both, onlyA, onlyB, neither: xs.length - both - onlyA - onlyB };
  const interval = xs.length ? pairedRateDifference(counts, priceA, priceB) : null;
  if (priceA === priceB) {
    const inYeses = { ...seen, gap: seen.gap / priceA, sd: seen.sd / priceA };
    return { interval, unadjustedP: mcNemar(onlyA, onlyB), effect: inYeses };
  }
  // What is free brings in nothing, so the sign test on those who paid decides.
  if (priceA <= 0) return { interval, unadjustedP: mcNemar(0, sum(ys)), effect: { ...seen, binary: false } };
  const { p, sd } = equalRevenue(counts, priceA, priceB);
  return { interval, unadjustedP: p, effect: { gap: seen.gap, sd, binary: false } };
}

function testDifferences(measure: Measure, xs: number[], ys: number[], prices: Prices, differences: number[]): Tested {
  const gap = differences.length && tidied(sum(differences) / differences.length);
  if (measure === "mean") return testMeans(differences, gap);
  if (measure === "rate") return testRates(xs, ys, prices, { gap, sd: Math.sqrt(variance(differences)), binary: true });
  const { interval, p, sd } = testShares(differences, Math.max(...prices));
  return { interval, unadjustedP: p, effect: { gap, sd, binary: false } };
}

function testPair(a: VariantScores, b: VariantScores, field: FieldScores, tests: number): Omit<Pair, "p" | "verdict"> {
  const [xs, ys] = completePairs(a.scores, b.scores);
  const prices: Prices = [a.price ?? 1, b.price ?? 1];
  const [priceA, priceB] = prices;
  const differences = ys.map((y, i) => tidied(priceB * y - priceA * (xs[i] as number)));
  const n = differences.length;
  const { effect, ...tested } = testDifferences(field.measure, xs, ys, prices, differences);
  const gap = n && tidied(sum(differences) / n);
  const difference = Math.abs(gap) > 1e-9 * Math.sqrt(variance(differences)) ? gap : 0;
  const margin = tidied((field.margin ?? 0) * mean(prices));
  // Only the part of the gap beyond the margin can settle anything.
  const beyond = 1 - margin / Math.abs(difference);
  const needed = (): number => unitsNeeded({ ...effect, gap: effect.gap * beyond }, tests);
  return {
    a: a.name,
    b: b.name,
    option: a.option,
    n,
    valueA: n ? tidied(priceA * mean(xs)) : null,
    valueB: n ? tidied(priceB * mean(ys)) : null,
    difference: n ? difference : null,
    ...tested,
    margin: margin || undefined,
    forA: differences.filter((d) => d < 0).length,
    forB: differences.filter((d) => d > 0).length,
    unitsToSettle: beyond > 0 ? roughly(Math.max(n + 1, needed())) : null,
  };
}

export const isBeyond = ([low, high]: Interval, margin = 0): boolean => low > margin || high < -margin;

function clearsMargin({ interval, difference, margin }: Omit<Pair, "p" | "verdict">): boolean {
  return !margin || isBeyond(interval ?? [difference ?? 0, difference ?? 0], margin);
}

function pairings(sides: readonly VariantScores[]): { a: VariantScores; b: VariantScores }[] {
  const all = sides.flatMap((a, i) => sides.slice(i + 1).map((b) => ({ a, b })));
  return all.filter(({ a, b }) => a.option === b.option);
}

/** One field's answers to each variant. */
interface FieldScores {
  sides: readonly VariantScores[];
  measure: Measure;
  /** The least gap that counts, in the units of the scores. With prices, it is taken at the mean of a pair's two. */
  margin?: number;
}

/**
 * Tests every pair of sides in each field: exact McNemar for a rate and paired t for a share or a mean.
 * Holm's correction runs across them all.
 */
export function testFields(fields: readonly FieldScores[]): Pair[][] {
  const tests = sum(fields.map(({ sides }) => pairings(sides).length));
  const tested = fields.map((field) => pairings(field.sides).map(({ a, b }) => testPair(a, b, field, tests)));
  const adjusted = holm(tested.flat().map(({ unadjustedP }) => unadjustedP));
  return tested.map((pairs) =>
    pairs.map((pair): Pair => {
      const p = adjusted.shift() as number;
      if (!(p <= ALPHA && clearsMargin(pair))) return { ...pair, p, verdict: "too-close" };
      return { ...pair, p, verdict: (pair.difference ?? 0) > 0 ? "b" : "a", unitsToSettle: null };
    }),
  );
}

/** The surest gap, and of equally sure ones the widest. */
export function clearestOf(pairs: readonly Pair[]): Pair | undefined {
  return pairs.toSorted((x, y) => x.unadjustedP - y.unadjustedP || gapSize(y) - gapSize(x) || y.n - x.n)[0];
}

export const gapSize = ({ difference }: Pair): number => Math.abs(difference ?? 0);

/** Of two things that belong to a pair's sides, that of the higher side first. */
export function higherFirst<T>({ difference }: Pair, ofA: T, ofB: T): [T, T] {
  return (difference ?? 0) > 0 ? [ofB, ofA] : [ofA, ofB];
}
