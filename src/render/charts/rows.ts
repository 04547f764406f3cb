import { axisX, dot, type Markish, type PlotOptions, rect, text } from "@observablehq/plot";
import { sum } from "../../analysis/describe.ts";
import { type Addresser, addressOf } from "../behind.ts";
import {
  type BarChart,
  type Caption,
  type IntervalChart,
  type IntervalRow,
  type RowLabel,
  type Scale,
  SHARE_SCALE,
} from "../chart.ts";
import type { Html } from "../markup.ts";
import { ACCENT, colour, drawFigure, INK, MUTED, PAPER, shorten, TICK_FORMATS, TRACK, textWidth } from "./plot.ts";

const ROWS_DRAWN = 40;
const LABEL_WIDTH = 250;
const STRIP = { y1: "y", y2: "y", insetTop: -6, insetBottom: -6, r: 3 };

type Placed<R> = R & { y: number };

/** Labels stand beside their marks where there is room, and otherwise above them. */
function rowsPlot<R extends RowLabel>(
  all: R[],
  { domain, ticks: format }: Scale,
  width: number,
  marks: (rows: Placed<R>[]) => Markish[],
  address?: Addresser,
): PlotOptions {
  const rows = all.slice(0, ROWS_DRAWN).map((row, y) => ({ ...row, y, href: addressOf(row, address) }));
  const widest = (key: "label" | "note"): number => Math.max(...rows.map((row) => textWidth(row[key])));
  const isBeside = width > 400 && widest("label") <= LABEL_WIDTH;
  const [marginLeft, marginRight] = isBeside ? [widest("label") + 20, widest("note") + 20] : [6, 6];
  const [step, dy] = isBeside ? [32, 0] : [44, -17];
  const label = (row: R): string => shorten(row.label, isBeside ? LABEL_WIDTH : width - textWidth(row.note) + 8);
  const words = (some: R[], fontWeight: number): Markish[] => [
    text(some, { y: "y", dy, fontWeight, text: label, frameAnchor: "left", dx: -marginLeft, fill: INK }),
    text(some, { y: "y", dy, fontWeight, text: "note", frameAnchor: "right", dx: marginRight - 1, fill: INK }),
  ];
  const leading = rows.filter(({ isLead }) => isLead);
  const others = rows.filter(({ isLead }) => !isLead);
  const ticks = [0, 0.5, 1].map((share) => domain[0] + share * (domain[1] - domain[0]));
  const axis = { tickFormat: TICK_FORMATS[format], tickSize: 0, fill: MUTED };
  const links = rows.filter(({ href }) => href);
  const [insetTop, insetBottom] = isBeside ? [-15, -15] : [-28, -12];
  const wholeRow = { ...STRIP, insetTop, insetBottom, insetLeft: -marginLeft, insetRight: -marginRight };
  const across = { x1: () => domain[0], x2: () => domain[1] };
  const anchors = ["start", "middle", "end"] as const;
  return {
    ...{ marginLeft, marginRight, marginTop: isBeside ? 0 : 8, marginBottom: 20, height: rows.length * step + 28 },
    x: { domain, axis: null },
    y: { domain: [rows.length - (isBeside ? 0.5 : 0.65), -0.5], axis: null },
    marks: [
      ticks.map((at, i) => axisX([at], { ...axis, textAnchor: anchors[i] })),
      links.length ? rect(links, { ...wholeRow, ...across, fill: "transparent", href: "href" }) : null,
      rect(rows, { ...STRIP, ...across, fill: TRACK }),
      marks(rows),
      words(leading, 650),
      words(others, 400),
    ],
  };
}

const captioned = ({ caption, legend }: Caption, rows: unknown[]): Caption => ({
  legend,
  caption: rows.length > ROWS_DRAWN ? `${caption} The first ${ROWS_DRAWN} of ${rows.length} rows are drawn.` : caption,
});

const measured = <R extends IntervalRow>(rows: R[]): R[] => rows.filter(({ value }) => value !== null);

export function drawIntervals(
  { rows, scale, caption, reference }: IntervalChart,
  address?: Addresser,
): Html | undefined {
  if (measured(rows).length === 0) return undefined;
  const marks = (placed: Placed<IntervalRow>[]): Markish[] => {
    const ends = placed.flatMap(({ y, interval }) => (interval ? [{ y, low: interval[0], high: interval[1] }] : []));
    const stroke = { x1: () => reference, x2: () => reference, insetLeft: -1, insetRight: -1, r: 0, fill: INK };
    return [
      rect(ends, { ...STRIP, x1: "low", x2: "high", fill: ACCENT, fillOpacity: 0.4 }),
      reference === undefined ? null : rect(placed, { ...STRIP, ...stroke }),
      dot(measured(placed), { x: "value", y: "y", r: 6, fill: ACCENT, stroke: PAPER, strokeWidth: 1.5 }),
    ];
  };
  return drawFigure(captioned({ caption }, rows), (width) => rowsPlot(rows, scale, width, marks, address));
}

export function drawBars({ rows, ...caption }: BarChart, address?: Addresser): Html | undefined {
  if (!rows.some(({ shares }) => shares.some(Boolean))) return undefined;
  const marks = (placed: Placed<BarChart["rows"][number]>[]): Markish[] => {
    const drawn = placed.flatMap(({ y, shares, pieces }) =>
      shares.flatMap((share, i) => {
        const from = sum(shares.slice(0, i));
        const href = addressOf({ behind: pieces?.[i] }, address);
        return share ? [{ y, from, to: from + share, fill: colour(i), href }] : [];
      }),
    );
    return [
      rect(drawn, {
        ...STRIP,
        x1: "from",
        x2: "to",
        fill: "fill",
        stroke: PAPER,
        strokeWidth: 0.5,
        href: address && "href",
      }),
    ];
  };
  return drawFigure(captioned(caption, rows), (width) => rowsPlot(rows, SHARE_SCALE, width, marks, address));
}
