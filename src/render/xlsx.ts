import writeXlsxFile, { type Cell } from "write-excel-file/node";
import { MootError } from "../error.ts";
import { cellOf } from "./csv.ts";

/** Excel's own limits. */
const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
export const MAX_CELL_CHARACTERS = 32_767;
/** A workbook is made in memory. */
export const MAX_CELLS = 2_000_000;

const refusal = (problem: string): MootError =>
  new MootError("refused", `This run does not fit in an .xlsx sheet: ${problem}. Export it as CSV or JSONL.`);

/** Text is stored as text, so neither =1+1 nor 007 is taken for anything else. */
function sheetCell(value: unknown, name: string, row: number): Cell {
  if (typeof value === "boolean") return value;
  const cell = cellOf(value ?? undefined);
  if (typeof cell !== "string") return cell;
  if (cell.length > MAX_CELL_CHARACTERS)
    throw refusal(`"${name}" in row ${row} has ${cell.length} characters, and a cell holds ${MAX_CELL_CHARACTERS}`);
  // A spreadsheet reads _x0041_ as a character's code, unless the first underscore is written as one.
  return cell.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
}

function sheetOf(names: string[], rows: Iterable<unknown[]>): Cell[][] {
  if (names.length > MAX_COLUMNS) throw refusal(`it has ${names.length} columns, and the limit is ${MAX_COLUMNS}`);
  const mostRows = Math.min(MAX_ROWS - 1, Math.floor(MAX_CELLS / names.length));
  const sheet: Cell[][] = [names.map((name) => ({ value: sheetCell(name, name, 1) as string, fontWeight: "bold" }))];
  for (const row of rows) {
    if (sheet.length > mostRows) throw refusal(`with ${names.length} columns, the limit is ${mostRows} rows`);
    sheet.push(names.map((name, i) => sheetCell(row[i], name, sheet.length + 1)));
  }
  return sheet;
}

/** The answers, and any questions on a second sheet: each is a column's name, its wording and its option. */
export async function renderXlsx(
  names: string[],
  rows: Iterable<unknown[]>,
  questions: string[][] = [],
): Promise<Buffer> {
  const answers = { data: sheetOf(names, rows), sheet: "Answers", stickyRowsCount: 1 };
  const columns = [24, 80, 30].map((width) => ({ width }));
  const wording = { data: sheetOf(["column", "question", "option"], questions), sheet: "Questions", columns };
  return writeXlsxFile(questions.length ? [answers, wording] : [answers]).toBuffer();
}
