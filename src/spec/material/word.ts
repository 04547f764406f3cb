import type { Part } from "../office/parts.ts";
import { child, findAll, isTrue, setting, type Xml } from "../office/xml.ts";
import { graphicText } from "./graphics.ts";
import { listMarkers } from "./numbering.ts";
import { paragraphs, type Reading, raised, singleLine, struckOut, type TableCell, table } from "./reading.ts";

interface Reader {
  part: Part;
  styles: Map<string | undefined, Xml>;
  nextMarker: ReturnType<typeof listMarkers>;
  /** The footnotes and endnotes that the text has referred to so far. */
  notes: { type: string; id?: string }[];
  leftOut: Set<string>;
}

const CHARACTERS: Record<string, string> = { tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };
/** The ticks, crosses, boxes and arrows of the font Wingdings. */
const WINGDINGS: Record<string, string> = { FC: "✓", FB: "✗", FE: "☑", FD: "☒", A8: "☐", "6F": "☐", E0: "→" };
const MAX_STYLE_DEPTH = 20;

/** The properties of a paragraph or a run, then those of its style and of the styles that this is based on. */
function layersOf(element: Xml, type: "p" | "r", { styles }: Reader): (Xml | undefined)[] {
  const layers = [child(element, `${type}Pr`)];
  let id = setting(layers[0], `${type}Style`);
  while (id && layers.length < MAX_STYLE_DEPTH) {
    layers.push(child(styles.get(id), `${type}Pr`));
    id = setting(styles.get(id), "basedOn");
  }
  return layers;
}

const inherited = (layers: (Xml | undefined)[], ...path: string[]): Xml | undefined =>
  layers.map((layer) => child(layer, ...path)).find(Boolean);

const isOn = (flag: Xml | undefined): boolean => flag !== undefined && isTrue(flag.attributes.val ?? "1");

function leaveOut(what: string, { leftOut }: Reader): string {
  leftOut.add(what);
  return "";
}

const contentOf = (element: Xml | undefined, reader: Reader): string =>
  element?.children.map((inner) => textOf(inner, reader)).join("") ?? "";

function runText(run: Xml, reader: Reader): string {
  const layers = layersOf(run, "r", reader);
  if (isOn(inherited(layers, "vanish"))) return leaveOut("hidden text", reader);
  const text = contentOf(run, reader);
  if (isOn(inherited(layers, "strike")) || isOn(inherited(layers, "dstrike"))) return struckOut(text);
  return setting(inherited(layers, "vertAlign")) === "superscript" ? raised(text) : text;
}

function paragraphText(paragraph: Xml, reader: Reader): string {
  const layers = layersOf(paragraph, "p", reader);
  const isDeleted = child(layers[0], "rPr", "del") ?? child(layers[0], "rPr", "moveFrom");
  if (isDeleted) return contentOf(paragraph, reader);
  const list = setting(inherited(layers, "numPr", "numId"));
  const marker = list ? reader.nextMarker(list, Number(setting(inherited(layers, "numPr", "ilvl")) ?? 0)) : "";
  const text = contentOf(paragraph, reader).trim();
  if (!text) return "";
  const level = Number(setting(inherited(layers, "outlineLvl")));
  if (level >= 0 && level < 6) return `\n${"#".repeat(level + 1)} ${marker.trimStart()}${text}\n\n`;
  return marker ? `${marker}${text}\n` : `\n${text}\n\n`;
}

function tableText(element: Xml, reader: Reader): string {
  const rows = findAll(element, "tr").filter((row) => !child(row, "trPr", "del"));
  const above = new Map<number, string>();
  const cellsOf = (row: Xml): TableCell[] => {
    let left = Number(setting(row, "trPr", "gridBefore") ?? 0);
    const cells: TableCell[] = left ? [{ text: "", columns: left }] : [];
    for (const cell of findAll(row, "tc")) {
      const merge = child(cell, "tcPr", "vMerge");
      if (!merge || setting(merge) === "restart") above.set(left, contentOf(cell, reader));
      const columns = Number(setting(cell, "tcPr", "gridSpan") ?? 1);
      cells.push({ text: above.get(left) ?? "", columns });
      left += columns;
    }
    return cells;
  };
  return `\n${table(rows.map(cellsOf))}\n\n`;
}

