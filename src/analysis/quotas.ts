import { sum } from "./describe.ts";
import type { RandomStream } from "./random.ts";

/** Largest remainder, ties by declaration order. */
export function quotas(shares: readonly number[], n: number): number[] {
  const floors = shares.map((share) => Math.floor(share * n));
  const spare = n - sum(floors);
  const byRemainder = shares.map((share, i) => ({ i, rest: (share * n) % 1 })).sort((a, b) => b.rest - a.rest);
  const favoured = new Set(byRemainder.slice(0, spare).map(({ i }) => i));
  return floors.map((floor, i) => floor + Number(favoured.has(i)));
}

/**
 * Systematic sampling: n evenly spaced points, from a random start, fall on the weights laid end to end. Each count,
 * and each run of neighbouring counts, is its exact part of n rounded down or up, and is that part on average.
 */
export function seededQuotas(weights: readonly number[], n: number, stream: RandomStream): number[] {
  const total = sum(weights);
  const start = stream.fraction();
  const last = weights.findLastIndex((weight) => weight > 0);
  let passed = 0;
  let dealt = 0;
  return weights.map((weight, i) => {
    const before = dealt;
    passed += weight;
    dealt = i >= last ? n : Math.min(n, Math.floor((passed / total) * n + start));
    return dealt - before;
  });
}

/** Each position, as often as its count says. */
export const repeated = (counts: readonly number[]): number[] =>
  counts.flatMap((count, position) => Array<number>(count).fill(position));
