import type { Part } from "../office/parts.ts";
import { child, findAll, isTrue, textIn, type Xml } from "../office/xml.ts";
import { graphicText } from "./graphics.ts";
import { numeral } from "./numbering.ts";
import { paragraphs, type Reading, raised, struckOut, table } from "./reading.ts";
import { type Box, inReadingOrder } from "./reading-order.ts";

interface Reader {
  part: Part;
  /** The slide's layout and its master, from which a placeholder takes its place. */
  templates: Part[];
  leftOut: Set<string>;
}

const SHAPES = ["sp", "grpSp", "graphicFrame", "pic"];

const isFalse = (value: string | undefined): boolean => value !== undefined && !isTrue(value);
const shapeTree = (part: Part | undefined): Xml | undefined => child(part?.root, "cSld", "spTree");
const placeholderOf = (shape: Xml) => child(shape.children[0], "nvPr", "ph")?.attributes;

function runText(run: Xml): string {
  if (run.name === "br") return "\n";
  const text = textIn(run);
  const { strike = "noStrike", baseline = "" } = child(run, "rPr")?.attributes ?? {};
  if (strike !== "noStrike") return struckOut(text);
  return Number.parseFloat(baseline) > 0 ? raised(text) : text;
}

function bodyText(body: Xml | undefined, hasBullets = false): string {
  let counts: number[] = [];
  const lineOf = (paragraph: Xml): string[] => {
    const text = paragraph.children.map(runText).join("").trim();
    if (!text) return [];
    const properties = child(paragraph, "pPr");
    const depth = Math.min(Number(properties?.attributes.lvl) || 0, 8);
    const indent = "  ".repeat(depth);
    const numbered = child(properties, "buAutoNum")?.attributes;
    const number = (counts[depth] ?? Number(numbered?.startAt ?? 1) - 1) + 1;
    counts = counts.slice(0, depth);
    if (numbered) {
      counts[depth] = number;
      return [`${indent}${numeral(number, numbered.type)}. ${text}`];
    }
    const isItem = child(properties, "buChar") ?? (hasBullets && !child(properties, "buNone"));
    return [isItem ? `${indent}- ${text}` : indent + text];
  };
  return findAll(body, "p").flatMap(lineOf).join("\n");
}

function tableText(element: Xml): string {
  const isCovered = ({ attributes }: Xml): boolean => isTrue(attributes.hMerge) || isTrue(attributes.vMerge);
  const cellOf = (cell: Xml) => ({
    text: bodyText(cell),
    columns: Number(cell.attributes.gridSpan),
    rows: Number(cell.attributes.rowSpan),
  });
  const shownCells = (row: Xml): Xml[] => findAll(row, "tc").filter((cell) => !isCovered(cell));
  return table(findAll(element, "tr").map((row) => shownCells(row).map(cellOf)));
}

function shapeText(shape: Xml, reader: Reader): string {
  if (isTrue(child(shape.children[0], "cNvPr")?.attributes.hidden)) {
    reader.leftOut.add("hidden text");
    return "";
  }
  if (shape.name === "grpSp") return shapesText(shapesIn(shape), reader);
  const [grid] = findAll(shape, "tbl");
  if (grid) return tableText(grid);
  if (shape.name !== "sp") return graphicText(shape, reader.part, reader.leftOut);
  const placeholder = placeholderOf(shape);
  const type = placeholder && (placeholder.type ?? "body");
  if (type === "sldNum") return "";
  const body = child(shape, "txBody");
  return bodyText(body, type === "body" && findAll(body, "p").length > 1);
}

function shapesIn(group: Xml | undefined): Xml[] {
  return (group?.children ?? []).flatMap((shape) => {
    if (shape.name === "AlternateContent") return shapesIn(shape.children[0]);
    return SHAPES.includes(shape.name) ? [shape] : [];
  });
}

function placeOf(shape: Xml, templates: Part[]): Omit<Box, "text"> {
  const frame = child(shape, "xfrm") ?? child(shape, "spPr", "xfrm") ?? child(shape, "grpSpPr", "xfrm");
  const own = placeholderOf(shape);
  if (!frame && own && templates.length) {
    const offered = shapesIn(shapeTree(templates[0])).filter(placeholderOf);
    const model =
      offered.find((other) => placeholderOf(other)?.idx === own.idx) ??
      offered.find((other) => placeholderOf(other)?.type === (own.type ?? "body"));
    return placeOf(model ?? shape, templates.slice(1));
  }
  const { x = 0, y = 0 } = child(frame, "off")?.attributes ?? {};
  const { cx = 0, cy = 0 } = child(frame, "ext")?.attributes ?? {};
  return { left: Number(x), top: Number(y), width: Number(cx), height: Number(cy) };
}

function shapesText(shapes: Xml[], reader: Reader): string {
  const boxes = shapes.map((shape) => ({ ...placeOf(shape, reader.templates), text: shapeText(shape, reader) }));
  return inReadingOrder(boxes.filter(({ text }) => text));
}

/** What the layout and the master print on the slide, such as small print. Their placeholders only prompt the author. */
function templateText(slide: Part, reader: Reader): string[] {
  const hiding = [slide, ...reader.templates].findIndex(({ root }) => isFalse(root.attributes.showMasterSp));
  return reader.templates.slice(0, hiding < 0 ? undefined : hiding).map((part) => {
    const fixed = shapesIn(shapeTree(part)).filter((shape) => !placeholderOf(shape) && findAll(shape, "t").length);
    return shapesText(fixed, { ...reader, part });
  });
}

function slideText(part: Part, leftOut: Set<string>): string {
  const layout = part.byType("slideLayout");
  const templates = [layout, layout?.byType("slideMaster")].filter((found) => found !== undefined);
  const reader = { part, templates, leftOut };
  const notes = shapesIn(shapeTree(part.byType("notesSlide"))).filter(
    (shape) => (placeholderOf(shape)?.type ?? "body") === "body",
  );
  if (notes.some((shape) => bodyText(shape))) leftOut.add("speaker notes");
  if (part.byType("comments")) leftOut.add("comments");
  if (findAll(child(part.root, "cSld", "bg"), "blip").length) leftOut.add("pictures");
  const shapes = shapesIn(shapeTree(part));
  const titles = shapes.filter((shape) => /^(title|ctrTitle)$/.test(placeholderOf(shape)?.type ?? ""));
  const others = shapes.filter((shape) => !titles.includes(shape));
  return paragraphs([shapesText(titles, reader), shapesText(others, reader), ...templateText(part, reader)]);
}

/** Reads a presentation as its audience sees it. */
export function readSlides(presentation: Part): Reading {
  const leftOut = new Set<string>();
  const listed = findAll(child(presentation.root, "sldIdLst"), "sldId");
  const texts = listed.map(({ attributes }, i) => {
    const slide = presentation.byId(attributes["r:id"]);
    if (!isFalse(slide.root.attributes.show)) return `[Slide ${i + 1}]\n${slideText(slide, leftOut)}`;
    leftOut.add("hidden slides");
    return "";
  });
  return { text: paragraphs(texts), leftOut };
}
