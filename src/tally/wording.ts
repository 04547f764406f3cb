import type { Interval } from "../stats/describe.ts";
import type { Count } from "../stats/rates.ts";
import { type Block, paragraph, table } from "../text/blocks.ts";
import { clip, figure, percent } from "../text/words.ts";
import type { Groups } from "./groups.ts";
import type { Measure } from "./pairs.ts";
import type { Tally } from "./tally.ts";

const GROUPS_SHOWN = 12;
const ROWS_SHOWN = 60;

export const outOf = ({ yes, of }: Count): string => `${yes} of ${of} (${percent(of ? yes / of : null)})`;

export const level = (value: number | null, measure: Measure): string => (measure === "rate" ? percent : figure)(value);

/** A rate with its denominator, or a mean. */
export const levelAmong = (value: number | null, n: number, measure: Measure): string =>
  measure === "rate" ? outOf({ yes: Math.round((value ?? 0) * n), of: n }) : figure(value);

/** A difference with its sign: of rates in percentage points. */
export function signed(value: number | null, measure: Measure): string {
  if (value === null) return "n/a";
  return (value > 0 ? "+" : "") + (measure === "rate" ? (value * 100).toFixed(1) : figure(value));
}

export const gapText = (value: number | null, measure: Measure): string =>
  signed(value, measure) + (measure === "rate" && value !== null ? " points" : "");

export const span = (interval: Interval | null | undefined, show: (value: number) => string = percent): string =>
  interval ? interval.map(show).join(" to ") : "n/a";

export const pText = (p: number): string => (p < 0.001 ? "< 0.001" : p.toFixed(p > 0.049 && p < 0.051 ? 4 : 3));

export const groupName = (field: string, value: string): string => `${field} = ${clip(value, 60) || "(blank)"}`;

/** Each field's largest groups, labelled, and in the order in which a reader would look for them. */
export function shownGroups<T>(known: Tally["groups"], groups: Groups<T>, most = GROUPS_SHOWN): [string, T][] {
  const padded = (value: string): string => value.toLowerCase().replace(/(?<![\d.])\d+/g, (n) => n.padStart(16, "0"));
  return Object.entries(known).flatMap(([field, { sizes }]) =>
    Object.entries(sizes)
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .sort(([a], [b]) => (padded(a) < padded(b) ? -1 : 1))
      .map(([value]): [string, T] => [groupName(field, value), groups[field]?.[value] as T]),
  );
}

export const hiddenGroups = (known: Tally["groups"]): Block[] =>
  Object.entries(known)
    .filter(([, { values }]) => values > GROUPS_SHOWN)
    .map(([field, { values }]) =>
      paragraph(
        `${field} has ${values} values; the ${GROUPS_SHOWN} largest groups are shown. moot export has them all.`,
      ),
    );

/** A table of bounded length. */
export function shortTable(head: string[], rows: (string | number)[][]): Block[] {
  const rest = rows.length - ROWS_SHOWN;
  return [
    table(head, rows.slice(0, ROWS_SHOWN)),
    ...(rest > 0 ? [paragraph(`${rest} more rows are in the JSON.`)] : []),
  ];
}
