import type { Interval } from "../analysis/describe.ts";
import type { Behind, Traced } from "./behind.ts";

// Charts as data. Only a page draws them.

/** How an axis writes its figures. The last two are for differences, of rates and of means. */
export type Ticks = "share" | "number" | "points" | "signed";

export interface Scale {
  domain: Interval;
  ticks: Ticks;
}

export interface RowLabel extends Traced {
  label: string;
  /** The row's figure in words. */
  note: string;
  isLead?: boolean;
}

export interface IntervalRow extends RowLabel {
  /** Null where nobody answered: no mark is drawn, as one at zero would be a vote. */
  value: number | null;
  interval?: Interval | null;
}

export interface CurvePoint extends Traced {
  name: string;
  x: number;
  y: number | null;
  interval?: Interval;
}

export interface CurveLine {
  /** Needed where a chart has several lines. */
  name?: string;
  points: CurvePoint[];
}

/** `series` is a place in the legend. */
export interface GridCell {
  text: string;
  note: string;
  series: number;
}

export interface Caption {
  /** How to read the chart. */
  caption: string;
  /** The name of each colour, in order. */
  legend?: string[];
}

/** A dot for each value on its interval, and a stroke at `reference`. */
export type IntervalChart = Caption & { type: "intervals"; rows: IntervalRow[]; scale: Scale; reference?: number };

/** Bars from zero, with a row's shares end to end. `pieces` has the answers behind each share. */
export type BarChart = Caption & {
  type: "bars";
  rows: (RowLabel & { shares: number[]; pieces?: (Behind | undefined)[] })[];
};

/** Lines through points at the same places across, each within the band of its intervals. Without `top`, the data set the scale. */
export type CurveChart = Caption & {
  type: "curve";
  lines: CurveLine[];
  across: string;
  up: { title: string; ticks: Ticks; top?: number };
};

/** `empty` is written where a row has no cell. */
export type GridChart = Caption & {
  type: "grid";
  columns: string[];
  rows: { label: string; cells: (GridCell | undefined)[] }[];
  empty: string;
};

export type Chart = IntervalChart | BarChart | CurveChart | GridChart;

/** How many series have a colour of their own. The rest are grey. */
export const COLOURS = 6;
export const SHARE_SCALE: Scale = { domain: [0, 1], ticks: "share" };
export const BAND_CAPTION = "The band is the 95% range.";

export const figuresIn = (rows: IntervalRow[]): number[] =>
  rows.flatMap(({ value, interval }) => [value ?? [], interval ?? []].flat());

/** From zero, or below, to the largest figure. */
export function numberScale(rows: IntervalRow[]): Scale {
  const low = Math.min(0, ...figuresIn(rows));
  const high = Math.max(0, ...figuresIn(rows));
  return { domain: [low, high > low ? high : low + 1], ticks: "number" };
}
