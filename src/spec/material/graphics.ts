import { format } from "numfmt";
import type { Part } from "../office/parts.ts";
import { child, findAll, textIn, type Xml } from "../office/xml.ts";
import { picture, singleLine, table } from "./reading.ts";

const linesIn = (element: Xml | undefined): string[] => findAll(element, "p").map(textIn).filter(Boolean);

/** The values that a chart has saved for the names, the categories or the numbers of a series, by their positions. */
function pointsOf(source: Xml | undefined): Map<number, string> {
  const pattern = findAll(source, "formatCode")[0]?.text;
  const points = new Map<number, string>();
  for (const point of findAll(source, "pt")) {
    const value = child(point, "v")?.text ?? "";
    const isNumber = value !== "" && Number.isFinite(Number(value));
    const shown = pattern && isNumber ? format(pattern, Number(value), { throws: false }) : value;
    const position = Number(point.attributes.idx);
    points.set(position, singleLine(`${points.get(position) ?? ""} ${shown}`));
  }
  return points;
}

/** A chart's titles, and its numbers with a row for each series. */
function chartText(chart: Xml): string {
  const titles = findAll(chart, "title").flatMap(linesIn);
  let lastHeader = "";
  const rows = findAll(chart, "ser").flatMap((series) => {
    const name = findAll(child(series, "tx"), "v")[0]?.text ?? "";
    const categories = pointsOf(child(series, "cat") ?? child(series, "xVal"));
    const values = pointsOf(child(series, "val") ?? child(series, "yVal"));
    const positions = [...new Set([...categories.keys(), ...values.keys()])].sort((a, b) => a - b);
    const header = ["", ...positions.map((position) => categories.get(position) ?? "")];
    const row = [name, ...positions.map((position) => values.get(position) ?? "")];
    if (header.join() === lastHeader) return [row];
    lastHeader = header.join();
    return [header, row];
  });
  const label = titles.length ? `[Chart: ${titles.join("; ")}]` : "[Chart]";
  return `${label}\n${table(rows.map((row) => row.map((text) => ({ text }))))}`;
}

/** The chart, the SmartArt or else the picture that a frame holds, in Word and PowerPoint alike. */
export function graphicText(frame: Xml, part: Part, leftOut: Set<string>): string {
  const [chart] = findAll(frame, "chart");
  const plotted = chart && part.byId(chart.attributes["r:id"]).root;
  if (findAll(plotted, "ser").length) return chartText(plotted as Xml);
  const [diagram] = findAll(frame, "relIds");
  const labels = linesIn(diagram && part.byId(diagram.attributes["r:dm"]).root);
  if (labels.length) return ["[Diagram]", ...labels.map((label) => `- ${label}`)].join("\n");
  const [properties] = [...findAll(frame, "docPr"), ...findAll(frame, "cNvPr")];
  return picture(properties?.attributes.descr || properties?.attributes.title, leftOut);
}
