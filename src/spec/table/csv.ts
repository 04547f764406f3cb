import { type Options, parse } from "csv-parse/sync";
import { messageOf, refuseProblems, withoutStacks } from "../../error.ts";
import { quoted } from "../../text/words.ts";
import { invalidInput, type Source } from "../source.ts";
import { firstHeader, HEADER_SEARCH_ROWS, likeliestHeader } from "./columns.ts";
import { type Grid, isFilled, MAX_ROWS, type Row, refuseOversize, tidy, titlesAndBlanks } from "./grid.ts";

/** A file of one column is read with the first of these, so that its decimal commas are not split. */
const DELIMITERS = [";", ",", "\t", "|"];
const LINE_ENDS = ["\r\n", "\n", "\r"];
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: LINE_ENDS };
const QUOTE_ADVICE = 'Put quotes around the whole cell, and write a quote inside it as "".';

interface Header extends Row {
  delimiter: string;
  /** The line that it starts on. */
  line: number;
}

/** Whether lines that are split alike begin further down. In prose a space follows a comma, and 1,5 is a number. */
function holdsTable(text: string, rows: readonly Header[]): boolean {
  const start = rows.findIndex(({ cells }) => cells.length > 1);
  const [first, ...below] = rows.slice(start, start + 3);
  if (start < 0 || !first || below.length === 0) return false;
  const isProse = text.includes(`${first.cells[0]}${first.delimiter} `);
  const isNames = first.cells.every((cell) => /\p{L}/u.test(cell));
  return isNames && !isProse && below.every(({ cells }) => cells.length === first.cells.length);
}

function findHeader(text: string, wanted: readonly string[], isWhole: boolean): Header {
  const candidates: Header[] = [];
  for (const delimiter of DELIMITERS) {
    let line = 1;
    const on_record: Options["on_record"] = (cells, { lines, records }) => {
      candidates.push({ delimiter, line, number: records, cells });
      line = lines + 1;
      return cells;
    };
    const options = { delimiter, to: HEADER_SEARCH_ROWS, skip_records_with_error: true, on_record };
    parse(text.slice(0, 200_000), { ...LENIENT, ...options });
  }
  const header = isWhole ? firstHeader(candidates) : likeliestHeader(candidates, wanted);
  if (isWhole && header?.cells.length === 1) {
    const splitBy = (delimiter: string): Header[] => candidates.filter((row) => row.delimiter === delimiter);
    const underTitle = DELIMITERS.find((delimiter) => holdsTable(text, splitBy(delimiter)));
    // A single column of prose may hold any delimiter, and no text holds NUL.
    return { ...header, delimiter: underTitle ?? "\0" };
  }
  return header ?? { delimiter: ",", line: 1, number: 1, cells: [] };
}

/** The header and the records below it. */
function parseRecords({ name, text }: Source, { delimiter, line, number }: Header): string[][] {
  try {
    // The parser is several times slower on rows of another width than its first, so it starts at the header.
    return withoutStacks(() => parse(text, { ...LENIENT, delimiter, from_line: line, to: MAX_ROWS + 2 }));
  } catch (error) {
    const row = number + Number((error as { records?: number }).records ?? 0);
    throw invalidInput(`${name}: row ${row} is not valid CSV: ${messageOf(error)}. ${QUOTE_ADVICE}`);
  }
}

/** Spreadsheets save every row that was ever formatted, up to a million, as delimiters alone. */
function withoutBlankEnd(text: string): { text: string; blankRows: number } {
  let end = text.length;
  while (end > 0) {
    if (text.endsWith('""', end)) end -= 2;
    else if (",;|\t \r\n".includes(text.charAt(end - 1))) end -= 1;
    else break;
  }
  const [rest = "", ...blank] = text
    .slice(end)
    .replace(/(?<![\r\n])[\r\n]+$/, "")
    .split(/\r\n|\n|\r/);
  return { text: text.slice(0, end) + rest, blankRows: blank.length };
}

/** Refuses a quoted cell whose lines have the delimiters of whole rows: its quote was probably never closed. */
function refuseUnclosedQuotes(name: string, rows: readonly Row[], width: number, delimiter: string, spaced: boolean) {
  // In prose a space follows a comma, and between cells it does not, unless the header shows that it does.
  const separator = new RegExp(`[${delimiter}]${spaced ? "" : "(?! )"}`);
  const holdsRows = (cell: string, column: number): boolean => {
    if (width < 2 || !/[\r\n]/.test(cell)) return false;
    if (delimiter === "\t") return cell.includes("\t");
    const counts = cell.split(/[\r\n]+/).map((line) => line.split(separator).length - 1);
    const first = counts[0] ?? 0;
    const last = counts.at(-1) ?? 0;
    return first >= width - 1 - column && last >= column && counts.slice(1, -1).every((count) => count >= width - 1);
  };
  const problems = rows.flatMap(({ number, cells }) => {
    const cell = cells.find(holdsRows);
    if (!cell) return [];
    const start = quoted(cell.split(/[\r\n]/)[0]);
    return `${name}: row ${number}: the quote before ${start} takes in the rows below it. Delete that quote. If the cell is right as it is, save the table as .xlsx.`;
  });
  refuseProblems(problems);
}

/** Reads text with any usual delimiter, and with titles above its header unless it `isWhole`. */
export function readCsv(source: Source, wanted: readonly string[], { isWhole = false } = {}): Grid {
  const { name } = source;
  // Excel obeys a first line such as `sep=;` and does not show it.
  const { text, blankRows } = withoutBlankEnd(source.text.replace(/^\uFEFF?(?:"?sep=."?\r?\n)?/i, ""));
  const found = withoutStacks(() => findHeader(text, wanted, isWhole));
  const { delimiter } = found;
  const records = parseRecords({ name, text }, found);
  refuseOversize(name, records.length - 1, 1);
  for (const cells of records) for (const [i, cell] of cells.entries()) cells[i] = tidy(cell);
  const rows = records.map((cells, i) => ({ number: found.number + i, cells })).filter(isFilled);
  const header = rows.shift() ?? found;
  const headerLine = text.split(/\r\n|\n|\r/, found.line).at(-1) ?? "";
  const spaced = headerLine.split(`${delimiter} `).length >= header.cells.length;
  refuseUnclosedQuotes(name, rows, header.cells.findLastIndex(Boolean) + 1, delimiter, spaced);
  const last = found.number + records.length - 1 + blankRows;
  return { header, rows, delimiter, notes: titlesAndBlanks(name, header, rows, last) };
}
