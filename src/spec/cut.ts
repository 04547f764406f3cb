import { quoted } from "../text/words.ts";
import { invalidInput } from "./source.ts";

/** How to count a run again, as it was typed. */
export interface Cut {
  by: string[];
  where: string[];
}

const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const IS_NUMBER = new RegExp(`^${NUMBER}$`);
const BAND = new RegExp(`^(${NUMBER}) ?(?:-|–|\\.\\.|to) ?(${NUMBER})$`);
const MOST_PARTS = 30;
const FILTER = /^([^=<>!]+)(<=|>=|!=|=|<|>)(.*)$/s;

export const isNumber = (text: string): boolean => IS_NUMBER.test(text);

export interface Filter {
  field: string;
  sign: string;
  value: string;
}

export function parseFilter(typed: string): Filter {
  const [, field, sign, value = ""] = FILTER.exec(typed) ?? [];
  if (field && sign) return { field: field.trim(), sign, value: value.trim() };
  throw invalidInput(`--where ${quoted(typed)} must have a field and a value, as in plan=Pro, age=30-44 or "age>=65".`);
}

/** Values with commas between them. A known value may hold commas itself. */
export function splitValues(typed: string, isKnown: (value: string) => boolean): string[] {
  const parts = typed.split(",");
  const values: string[] = [];
  while (parts.length) {
    let taken = Math.min(parts.length, MOST_PARTS);
    while (taken > 1 && !isKnown(parts.slice(0, taken).join(","))) taken -= 1;
    values.push(parts.splice(0, taken).join(","));
  }
  return values;
}

const COMPARISONS: Record<string, (x: number, limit: number) => boolean> = {
  "<": (x, limit) => x < limit,
  "<=": (x, limit) => x <= limit,
  ">": (x, limit) => x > limit,
  ">=": (x, limit) => x >= limit,
};

/** The test that a filter puts to a number, if it is one: a comparison, a number, or a band with both ends in it. */
export function numberTest({ sign, value }: Filter): ((x: number) => boolean) | undefined {
  const compare = COMPARISONS[sign];
  if (compare) return isNumber(value) ? (x) => compare(x, Number(value)) : undefined;
  const [, low, high] = isNumber(value) ? [value, value, value] : (BAND.exec(value) ?? []);
  return low === undefined ? undefined : (x) => x >= Number(low) && x <= Number(high);
}

/** `FIELD`, or `FIELD:30,45` with the numbers at which new bands start. */
export function parseGrouping(typed: string): { field: string; starts?: number[] } {
  const [field = "", list] = typed.split(":").map((part) => part.trim());
  const starts = list?.split(",").map((start) => (isNumber(start.trim()) ? Number(start) : Number.NaN));
  if (starts?.some((start, i) => !(start > (starts[i - 1] ?? -Infinity))))
    throw invalidInput(`--by ${quoted(typed)} must list rising numbers, as in --by age:30,45,65.`);
  return { field, starts };
}

/** The name of the band that holds a number. A band runs up to the next one's start, and stops short of it. */
export function bandOf(x: number, starts: number[]): string {
  const next = starts.findIndex((start) => x < start);
  if (next === 0) return `under ${starts[0]}`;
  return next < 0 ? `${starts.at(-1)} or more` : `${starts[next - 1]} to under ${starts[next]}`;
}