function drawingText(drawing: Xml, reader: Reader): string {
  const boxes = findAll(drawing, "txbxContent").map((box) => contentOf(box, reader));
  const watermarks = findAll(drawing, "textpath").map(({ attributes }) => attributes.string ?? "");
  const words = paragraphs([...boxes, ...watermarks]);
  const hasGraphic = ["blip", "imagedata", "chart", "relIds"].some((name) => findAll(drawing, name).length);
  const text = paragraphs([hasGraphic ? graphicText(drawing, reader.part, reader.leftOut) : "", words]);
  return text.includes("\n") ? `\n${text}\n` : text;
}

function symbolText({ attributes: { font, char = "" } }: Xml, reader: Reader): string {
  const known = font === "Wingdings" ? WINGDINGS[char.slice(-2).toUpperCase()] : undefined;
  return known ?? `${leaveOut("symbols", reader)}[Symbol]`;
}

function equationText(equation: Xml, reader: Reader): string {
  leaveOut("the layout of equations", reader);
  const pieces = findAll(equation, "t").map(({ text }) => text);
  return `[Equation: ${pieces.join(" ")}]`;
}

function textOf(element: Xml, reader: Reader): string {
  const { name, attributes } = element;
  if (Object.hasOwn(CHARACTERS, name)) return CHARACTERS[name] as string;
  switch (name) {
    case "t":
      return element.text;
    case "r":
      return runText(element, reader);
    case "p":
      return paragraphText(element, reader);
    case "tbl":
      return tableText(element, reader);
    case "drawing":
    case "pict":
    case "object":
      return drawingText(element, reader);
    case "sym":
      return symbolText(element, reader);
    case "checkBox":
      return isOn(child(element, "checked") ?? child(element, "default")) ? "☒" : "☐";
    case "footnoteReference":
    case "endnoteReference":
      return `[^${reader.notes.push({ type: name.replace("Reference", ""), id: attributes.id })}]`;
    case "AlternateContent":
      return contentOf(element.children[0], reader);
    case "rt":
      return `(${contentOf(element, reader)})`;
    case "oMath":
      return equationText(element, reader);
    case "del":
    case "moveFrom":
      return leaveOut("tracked deletions", reader);
    case "commentReference":
      return leaveOut("comments", reader);
    case "altChunk":
      return leaveOut("an embedded document", reader);
    default:
      return name.endsWith("Pr") ? "" : contentOf(element, reader);
  }
}

/** Each different page header or footer, once. */
function margins(type: "header" | "footer", reader: Reader): string[] {
  const references = findAll(reader.part.root, `${type}Reference`);
  const parts = references.map(({ attributes }) => reader.part.byId(attributes["r:id"]));
  const texts = parts.map((part) => singleLine(contentOf(part.root, { ...reader, part })));
  return [...new Set(texts)].filter(Boolean).map((text) => `[Page ${type}: ${text}]`);
}

function noteTexts(reader: Reader): string[] {
  const notes = new Map<string, { note: Xml; part: Part }>();
  for (const type of new Set(reader.notes.map(({ type }) => type))) {
    const part = reader.part.byType(`${type}s`) ?? reader.part;
    for (const note of part.root.children) notes.set(`${type} ${note.attributes.id}`, { note, part });
  }
  return reader.notes.map(({ type, id }, i) => {
    const { note, part = reader.part } = notes.get(`${type} ${id}`) ?? {};
    return `[^${i + 1}]: ${contentOf(note, { ...reader, part }).trim()}`;
  });
}

/** Reads a Word document with its tracked changes accepted. */
export function readWord(part: Part): Reading {
  const styles = findAll(part.byType("styles")?.root, "style");
  const reader: Reader = {
    part,
    styles: new Map(styles.map((style) => [style.attributes.styleId, style])),
    nextMarker: listMarkers(part.byType("numbering")?.root),
    notes: [],
    leftOut: new Set(),
  };
  const body = contentOf(child(part.root, "body"), reader);
  const text = paragraphs([...margins("header", reader), body, ...noteTexts(reader), ...margins("footer", reader)]);
  return { text, leftOut: reader.leftOut };
}
