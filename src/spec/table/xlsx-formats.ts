import { format, getFormatFromId, isDateFormat, isValidFormat } from "numfmt";
import type { Archive } from "../office/archive.ts";
import { mainPart } from "../office/parts.ts";
import { child, findAll, type Xml } from "../office/xml.ts";
import { tidy } from "./grid.ts";
import type { Workbook } from "./workbook.ts";

/** The opening tag of a row or a cell, with its attributes. */
const TAG = /<(?:\w+:)?(row|c)(\s[^<>]*)?>/g;

export const columnNumber = (letters: string): number =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/** Rounding and thousands separators leave a number a number. Zeros in front, a % sign, a currency or a unit add to it. */
function addsMeaning(pattern: string | undefined): pattern is string {
  if (!pattern || !isValidFormat(pattern) || isDateFormat(pattern)) return false;
  return !/^\+?1(\.0*)?(E\+0+)?$/i.test(format(pattern, 1).trim());
}

/** The number format of each cell style, where it adds meaning. */
function patternsOf(styles: Xml | undefined): (string | undefined)[] {
  const custom = findAll(child(styles, "numFmts"), "numFmt").map(({ attributes }) => attributes);
  const codes = new Map(custom.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  return findAll(child(styles, "cellXfs"), "xf").map(({ attributes: { numFmtId } }) => {
    const pattern = codes.get(numFmtId) ?? getFormatFromId(Number(numFmtId ?? 0));
    return addsMeaning(pattern) ? pattern : undefined;
  });
}

/** The cells that hold a number and have a style. One without an address follows the one before it. */
function* styledNumbers(sheet: string): Generator<{ row: number; column: number; style: number }> {
  let row = 0;
  let column = 0;
  for (const [, tag, attributes = ""] of sheet.matchAll(TAG)) {
    const [, letters, digits] = /\sr=["']([A-Z]*)(\d+)/.exec(attributes) ?? [];
    if (tag === "row") {
      row = digits ? Number(digits) : row + 1;
      column = 0;
      continue;
    }
    column = letters ? columnNumber(letters) : column + 1;
    const style = /\ss=["'](\d+)/.exec(attributes)?.[1];
    if (style && !/\st=["'](?!n["'])/.test(attributes)) yield { row, column, style: Number(style) };
  }
}

/** Rewrites numbers as their cells show them: 02134, 15%, $4.50. The library that reads the values tells no formats. */
export function applyFormats(archive: Archive, sheets: Workbook["sheets"]): void {
  const workbook = mainPart(archive);
  const patterns = patternsOf(workbook.byType("styles")?.root);
  if (!patterns.some(Boolean)) return;
  for (const { attributes } of findAll(workbook.root, "sheet")) {
    const rows = sheets.find(({ title }) => title === attributes.name)?.rows ?? [];
    const byNumber = new Map(rows.map((row) => [row.number, row]));
    const xml = archive.get(workbook.pathOf(attributes["r:id"]) ?? "")?.toString("latin1") ?? "";
    for (const { row: number, column, style } of styledNumbers(xml)) {
      const row = byNumber.get(number);
      const pattern = patterns[style];
      const value = Number(row?.cells[column - 1] || Number.NaN);
      if (!row || !pattern || Number.isNaN(value)) continue;
      row.unformatted ??= [...row.cells];
      row.cells[column - 1] = tidy(format(pattern, value));
    }
  }
}
