import { frequencies, sum } from "./describe.ts";

/** The distances between all ordered pairs of some values, added up. */
export type Disagreement<T> = (values: readonly T[]) => number;

/** Two values are the same or they differ. */
export function nominal(values: readonly unknown[]): number {
  const samePairs = sum([...frequencies(values).values()].map((times) => times * times));
  return values.length ** 2 - samePairs;
}

/** Two numbers are as far apart as the square of their difference. */
export function interval(values: readonly number[]): number {
  const [origin = 0] = values;
  const shifted = values.map((value) => value - origin);
  const mean = sum(shifted) / values.length;
  return 2 * values.length * sum(shifted.map((value) => (value - mean) ** 2));
}

/**
 * Krippendorff's alpha (Computing Krippendorff's Alpha-Reliability, 2011), from the values that each item was given.
 * It is null where no item has two values, or all values are the same.
 */
export function krippendorffAlpha<T>(items: Iterable<readonly T[]>, disagreement: Disagreement<T>): number | null {
  const paired: T[] = [];
  let observed = 0;
  for (const values of items) {
    if (values.length < 2) continue;
    observed += disagreement(values) / (values.length - 1);
    for (const value of values) paired.push(value);
  }
  const expected = paired.length ? disagreement(paired) / (paired.length - 1) : 0;
  return expected > 0 ? 1 - observed / expected : null;
}
