// A long list of what a run holds, filtered and cut into pages.

export const PAGE_SIZE = 20;

export interface ListFilter<T> {
  key: string;
  label: string;
  keeps(entry: T): boolean;
}

/** `only` is a filter's key. */
export interface Wanted {
  only?: string;
  offset: number;
}

export interface ListPage<R> {
  /** Those that keep something, and the one that is chosen. */
  filters: { key: string; label: string; count: number }[];
  /** How many the chosen filter keeps. */
  total: number;
  size: number;
  rows: R[];
}

/** One page of the entries. Only those on it are made into rows. */
export function listing<T, R>(
  entries: T[],
  filters: ListFilter<T>[],
  wanted: Wanted,
  rowOf: (entry: T) => R,
): ListPage<R> {
  const { only = "", offset } = wanted;
  const all: ListFilter<T>[] = [{ key: "", label: "All", keeps: () => true }, ...filters];
  const counted = all.map(({ key, label, keeps }) => {
    return { key, label, count: entries.reduce((sum, entry) => sum + Number(keeps(entry)), 0) };
  });
  const kept = entries.filter(all.find(({ key }) => key === only)?.keeps ?? (() => false));
  return {
    filters: counted.filter(({ key, count }) => count > 0 || key === only),
    total: kept.length,
    size: PAGE_SIZE,
    rows: kept.slice(offset, offset + PAGE_SIZE).map(rowOf),
  };
}
