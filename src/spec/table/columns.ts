import { refuseProblems } from "../../error.ts";
import { quoted, some, suggestion } from "../../text/words.ts";
import type { Row } from "./grid.ts";

export const HEADER_SEARCH_ROWS = 30;
const MAX_FIELD_LENGTH = 64;
/** A header can hold commas, at which a command line splits it. This many parts are joined again. */
const MAX_PARTS = 30;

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

/** Keeps the start and the end, since the questions of a matrix differ only at the end. */
function shorten(field: string, length: number): string {
  const letters = [...field];
  if (letters.length <= length) return field;
  const start = letters.slice(0, length - 26).join("");
  const end = letters.slice(-24).join("");
  return `${start.replace(/_[^_]*$/, "")}__${end.replace(/^[^_]*_/, "")}`;
}

/** A card field for each header, even for one that is a whole question or starts with its number. */
export function fieldsOf(headers: readonly string[]): string[] {
  const taken = new Set<string>();
  return headers.map((header) => {
    const whole = fieldOf(header)
      .replace(/^[_-]+/, "")
      .replace(/^\p{N}/u, "q$&");
    let field = shorten(whole, MAX_FIELD_LENGTH);
    for (let n = 2; taken.has(field); n++) field = `${shorten(whole, MAX_FIELD_LENGTH - 4)}_${n}`;
    taken.add(field);
    return field;
  });
}

/** The wanted names, with neighbours joined where together they name one of the headers. */
function rejoin(wanted: readonly string[], keys: ReadonlySet<string>): string[] {
  const parts = wanted.map(columnKey);
  const isSingleName = (run: string[]): boolean => keys.has(run.join("")) && !run.every((part) => keys.has(part));
  const names: string[] = [];
  for (let at = 0; at < wanted.length; ) {
    let end = Math.min(wanted.length, at + MAX_PARTS);
    while (end > at + 1 && !isSingleName(parts.slice(at, end))) end -= 1;
    names.push(wanted.slice(at, end).join(", "));
    at = end;
  }
  return names;
}

export function countMissing({ cells }: Row, wanted: readonly string[]): number {
  const keys = new Set(cells.map(columnKey));
  return rejoin(wanted, keys).filter((name) => !keys.has(columnKey(name))).length;
}

/** The header is the row that names the most wanted columns. Of equals, a wide one comes before a title, then the first. */
export function likeliestHeader<T extends Row>(candidates: readonly T[], wanted: readonly string[]): T | undefined {
  const scored = candidates.map((row) => ({
    row,
    missing: countMissing(row, wanted),
    width: Math.min(new Set(row.cells).size, 3),
  }));
  scored.sort((a, b) => a.missing - b.missing || b.width - a.width || a.row.number - b.row.number);
  return scored[0]?.row;
}

/** The first row that is not blank. Of the ways to split it, the one with the most cells. */
export function firstHeader<T extends Row>(candidates: readonly T[]): T | undefined {
  const filled = candidates.filter(({ cells }) => cells.some((cell) => /[^\s,;|]/.test(cell)));
  return filled.sort((a, b) => a.number - b.number || b.cells.length - a.cells.length)[0];
}

/** An exact match comes first, which tells Q1_1 from Q11. */
export function positionsOf(header: readonly string[], name: string): number[] {
  const exact = header.flatMap((cell, i) => (cell === name ? [i] : []));
  if (exact.length > 0) return exact;
  return header.flatMap((cell, i) => (cell && columnKey(cell) === columnKey(name) ? [i] : []));
}

export function missingColumn(header: readonly string[], name: string): string {
  const known = header.filter(Boolean);
  const similar = known.filter((cell) => cell.startsWith(name)).map((cell) => JSON.stringify(cell));
  if (similar.length > 0) return `has no column ${quoted(name)}. These start like it: ${some(similar)}.`;
  const hint = suggestion(name, known) || ` Its header has: ${some(known.map(quoted), 20) || "nothing"}.`;
  return `has no column ${quoted(name)}.${hint}`;
}

/** Each wanted column's name, as it was asked for, and its position. */
export function findColumns(file: string, header: readonly string[], wanted: readonly string[]) {
  const names = rejoin(wanted, new Set(header.map(columnKey)));
  const problems = names.flatMap((name) => {
    const { length } = positionsOf(header, name);
    if (length > 1) return `${file} has ${length} columns named ${quoted(name)}. Rename all but one.`;
    return length === 0 ? `${file} ${missingColumn(header, name)}` : [];
  });
  refuseProblems(problems);
  return { names, positions: names.flatMap((name) => positionsOf(header, name)) };
}
