import type { Interval } from "../analysis/describe.ts";
import type { YesCount } from "../analysis/wilson.ts";
import { figure, money, percent, points, wholePercent } from "../text/words.ts";

export const outOf = ({ yes, of }: YesCount, show = percent): string =>
  `${yes} of ${of} (${show(of ? yes / of : null)})`;

const STYLES = { rate: percent, share: wholePercent, mean: figure, money };

/** How a figure is written. */
export type Style = keyof typeof STYLES;

export const isFraction = (style: Style): boolean => style === "rate" || style === "share";

export const level = (value: number | null, style: Style): string => STYLES[style](value);

/** As a headline gives it: a percentage is whole. */
export const roundLevel = (value: number | null, style: Style): string =>
  level(value, isFraction(style) ? "share" : style);

/** A rate of votes with its denominator, or else the figure alone. */
export const levelAmong = (value: number | null, n: number, style: Style, show = percent): string =>
  style === "rate" ? outOf({ yes: Math.round((value ?? 0) * n), of: n }, show) : level(value, style);

/** A difference with its sign: of fractions in percentage points. */
export function signed(value: number | null, style: Style): string {
  if (value === null) return "n/a";
  return (value > 0 ? "+" : "") + (isFraction(style) ? (value * 100).toFixed(1) : level(value, style));
}

export const gapText = (value: number | null, style: Style): string =>
  signed(value, style) + (isFraction(style) && value !== null ? " points" : "");

export const span = (interval: Interval | null | undefined, show: (value: number) => string = percent): string =>
  interval ? interval.map(show).join(" to ") : "n/a";

export const pText = (p: number): string => (p < 0.001 ? "< 0.001" : p.toFixed(p > 0.049 && p < 0.051 ? 4 : 3));

export const marginText = (margin: number, style: Style): string =>
  isFraction(style) ? points(margin) : level(margin, style);
