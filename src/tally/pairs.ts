import { type Interval, mean, sum, tidied, variance } from "../stats/describe.ts";
import { ALPHA } from "../stats/distributions.ts";
import { holm } from "../stats/holm.ts";
import { meanInterval, pairedT } from "../stats/means.ts";
import { unitsNeeded } from "../stats/power.ts";
import { mcNemar, pairedRateDifference } from "../stats/rates.ts";
import type { Scores } from "./arms.ts";

export type Measure = "rate" | "mean";

/** Two variants, over the cards that answered both. */
export interface Pair {
  a: string;
  b: string;
  n: number;
  /** Each side's rate or mean. Null, like the difference, where n is 0. */
  valueA: number | null;
  valueB: number | null;
  /** b minus a. */
  difference: number | null;
  /** For this pair alone. Null where n is 0, or where the differences of a number do not vary. */
  interval: Interval | null;
  /** After Holm's correction for the number of pairs. It alone decides the verdict. */
  p: number;
  unadjustedP: number;
  /** Which side is higher. */
  verdict: "a" | "b" | "too-close";
  /** How many cards gave a the higher answer, and how many b. */
  forA: number;
  forB: number;
  /** When too close: about how many units would settle it if the gap seen is real. Null where none was seen. */
  unitsToSettle: number | null;
}

export interface Side {
  name: string;
  scores: Scores;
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

function testPair(a: Side, b: Side, binary: boolean, tests: number): Omit<Pair, "p" | "verdict"> {
  const [xs, ys] = completePairs(a.scores, b.scores);
  const differences = ys.map((y, i) => tidied(y - (xs[i] as number)));
  const n = differences.length;
  const [forA, forB] = [differences.filter((d) => d < 0).length, differences.filter((d) => d > 0).length];
  const both = sum(xs) - forA;
  const counts = { both, onlyA: forA, onlyB: forB, neither: n - both - forA - forB };
  const [gap, sd] = [n && tidied(sum(differences) / n), Math.sqrt(variance(differences))];
  // Equal differences of a number are put to the sign test, which needs as many units as a clean sweep of yeses.
  const effect = binary || sd ? { gap, sd, binary } : { gap: 1, sd, binary: true };
  return {
    a: a.name,
    b: b.name,
    n,
    valueA: n ? tidied(mean(xs)) : null,
    valueB: n ? tidied(mean(ys)) : null,
    difference: n ? gap : null,
    interval: binary && n ? pairedRateDifference(counts) : meanInterval(differences),
    unadjustedP: binary ? mcNemar(forA, forB) : pairedT(differences),
    forA,
    forB,
    unitsToSettle: Math.abs(gap) > 1e-9 * sd ? roughly(Math.max(n + 1, unitsNeeded(effect, tests))) : null,
  };
}

/** Tests every pair of sides: exact McNemar for a rate and paired t for a mean, with Holm across the pairs. */
export function testPairs(sides: readonly Side[], measure: Measure): Pair[] {
  const couples = sides.flatMap((a, i) => sides.slice(i + 1).map((b) => [a, b] as const));
  const tested = couples.map(([a, b]) => testPair(a, b, measure === "rate", couples.length));
  const adjusted = holm(tested.map(({ unadjustedP }) => unadjustedP));
  return tested.map((pair, i) => {
    const p = adjusted[i] as number;
    if (!(p <= ALPHA)) return { ...pair, p, verdict: "too-close" };
    return { ...pair, p, verdict: (pair.difference ?? 0) > 0 ? "b" : "a", unitsToSettle: null };
  });
}

export interface Ranking {
  pairs: Pair[];
  /** The variant that the test puts above every other, if there is one. */
  winner: string | null;
  /** The place in `pairs` of the leader and its closest rival, on whom the verdict turns. */
  deciding: number;
}

export function rank(sides: readonly Side[], measure: Measure): Ranking {
  const pairs = testPairs(sides, measure);
  const standings = sides.map(({ name }) => {
    const own = pairs.filter(({ a, b }) => a === name || b === name);
    const leads = own.map(({ b, difference }) => (b === name ? 1 : -1) * (difference ?? 0));
    const won = own.filter((pair) => pair.verdict !== "too-close" && pair[pair.verdict] === name);
    const rivals = own.filter((pair) => !won.includes(pair));
    const closest = (rivals.length ? rivals : own).toSorted((x, y) => y.unadjustedP - x.unadjustedP)[0] as Pair;
    const lost = rivals.filter(({ verdict }) => verdict !== "too-close").length;
    return { name, closest, lost, unbeaten: rivals.length, lead: sum(leads) };
  });
  const [leader] = standings.sort(
    (x, y) => x.lost - y.lost || Number(x.unbeaten > 0) - Number(y.unbeaten > 0) || y.lead - x.lead,
  );
  return {
    pairs,
    winner: leader?.unbeaten === 0 ? leader.name : null,
    deciding: pairs.indexOf(leader?.closest as Pair),
  };
}
