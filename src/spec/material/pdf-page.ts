import type { getDocumentProxy } from "unpdf";
import { groupBy } from "../../analysis/describe.ts";
import { type Piece, piecesText } from "./pdf-layout.ts";
import { paragraphs, picture, singleLine, table } from "./reading.ts";

export type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

/** A piece, and the name by which the page's tags refer to it. */
type MarkedPiece = Piece & { mark?: string };

/** The structure that a PDF may carry for screen readers. */
interface Tag {
  role?: string;
  id?: string;
  alt?: string;
  children?: Tag[];
}

/** Ligatures, Arabic letter forms, and radicals that fonts give for Chinese characters: ﬁ is fi, and ⽇ is 日. */
const PRINTED_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/g;
/** Word and LibreOffice take their bullets from symbol fonts. */
const BULLETS = /^[\uf0b7\uf0a7\uf0d8\uf076\uf06c]/;

const plainLetters = (text: string): string =>
  text.replace(PRINTED_FORMS, (form) => form.normalize("NFKC")).replace(BULLETS, "•");

async function printedPieces(page: PdfPage): Promise<MarkedPiece[]> {
  const view = page.getViewport({ scale: 1 });
  const marks: (string | undefined)[] = [];
  const pieces: MarkedPiece[] = [];
  for (const item of (await page.getTextContent({ includeMarkedContent: true })).items) {
    if ("type" in item) {
      if (item.type === "endMarkedContent") marks.pop();
      else marks.push(item.id ?? marks.at(-1));
    } else if (item.str.trim()) {
      const [x, y] = view.convertToViewportPoint(item.transform[4], item.transform[5]);
      const text = plainLetters(item.str);
      pieces.push({ text, x, y, width: item.width, size: item.height || 1, mark: marks.at(-1) });
    }
  }
  return pieces;
}

/** What was typed into a form, or onto the page. */
async function typedPieces(page: PdfPage, leftOut: Set<string>): Promise<Piece[]> {
  const view = page.getViewport({ scale: 1 });
  return (await page.getAnnotations()).flatMap((note) => {
    let text = [note.fieldValue ?? ""].flat().join(", ");
    if (note.checkBox || note.radioButton) text = text === (note.exportValue ?? note.buttonValue) ? "☒" : "☐";
    if (note.subtype === "FreeText") text = note.contentsObj.str;
    else if (note.subtype !== "Link" && note.contentsObj?.str) leftOut.add("comments");
    if (!text.trim() || note.hidden || note.password) return [];
    const [left, bottom, right, top] = note.rect;
    const [x, y] = view.convertToViewportPoint(left, (bottom + top) / 2);
    return [{ text: singleLine(text), x, y: y + 3, width: right - left, size: 10 }];
  });
}

/** Follows the tags, which know the reading order and the cells of tables. Pieces without one come before or after. */
function taggedText(root: Tag, pieces: MarkedPiece[], leftOut: Set<string>): string {
  const unread = groupBy(pieces, ({ mark }) => mark ?? "");
  const partsOf = (tag: Tag): (Piece | string)[] => {
    if (tag.id) return unread.get(tag.id)?.splice(0) ?? [];
    if (tag.role === "Table") return [table(rowsOf(tag).map(cellsOf))];
    const parts = (tag.children ?? []).flatMap(partsOf);
    return tag.role === "Figure" && parts.length === 0 ? [picture(tag.alt, leftOut)] : parts;
  };
  const rowsOf = (tag: Tag): Tag[] =>
    (tag.children ?? []).flatMap((inner) => (/^T(Head|Body|Foot)$/.test(inner.role ?? "") ? rowsOf(inner) : [inner]));
  const cellsOf = (row: Tag) => (row.children ?? [row]).map((cell) => ({ text: partsText(partsOf(cell)) }));

  const body = partsText(partsOf(root));
  const rest = new Set([...unread.values()].flat());
  const top = pieces.reduce((least, piece) => (rest.has(piece) ? least : Math.min(least, piece.y)), Infinity);
  const above = pieces.filter((piece) => rest.has(piece) && piece.y < top);
  const below = pieces.filter((piece) => rest.has(piece) && piece.y >= top);
  return paragraphs([piecesText(above), body, piecesText(below)]);
}

function partsText(parts: (Piece | string)[]): string {
  const texts: string[] = [];
  const pieces: Piece[] = [];
  for (const part of parts) {
    if (typeof part === "string") texts.push(piecesText(pieces.splice(0)), part);
    else pieces.push(part);
  }
  return paragraphs([...texts, piecesText(pieces)]);
}

export async function readPage(page: PdfPage, leftOut: Set<string>): Promise<{ text: string; pieces: Piece[] }> {
  const pieces = await printedPieces(page);
  for (const typed of await typedPieces(page, leftOut)) {
    const label = pieces.findLastIndex(({ y, size }) => Math.abs(y - typed.y) < size / 2);
    pieces.splice(label < 0 ? pieces.length : label + 1, 0, { ...typed, mark: pieces[label]?.mark });
  }
  return { text: taggedText((await page.getStructTree()) ?? {}, pieces, leftOut), pieces };
}
