import type { Facet } from "../../../kinds/reading.ts";
import { splitValues } from "../../../spec/cut.ts";

// All filters must hold, so the values of one field share a filter: `plan=Pro,Team`. The page shows each by itself.

const startOf = (filter: string): string | undefined => /^[^=<>!]+=/.exec(filter)?.[0];

/** One filter for each value. A filter that the pickers could not have made stays whole. */
export function apart(facets: Facet[], where: string[]): string[] {
  const offered = new Set(facets.flatMap(({ values }) => values.map((value) => value.where)));
  return where.flatMap((filter) => {
    const start = startOf(filter) ?? "";
    const values = splitValues(filter.slice(start.length), (value) => offered.has(start + value));
    const singles = values.map((value) => start + value);
    return singles.every((single) => offered.has(single)) ? singles : filter;
  });
}

export function together(singles: string[]): string[] {
  const filters = new Map<string, string>();
  for (const single of singles) {
    const start = startOf(single) ?? single;
    const earlier = filters.get(start);
    filters.set(start, earlier ? `${earlier},${single.slice(start.length)}` : single);
  }
  return [...filters.values()];
}
