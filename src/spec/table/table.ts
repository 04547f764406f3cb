import { refuseProblems, SHOWN_PROBLEMS } from "../../error.ts";
import { count, quoted, some } from "../../text/words.ts";
import { invalidInput, type Source } from "../source.ts";
import { findColumns } from "./columns.ts";
import { readCsv } from "./csv.ts";
import { type Grid, leftOut, type Row } from "./grid.ts";
import { readRecords } from "./records.ts";
import { subheaders } from "./subheaders.ts";
import { summaryRows } from "./summaries.ts";
import { readWorkbook, type Workbook } from "./workbook.ts";

export type TableSource = Source | Workbook;

export interface Table extends Omit<Grid, "header"> {
  header: string[];
  /** The wanted columns, as they were asked for, and where each is. */
  names: string[];
  positions: number[];
}

/** Piped input has no extension, and is JSON if it starts like JSON. */
const isJson = ({ name, text }: Source): boolean =>
  /\.(json|jsonl|ndjson)$/i.test(name) || /^\s*(\[\s*)?\{\s*"/.test(text);

/** Takes out the rows that are not data, and names them in the notes. */
function withoutLayout(name: string, grid: Grid): Grid {
  const notes = [...grid.notes];
  let { rows } = grid;
  const leaveOut = (why: string, found: Row[]): void => {
    if (found.length === 0) return;
    const numbers = new Set(found.map(({ number }) => number));
    rows = rows.filter(({ number }) => !numbers.has(number));
    const ascending = [...numbers].sort((a, b) => a - b);
    notes.push(...leftOut(name, ascending, why));
  };
  const isFence = ({ cells }: Row): boolean => cells.every((cell) => cell === "" || cell === "```");
  const isHeader = ({ cells }: Row): boolean => cells.every((cell, i) => cell === grid.header.cells[i]);
  leaveOut("a code fence", rows.filter(isFence));
  leaveOut("the header again", rows.filter(isHeader));
  const { count, names } = subheaders(grid.header.cells, rows);
  leaveOut("part of the header", rows.slice(0, count));
  const amounts = rows.map((row) => (row.unformatted ? { ...row, cells: row.unformatted } : row));
  leaveOut("a total or another summary", summaryRows(amounts));
  return { ...grid, header: { ...grid.header, cells: names }, rows, notes, hasLayout: true };
}

function gridOf(source: TableSource, wanted: readonly string[]): Grid {
  if ("sheets" in source) return withoutLayout(source.name, readWorkbook(source, wanted));
  if (!/\S/.test(source.text))
    throw invalidInput(`${source.name} is empty. It needs a header with ${some(wanted)}, then rows.`);
  return isJson(source) ? readRecords(source) : withoutLayout(source.name, readCsv(source, wanted));
}

/** With a cell too many or too few, the others may be under the wrong header, and nothing shows which. */
function refuseRagged(name: string, { header, rows, positions }: Table, delimiter: string): void {
  const width = header.findLastIndex(Boolean) + 1;
  const isLong = ({ cells }: Row): boolean => cells.findLastIndex(Boolean) >= width;
  // A line without a delimiter, such as a footnote, gives nothing to the columns after the first.
  const isShort = ({ cells }: Row): boolean => cells.length < width && (cells.length > 1 || positions.includes(0));
  const problemOf = (row: Row): string => {
    if (isLong(row))
      return `has more cells than the header's ${width}. Put quotes around a cell that holds ${quoted(delimiter)}, or name the extra column.`;
    const advice = `Keep the ${quoted(delimiter)} of each empty cell, or delete the row.`;
    return `has ${count(row.cells.length, "cell")}, but the header has ${width}. ${advice}`;
  };
  const ragged = rows.filter((row) => isLong(row) || isShort(row)).slice(0, SHOWN_PROBLEMS + 1);
  refuseProblems(ragged.map((row) => `${name}: row ${row.number} ${problemOf(row)}`));
}

/** Reads CSV, TSV, JSON, JSON Lines or a workbook, as people and survey tools save them. Its `notes` must reach the user. */
export function parseTable(source: TableSource, wanted: readonly string[]): Table {
  const grid = gridOf(source, wanted);
  const header = grid.header.cells;
  const table = { ...grid, header, ...findColumns(source.name, header, wanted) };
  if (grid.delimiter) refuseRagged(source.name, table, grid.delimiter);
  return table;
}

/** The header that names the most of these columns. None need be there. */
export const headerIn = (source: TableSource, wanted: readonly string[]): string[] =>
  gridOf(source, wanted).header.cells;

function wholeGridOf(source: TableSource, wanted: readonly string[]): Grid {
  if ("sheets" in source) return readWorkbook(source, wanted, { isWhole: true });
  const isTexts = /^\s*\[\s*["\]]/.test(source.text);
  if (isJson(source) || isTexts) return readRecords(source, { isWhole: true });
  return readCsv(source, wanted, { isWhole: true });
}

/** A title would be taken for the header, and the real header for a row of data. */
function refuseTitle(name: string, { header, rows }: Grid): void {
  const [title, ...others] = header.cells.filter(Boolean);
  const wide = rows.find(({ cells }) => cells.filter(Boolean).length > 1);
  if (others.length > 0 || !wide) return;
  const problem = `row ${header.number} holds only ${quoted(title)}, but row ${wide.number} has several cells`;
  const advice = "Delete any title above it, and name every column. In a single column, put quotes around each cell.";
  throw invalidInput(`${name}: ${problem}. The header must be the first row. ${advice}`);
}

/** Reads a table whose first row is its header, and whose every other row is data, whatever it looks like. */
export function parseWholeTable(source: TableSource, wanted: readonly string[]): Table {
  const isBlank = "text" in source && !/\S/.test(source.text);
  const grid = isBlank ? undefined : wholeGridOf(source, wanted);
  if (!grid?.rows.length)
    throw invalidInput(`${source.name} has no rows. Give a header and then rows, or a JSON list.`);
  refuseTitle(source.name, grid);
  const header = grid.header.cells;
  const table = { ...grid, header, ...findColumns(source.name, header, wanted) };
  if (grid.delimiter) refuseRagged(source.name, { ...table, positions: [...header.keys()] }, grid.delimiter);
  return table;
}
