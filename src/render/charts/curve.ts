import { areaY, axisX, axisY, dot, gridY, line, text } from "@observablehq/plot";
import type { CurveChart, CurvePoint } from "../chart.ts";
import type { Html } from "../markup.ts";
import { ACCENT, drawFigure, INK, MUTED, PAPER, TICK_FORMATS, textWidth } from "./plot.ts";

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

export function drawCurve({ points, across, up, caption }: CurveChart): Html | undefined {
  if (points.every(({ y }) => y === null)) return undefined;
  const tick = TICK_FORMATS[up.ticks];
  const top = up.top ?? (Math.max(...points.map(({ y, interval }) => interval?.[1] ?? y ?? 0)) || 1);
  const marginLeft = Math.max(40, textWidth(tick(top)) + 12);
  const value = ({ y }: CurvePoint): string => tick(y ?? 0);
  const band = { y1: ({ interval }: CurvePoint) => interval?.[0], y2: ({ interval }: CurvePoint) => interval?.[1] };
  return drawFigure({ caption }, (width) => {
    const roomy = (label: (point: CurvePoint) => string): CurvePoint[] =>
      spaced(points, width - marginLeft - 52, label);
    const names = new Map(roomy(({ name }) => name).map(({ x, name }) => [x, name]));
    const axis = { tickSize: 0, fill: MUTED, labelArrow: false };
    return {
      ...{ height: width > 400 ? 270 : 230, marginLeft, marginRight: 4, marginTop: 36, marginBottom: 42 },
      x: { inset: 24 },
      y: { domain: [0, top], nice: 4 },
      marks: [
        gridY({ ticks: 4, stroke: INK }),
        axisY({ ...axis, ticks: 4, tickFormat: tick, label: up.title }),
        axisX([...names.keys()], { ...axis, tickFormat: (x) => names.get(x), label: across, labelAnchor: "center" }),
        areaY(points, { x: "x", ...band, fill: ACCENT, fillOpacity: 0.16 }),
        line(points, { x: "x", y: "y", stroke: ACCENT, strokeWidth: 2.5 }),
        dot(points, { x: "x", y: "y", r: 5, fill: ACCENT, stroke: PAPER }),
        text(roomy(value), { x: "x", y: "y", text: value, dy: -15, fill: INK, fontWeight: 650 }),
      ],
    };
  });
}
