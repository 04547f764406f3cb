import { rect, text } from "@observablehq/plot";
import { COLOURS, type GridChart } from "../chart.ts";
import type { Html } from "../markup.ts";
import { colour, drawFigure, INK, MUTED, shorten } from "./plot.ts";

const LABEL_WIDTH = 180;

export function drawGrid({ rows, columns, empty, caption, legend }: GridChart): Html {
  const labels = rows.map(({ label }) => label);
  const cells = rows.flatMap(({ cells }, y) =>
    cells.map((cell, x) => ({ x, y, ...cell, fill: colour(cell?.series ?? COLOURS) })),
  );
  type Cell = (typeof cells)[number];
  const filled = cells.filter((cell) => cell.text);
  const missing = cells.filter((cell) => !cell.text);
  return drawFigure({ caption, legend: legend?.slice(0, COLOURS) }, (width) => {
    const isBeside = width > 400;
    const [marginLeft, step, above] = isBeside ? [LABEL_WIDTH, 52, 0] : [0, 80, 28];
    const room = (width - marginLeft) / columns.length - 6;
    const edges = { x1: (c: Cell) => c.x - 0.5, x2: (c: Cell) => c.x + 0.5, y1: (c: Cell) => c.y - 0.5 };
    const box = { ...edges, y2: (c: Cell) => c.y + 0.5, inset: 2, insetTop: 3 + above, insetBottom: 3, r: 6 };
    const at = (dy: number) => ({ x: "x", y: "y", dy: dy + above / 2 });
    const name = (label: string): string => shorten(label, isBeside ? LABEL_WIDTH - 4 : width);
    const atLeft = { frameAnchor: "left", dx: -marginLeft, dy: -0.75 * above } as const;
    const heads = cells.filter(({ y }) => y === 0);
    return {
      ...{ height: labels.length * step + 24, margin: 0, marginLeft, marginTop: 24 },
      x: { domain: [-0.5, columns.length - 0.5], axis: null },
      y: { domain: [labels.length - 0.5, -0.5], axis: null },
      marks: [
        text(heads, { x: "x", frameAnchor: "top", dy: -20, text: ({ x }) => columns[x], fill: MUTED }),
        text(labels, { ...atLeft, y: (_, i) => i, text: name, fill: INK }),
        rect(filled, { ...box, fill: "fill", fillOpacity: 0.18, stroke: "fill" }),
        rect(missing, { ...box, fill: "none", stroke: MUTED, strokeDasharray: "3 3" }),
        text(filled, { ...at(-8), text: (cell) => shorten(cell.text, room), fill: INK, fontWeight: 650 }),
        text(filled, { ...at(9), text: "note", fill: INK }),
        text(missing, { ...at(0), text: () => empty, fill: MUTED }),
      ],
    };
  });
}
