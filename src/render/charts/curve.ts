import { areaY, axisX, axisY, dot, gridY, line, type Markish, text } from "@observablehq/plot";
import { type Addresser, addressOf } from "../behind.ts";
import type { CurveChart, CurveLine, CurvePoint } from "../chart.ts";
import type { Html } from "../markup.ts";
import { colour, drawFigure, INK, MUTED, PAPER, shorten, TICK_FORMATS, textWidth } from "./plot.ts";

const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross"] as const;
const DASHES = [undefined, "8 4", "2 5", "12 4 2 4", "4 4"];
const KEY_HEIGHT = 20;
const MARGIN_TOP = 36;

/** Each line has a mark of its own, so that it is known without its colour. Once the shapes run out, they are hollow. */
function markOf(series: number) {
  const shape = { symbol: SYMBOLS[series % SYMBOLS.length], r: 5 };
  if (series < SYMBOLS.length) return { ...shape, fill: colour(series), stroke: PAPER };
  return { ...shape, fill: PAPER, stroke: colour(series) };
}

/** A row for each line, above the chart. */
function drawKeys(lines: CurveLine[], width: number, marginLeft: number): Markish[] {
  return lines.map(({ name = "" }, series) => {
    const at = { frameAnchor: "top-left", dy: (series - lines.length) * KEY_HEIGHT - MARGIN_TOP } as const;
    const label = { text: () => shorten(name, width - 24), lineAnchor: "middle", fill: INK } as const;
    return [
      dot([0], { ...at, ...markOf(series), dx: 9 - marginLeft }),
      text([0], { ...at, ...label, dx: 24 - marginLeft }),
    ];
  });
}

/** All bands lie beneath all lines, and all lines beneath all marks. */
function drawLines(lines: CurveLine[]): Markish[] {
  const band = { y1: ({ interval }: CurvePoint) => interval?.[0], y2: ({ interval }: CurvePoint) => interval?.[1] };
  const fillOpacity = 0.16 / Math.sqrt(lines.length);
  const stroke = (series: number) => ({ stroke: colour(series), strokeDasharray: DASHES[series % DASHES.length] });
  return [
    lines.map(({ points }, series) => areaY(points, { x: "x", ...band, fill: colour(series), fillOpacity })),
    lines.map(({ points }, series) => line(points, { x: "x", y: "y", ...stroke(series), strokeWidth: 2.5 })),
    lines.map(({ points }, series) => dot(points, { x: "x", y: "y", ...markOf(series) })),
  ];
}

/** The points whose labels have room, from the left. */
function spaced(points: CurvePoint[], width: number, label: (point: CurvePoint) => string): CurvePoint[] {
  const xs = points.map(({ x }) => x);
  const perUnit = width / (Math.max(...xs) - Math.min(...xs));
  const kept: CurvePoint[] = [];
  for (const point of points) {
    const last = kept.at(-1);
    const isClear = !last || Math.abs(point.x - last.x) * perUnit > textWidth(label(last) + label(point)) / 2 + 4;
    if (isClear) kept.push(point);
  }
  return kept;
}

export function drawCurve({ lines, across, up, caption }: CurveChart, address?: Addresser): Html | undefined {
  const points = lines.flatMap((own) => own.points);
  if (points.every(({ y }) => y === null)) return undefined;
  const tick = TICK_FORMATS[up.ticks];
  const top = up.top ?? (Math.max(...points.map(({ y, interval }) => interval?.[1] ?? y ?? 0)) || 1);
  const marginLeft = Math.max(40, textWidth(tick(top)) + 12);
  const value = ({ y }: CurvePoint): string => tick(y ?? 0);
  const keyed = lines.length > 1 ? lines : [];
  const keysHeight = keyed.length && (keyed.length + 0.5) * KEY_HEIGHT;
  return drawFigure({ caption }, (width) => {
    // Half of the label at each end lies beyond its point.
    const inset = Math.min(width / 4, Math.max(24, ...points.map(({ name }) => textWidth(name) / 2)));
    const roomy = (label: (point: CurvePoint) => string): CurvePoint[] =>
      spaced(lines[0]?.points ?? [], width - marginLeft - 2 * inset - 4, label);
    const names = new Map(roomy(({ name }) => name).map(({ x, name }) => [x, name]));
    const axis = { tickSize: 0, fill: MUTED, labelArrow: false };
    return {
      height: keysHeight + (width > 400 ? 270 : 230),
      ...{ marginLeft, marginRight: 4, marginTop: keysHeight + MARGIN_TOP, marginBottom: 42 },
      x: { inset },
      y: { domain: [0, top], nice: 4 },
      marks: [
        gridY({ ticks: 4, stroke: INK }),
        axisY({ ...axis, ticks: 4, tickFormat: tick, label: null }),
        text([0], {
          text: () => up.title,
          frameAnchor: "top-left",
          dx: 3 - marginLeft,
          dy: 3 - MARGIN_TOP,
          fill: MUTED,
        }),
        axisX([...names.keys()], { ...axis, tickFormat: (x) => names.get(x), label: across, labelAnchor: "center" }),
        drawKeys(keyed, width, marginLeft),
        drawLines(lines),
        address &&
          dot(points, { x: "x", y: "y", r: 14, fill: "transparent", href: (point) => addressOf(point, address) }),
        // The figures of several lines would cover each other.
        text(keyed.length ? [] : roomy(value), { x: "x", y: "y", text: value, dy: -15, fill: INK, fontWeight: 650 }),
      ],
    };
  });
}
