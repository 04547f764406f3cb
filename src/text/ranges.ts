import { some } from "./words.ts";

/** Ascending numbers, with each run named by its ends: "2, 5-9". */
export function ranges(numbers: readonly number[]): string {
  const firsts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const lasts = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return some(firsts.map((first, i) => (first === lasts[i] ? `${first}` : `${first}-${lasts[i]}`)));
}
