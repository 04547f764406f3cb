import type { Interval } from "../../../analysis/describe.ts";
import type { Pair } from "../../../analysis/pairs.ts";
import type { YesCount } from "../../../analysis/rates.ts";
import { type Block, paragraph, table } from "../../../render/doc.ts";
import { clip, either, figure, money, percent } from "../../../text/words.ts";
import type { Groups } from "../tally/groups.ts";
import type { Tally } from "../tally/tally.ts";

const GROUPS_SHOWN = 12;
const ROWS_SHOWN = 60;

export const TARGET_NOT_SENT =
  "The profile's target is printed as the audience, but no brief holds it. To send it, put {{target}} in the template.";

export const outOf = ({ yes, of }: YesCount): string => `${yes} of ${of} (${percent(of ? yes / of : null)})`;

const STYLES = { rate: percent, mean: figure, money };

/** How a figure is written. */
export type Style = keyof typeof STYLES;

export const level = (value: number | null, style: Style): string => STYLES[style](value);

/** A rate with its denominator, or a mean. */
export const levelAmong = (value: number | null, n: number, style: Style): string =>
  style === "rate" ? outOf({ yes: Math.round((value ?? 0) * n), of: n }) : level(value, style);

/** A difference with its sign: of rates in percentage points. */
export function signed(value: number | null, style: Style): string {
  if (value === null) return "n/a";
  return (value > 0 ? "+" : "") + (style === "rate" ? (value * 100).toFixed(1) : level(value, style));
}

export const gapText = (value: number | null, style: Style): string =>
  signed(value, style) + (style === "rate" && value !== null ? " points" : "");

export const span = (interval: Interval | null | undefined, show: (value: number) => string = percent): string =>
  interval ? interval.map(show).join(" to ") : "n/a";

export const pText = (p: number): string => (p < 0.001 ? "< 0.001" : p.toFixed(p > 0.049 && p < 0.051 ? 4 : 3));

/** How a ladder's prices were read, so that a slip shows. */
export const amountsText = (context: string, amounts: number[]): string =>
  `The ${context} is read as ${either(amounts.map(String), "and")}.`;

/** What a pair compares: the field, or one option of it. */
export const subjectOf = (field: string, { option }: Pick<Pair, "option">): string =>
  option === undefined ? field : groupName(field, option);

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
