/** `[low, high]`, at 95% unless said otherwise. */
export type Interval = [number, number];

export const clipped = (interval: Interval | null, min = -Infinity, max = Infinity): Interval | null =>
  interval && [Math.max(min, interval[0]), Math.min(max, interval[1])];

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Summed as offsets from the first value, so that equal values have exactly that mean and no variance. */
export function mean(values: readonly number[]): number {
  const first = values[0] ?? 0;
  return first + values.reduce((total, value) => total + (value - first), 0) / values.length;
}

/** With n - 1; zero for fewer than two pairs. */
export function covariance(xs: readonly number[], ys: readonly number[]): number {
  if (xs.length < 2) return 0;
  const [x0, y0] = [mean(xs), mean(ys)];
  return xs.reduce((total, x, i) => total + (x - x0) * ((ys[i] as number) - y0), 0) / (xs.length - 1);
}

export const variance = (values: readonly number[]): number => covariance(values, values);

/** Drops the noise of binary fractions, by which 0.3 - 0.1 and 0.4 - 0.2 would differ. */
export const tidied = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(12)));

/** How often each value occurs, in the order of first sight. */
export function frequencies<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** A value for each key. They are own properties, so a key such as "__proto__" is like any other. */
export function byKey<T>(keys: readonly string[], valueFor: (key: string, place: number) => T): Record<string, T> {
  return Object.fromEntries(keys.map((key, place) => [key, valueFor(key, place)]));
}

export function mapValues<A, B>(record: Record<string, A>, change: (value: A, key: string) => B): Record<string, B> {
  return byKey(Object.keys(record), (key) => change(record[key] as A, key));
}

/** The middle item, or the earlier of two. */
export const middleOf = <T>(items: readonly T[]): T => items[Math.floor((items.length - 1) / 2)] as T;

/** Runs of neighbours that stay within a size. One that is too large by itself stands alone. */
export function packed<T>(items: readonly T[], sizeOf: (item: T) => number, most: number): T[][] {
  const runs: T[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size + sizeOf(item) > most) {
      runs.push([]);
      size = 0;
    }
    runs.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return runs;
}

export interface NumberSummary {
  count: number;
  median: number | null;
  mean: number | null;
  min: number | null;
  max: number | null;
}

export function summary(values: readonly number[]): NumberSummary {
  const count = values.length;
  if (count === 0) return { count, median: null, mean: null, min: null, max: null };
  const sorted = Float64Array.from(values).sort();
  const at = (i: number): number => sorted[i] as number;
  const median = tidied(mean([at((count - 1) >> 1), at(count >> 1)]));
  return { count, median, mean: tidied(mean(values)), min: at(0), max: at(count - 1) };
}
