import { ranges } from "../../text/ranges.ts";
import { count } from "../../text/words.ts";
import { invalidInput } from "../source.ts";

export const MAX_ROWS = 1_000_000;
export const MAX_CELLS = 20_000_000;

export interface Row {
  /** As a spreadsheet numbers it. In JSON, the record's position; in JSON Lines, its line. */
  number: number;
  cells: string[];
  /** In a workbook's row that has number formats: the cells without them, so 0.15 for 15% and 4.5 for $4.50. */
  unformatted?: string[];
}

/** A cell to calculate with. A percentage keeps its sign, since it may stand for 15 or for 0.15. */
export function amountIn({ cells, unformatted = cells }: Row, position: number): string {
  const shown = cells[position] ?? "";
  return shown.endsWith("%") ? shown : (unformatted[position] ?? "");
}

/** A header and the rows below it, whatever the file's format. */
export interface Grid {
  header: Row;
  /** The rows that are not blank. */
  rows: Row[];
  /** What separates the cells, in CSV and TSV. */
  delimiter?: string;
  /** A sheet, unlike JSON, can hold rows that are no data: titles, totals and footnotes. */
  hasLayout?: boolean;
  /** A sentence for each part of the file that was left out. */
  notes: string[];
}

export const tidy = (cell: string): string => cell.trim().replaceAll("\r\n", "\n").normalize("NFC");

export const isFilled = ({ cells }: Row): boolean => cells.some(Boolean);

export function refuseOversize(name: string, rows: number, columns: number): void {
  if (rows > MAX_ROWS) throw invalidInput(`${name} has more than ${MAX_ROWS} rows. Use a sample of them.`);
  if (rows * columns <= MAX_CELLS) return;
  const size = `${count(rows, "row")} and ${count(columns, "column")}; the limit is ${MAX_CELLS} cells`;
  throw invalidInput(`${name} spans ${size}. Delete the rows or columns that you do not need.`);
}

/** Says which rows were left out, and why. `numbers` must ascend. */
export function leftOut(name: string, numbers: readonly number[], why: string): string[] {
  if (numbers.length === 0) return [];
  if (numbers.length === 1) return [`${name}: left out row ${numbers[0]} (${why}).`];
  return [`${name}: left out ${numbers.length} rows (${why}): ${ranges(numbers)}.`];
}

/** Names the rows above the header, and the blank ones between it and the row numbered `last`. */
export function titlesAndBlanks(name: string, header: Row, rows: readonly Row[], last: number): string[] {
  const above = Array.from({ length: header.number - 1 }, (_, i) => i + 1);
  const blank: number[] = [];
  let next = 0;
  for (let number = header.number + 1; number <= last; number++) {
    if (rows[next]?.number === number) next += 1;
    else blank.push(number);
  }
  return [...leftOut(name, above, "above the header"), ...leftOut(name, blank, "blank")];
}
