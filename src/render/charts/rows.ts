import { axisX, dot, type Markish, type PlotOptions, rect, text } from "@observablehq/plot";
import type { Interval } from "../../analysis/describe.ts";
import type { Html } from "../html.ts";
import { ACCENT, type Caption, chart, colour, INK, MUTED, PAPER, shorten, TRACK, textWidth } from "./plot.ts";

/** One line of a chart: a label, a mark on a common scale, and the figure in words. */
export interface ChartRow {
  label: string;
  note: string;
  /** Null where nobody answered: no mark is drawn, as one at zero would be a vote. */
  value: number | null;
  interval?: Interval | null;
  isLead?: boolean;
}

export interface Scale {
  domain: Interval;
  tick(value: number): string;
}

export const SHARE: Scale = { domain: [0, 1], tick: (share) => `${Math.round(share * 100)}%` };

const ROWS_DRAWN = 40;
const LABEL_WIDTH = 250;
const STRIP = { y1: "y", y2: "y", insetTop: -6, insetBottom: -6, r: 3 };

type Placed<R> = R & { y: number };
type Labelled = Pick<ChartRow, "label" | "note" | "isLead">;

/** Labels stand beside their marks where there is room, and otherwise above them. */
function rowsPlot<R extends Labelled>(
  all: R[],
  { domain, tick }: Scale,
  width: number,
  marks: (rows: Placed<R>[]) => Markish[],
): PlotOptions {
  const rows = all.slice(0, ROWS_DRAWN).map((row, y) => ({ ...row, y }));
  const widest = (key: "label" | "note"): number => Math.max(...rows.map((row) => textWidth(row[key])));
  const isBeside = width > 400 && widest("label") <= LABEL_WIDTH;
  const [marginLeft, marginRight] = isBeside ? [widest("label") + 20, widest("note") + 20] : [6, 6];
  const [step, dy] = isBeside ? [32, 0] : [44, -17];
  const label = (row: R): string => shorten(row.label, isBeside ? LABEL_WIDTH : width - textWidth(row.note) + 8);
  const words = (some: R[], fontWeight: number): Markish[] => [
    text(some, { y: "y", dy, fontWeight, text: label, frameAnchor: "left", dx: -marginLeft, fill: INK }),
    text(some, { y: "y", dy, fontWeight, text: "note", frameAnchor: "right", dx: marginRight - 1, fill: INK }),
  ];
  const ticks = [0, 0.5, 1].map((share) => domain[0] + share * (domain[1] - domain[0]));
  const anchors = ["start", "middle", "end"] as const;
  return {
    ...{ marginLeft, marginRight, marginTop: isBeside ? 0 : 8, marginBottom: 20, height: rows.length * step + 28 },
    x: { domain, axis: null },
    y: { domain: [rows.length - (isBeside ? 0.5 : 0.65), -0.5], axis: null },
    marks: [
      ticks.map((at, i) => axisX([at], { tickFormat: tick, tickSize: 0, textAnchor: anchors[i], fill: MUTED })),
      rect(rows, { ...STRIP, x1: () => domain[0], x2: () => domain[1], fill: TRACK }),
      marks(rows),
      words(
        rows.filter(({ isLead }) => isLead),
        650,
      ),
      words(
        rows.filter(({ isLead }) => !isLead),
        400,
      ),
    ],
  };
}

const captioned = ({ caption, legend }: Caption, rows: unknown[]): Caption => ({
  legend,
  caption: rows.length > ROWS_DRAWN ? `${caption} The first ${ROWS_DRAWN} of ${rows.length} rows are drawn.` : caption,
});

const measured = <R extends ChartRow>(rows: R[]): R[] => rows.filter(({ value }) => value !== null);

/** A dot for each value on its interval, and a stroke at `reference`. */
export function intervalChart(rows: ChartRow[], scale: Scale, caption: string, reference?: number): Html | undefined {
  if (measured(rows).length === 0) return undefined;
  const marks = (placed: Placed<ChartRow>[]): Markish[] => {
    const ends = placed.flatMap(({ y, interval }) => (interval ? [{ y, low: interval[0], high: interval[1] }] : []));
    const stroke = { x1: () => reference, x2: () => reference, insetLeft: -1, insetRight: -1, r: 0, fill: INK };
    return [
      rect(ends, { ...STRIP, x1: "low", x2: "high", fill: ACCENT, fillOpacity: 0.4 }),
      reference === undefined ? null : rect(placed, { ...STRIP, ...stroke }),
      dot(measured(placed), { x: "value", y: "y", r: 6, fill: ACCENT, stroke: PAPER, strokeWidth: 1.5 }),
    ];
  };
  return chart(captioned({ caption }, rows), (width) => rowsPlot(rows, scale, width, marks));
}

/** A row's shares, one for each colour of the legend. */
export interface Shares extends Labelled {
  shares: number[];
}

/** Bars from zero, with a row's shares end to end. */
export function barChart(rows: Shares[], caption: Caption): Html | undefined {
  if (!rows.some(({ shares }) => shares.some(Boolean))) return undefined;
  const marks = (placed: Placed<Shares>[]): Markish[] => {
    const pieces = placed.flatMap(({ y, shares }) =>
      shares.flatMap((share, i) => {
        const from = shares.slice(0, i).reduce((sum, one) => sum + one, 0);
        return share ? [{ y, from, to: from + share, fill: colour(i) }] : [];
      }),
    );
    return [rect(pieces, { ...STRIP, x1: "from", x2: "to", fill: "fill", stroke: PAPER, strokeWidth: 0.5 })];
  };
  return chart(captioned(caption, rows), (width) => rowsPlot(rows, SHARE, width, marks));
}
