import type { Interval } from "../analysis/describe.ts";
import type { YesCount } from "../analysis/wilson.ts";
import { figure, money, percent } from "../text/words.ts";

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
