import { either, quoted } from "../../text/words.ts";
import { countMissing, HEADER_SEARCH_ROWS, likeliestHeader } from "./columns.ts";
import { type Grid, type Row, titlesAndBlanks } from "./grid.ts";

/** A spreadsheet file, already unpacked. Its sheets hold only the rows that are not blank. */
export interface Workbook {
  name: string;
  sheets: { title: string; rows: Row[] }[];
}

/** Reads the first sheet that has the wanted columns. If it `isWhole`, its first row is its header. */
export function readWorkbook({ name, sheets }: Workbook, wanted: readonly string[], { isWhole = false } = {}): Grid {
  const filled = sheets.flatMap((sheet) => {
    const header = likeliestHeader(sheet.rows.slice(0, isWhole ? 1 : HEADER_SEARCH_ROWS), wanted);
    return header ? [{ ...sheet, header, missing: countMissing(header, wanted) }] : [];
  });
  const longest = Math.max(...filled.map(({ rows }) => rows.length));
  // With no column to look for, a few lines about the file must not be taken for its data.
  const isCover = ({ rows }: { rows: Row[] }): boolean =>
    wanted.length === 0 && rows.length < longest && rows.every(({ cells }) => cells.filter(Boolean).length === 1);
  const [chosen, ...others] = filled.sort((a, b) => a.missing - b.missing || Number(isCover(a)) - Number(isCover(b)));
  if (!chosen) return { header: { number: 1, cells: [] }, rows: [], notes: [] };
  const { header, title } = chosen;
  const rows = chosen.rows.filter(({ number }) => number > header.number);
  const notes = titlesAndBlanks(name, header, rows, rows.at(-1)?.number ?? 0);
  const unread = others.map((sheet) => quoted(sheet.title));
  if (unread.length) notes.unshift(`${name}: read the sheet ${quoted(title)}, and left out ${either(unread, "and")}.`);
  return { header, rows, notes };
}
