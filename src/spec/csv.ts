import { type Options, parse } from "csv-parse/sync";
import { MootError, messageOf, refuseProblems, SHOWN_PROBLEMS, withoutStacks } from "../error.ts";
import { quoted, some, suggestion } from "../text/words.ts";
import type { Source } from "./source.ts";

/** A lone column is read with the first, so that its decimal commas stay whole. */
const DELIMITERS = [";", ",", "\t", "|"];
const MAX_ROWS = 1_000_000;
const HEADER_SEARCH_ROWS = 30;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: string[];
}

export interface Sheet {
  delimiter: string;
  header: string[];
  /** Where each wanted column is. */
  positions: number[];
  rows: Row[];
}

/** Headers that differ only in case, spacing or punctuation name the same column. */
export const columnKey = (name: string): string =>
  name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, "");

/** A header as a card field: `Page Title` gives page_title, and camelCase stays as it is. */
export const fieldOf = (header: string): string =>
  (/^\p{Ll}\S*$/u.test(header) ? header : header.toLowerCase())
    .replace(/[^\p{L}\p{M}\p{N}_-]+/gu, " ")
    .trim()
    .replaceAll(" ", "_");

const tidy = (cell: string): string => cell.trim().replaceAll("\r\n", "\n").normalize("NFC");

function records({ name, text }: Source, options: Options, above = 0): string[][] {
  try {
    const all = withoutStacks(() => parse(text, { ...LENIENT, ltrim: true, ...options }));
    for (const record of all) for (const [i, cell] of record.entries()) record[i] = tidy(cell);
    return all;
  } catch (error) {
    const row = Number((error as { records?: number }).records ?? 0) + above + 1;
    const advice = 'Close each quote, and write a quote inside a cell as "".';
    throw new MootError("invalid-input", `${name}: row ${row} is not valid CSV: ${messageOf(error)}. ${advice}`);
  }
}

/** The header is the row, under any delimiter, that names the most wanted columns. Title lines above it name none. */
function findHeader(source: Source, wanted: readonly string[]): { delimiter: string; at: number; line: number } {
  const keys = wanted.map(columnKey);
  const opening = { ...source, text: source.text.slice(0, 200_000) };
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const starts = [1];
    const on_record: Options["on_record"] = (record, { lines }) => {
      starts.push(lines + 1);
      return record;
    };
    const options = { delimiter, to: HEADER_SEARCH_ROWS, skip_records_with_error: true, on_record };
    return records(opening, options).map((cells, at) => {
      const present = new Set(cells.map(columnKey));
      const found = keys.filter((key) => present.has(key)).length;
      return { delimiter, at, line: starts[at] as number, found, wide: Math.min(present.size, 3) };
    });
  });
  candidates.sort((a, b) => b.found - a.found || b.wide - a.wide || a.at - b.at);
  return candidates[0] ?? { delimiter: ",", at: 0, line: 1 };
}

function columnProblems(header: string[], column: string): string[] {
  const matches = header.filter((name) => columnKey(name) === columnKey(column)).length;
  if (matches > 1) return [`has ${matches} columns named ${quoted(column)}. Rename all but one.`];
  const names = header.filter(Boolean);
  const hint = suggestion(column, names) || ` Its header has: ${some(names.map(quoted), 20) || "nothing"}.`;
  return matches ? [] : [`has no column ${quoted(column)}.${hint}`];
}

/** Leaves out blank rows, repeated headers, a code fence, a first row of units such as `(kg)`, and a closing total. */
function dataRows(below: Row[], header: string[]): Row[] {
  const isData = ({ cells }: Row): boolean =>
    cells.some((cell) => cell !== "" && cell !== "```") && !cells.every((cell, i) => cell === header[i]);
  const rows = below.filter(isData);
  const filled = (row?: Row): string[] => row?.cells.filter(Boolean) ?? [];
  if (rows[0]?.cells.length !== 1 && filled(rows[0]).every((cell) => /^(\(.*\)|\[.*\]|-+)$/.test(cell))) rows.shift();
  const [label = "", ...sums] = filled(rows.at(-1));
  if (/^((grand )?totals?|sum):?$/i.test(label) && sums.length > 0 && sums.every((cell) => /^\P{L}+$/u.test(cell)))
    rows.pop();
  return rows;
}

/** Reads a table as people save one: any usual delimiter, title lines, blank rows, headers in any case. */
export function parseCsv({ name, text }: Source, wanted: readonly string[]): Sheet {
  // Excel obeys a first line such as `sep=;` and does not show it.
  const source = { name, text: text.replace(/^\uFEFF?(?:"?sep=."?\r?\n)?/i, "") };
  if (!/\S/.test(source.text)) refuseProblems([`${name} is empty. It needs a header with ${some(wanted)}, then rows.`]);
  const { delimiter, at, line } = findHeader(source, wanted);
  // The parser is several times slower on rows of another width than its first, so it starts at the header.
  const all = records(source, { delimiter, from_line: line, to: MAX_ROWS + 2 }, at);
  const header = all.shift() ?? [];
  if (all.length > MAX_ROWS) refuseProblems([`${name} has more than ${MAX_ROWS} rows. Use a sample of them.`]);
  const below = all.map((cells, i) => ({ number: at + i + 2, cells }));
  const rows = dataRows(below, header);
  const missing = wanted.flatMap((column) => columnProblems(header, column));
  refuseProblems(missing.map((problem) => `${name} ${problem}`));
  const width = header.findLastIndex(Boolean) + 1;
  const advice = `Put quotes around a cell that holds ${quoted(delimiter)}, or name the extra column.`;
  refuseProblems(
    rows
      .filter(({ cells }) => cells.findLastIndex(Boolean) >= width)
      .slice(0, SHOWN_PROBLEMS + 1)
      .map(({ number }) => `${name}: row ${number} has more cells than the header's ${width}. ${advice}`),
  );
  return {
    delimiter,
    header,
    rows,
    positions: wanted.map((column) => header.map(columnKey).indexOf(columnKey(column))),
  };
}

export function readBoolean(cell: string): boolean | undefined {
  if (/^(yes|y|true|1([.,]0+)?)$/i.test(cell)) return true;
  return /^(no|n|false|0([.,]0+)?)$/i.test(cell) ? false : undefined;
}

/** `1,234` is a fraction in one country and a thousand in another. */
export const mayBeThousands = (cell: string): boolean => /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell);

/** A column's cells as card values. Whatever a number would not give back as written (007, 1.10, 1,234) stays text. */
export function typedColumn(cells: readonly string[]): (string | number | boolean)[] {
  const filled = cells.filter(Boolean);
  if (filled.every((cell) => /^(yes|no|true|false)$/i.test(cell))) return cells.map((cell) => readBoolean(cell) ?? "");
  const withComma = filled.filter((cell) => cell.includes(","));
  const isNumeric = filled.every((cell) => /^-?\d+([.,]\d+)?$/.test(cell));
  // Beside a decimal comma, the point of 1.234 parts thousands.
  const mixed = withComma.length > 0 && filled.some((cell) => cell.includes("."));
  if (!isNumeric || mixed || (withComma.length > 0 && withComma.every(mayBeThousands))) return [...cells];
  const dotted = cells.map((cell) => cell.replace(",", "."));
  const survives = dotted.every((cell) => !cell || String(Number(cell)) === cell);
  return survives ? dotted.map((cell) => cell && Number(cell)) : dotted;
}
