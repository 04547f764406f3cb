import { either, quoted } from "../../text/words.ts";
import { isRecord, readJson } from "../json.ts";
import { invalidInput, type Source } from "../source.ts";
import { type Grid, isFilled, leftOut, refuseOversize, tidy } from "./grid.ts";

interface NumberedValue {
  number: number;
  value: unknown;
}

const SHAPE = 'Write a list of objects, such as [{"age": 31}, {"age": 45}], or one object on each line';
const TEXT_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\deE]+/g;

/** A whole number of 16 digits or more, such as an id, would be rounded, so it is read as text. */
function readExactly(source: Source): unknown {
  const value = readJson(source);
  if (!/\d{16}/.test(source.text)) return value;
  return JSON.parse(source.text.replace(TEXT_OR_NUMBER, (token) => token.replace(/^-?\d{16,}$/, '"$&"')));
}

/** The file's list, which may be the one list of objects in an object, as in {"people": […]}. */
function readList(source: Source): NumberedValue[] {
  const data = readExactly(source);
  const holdsRows = (value: unknown): boolean => Array.isArray(value) && (value === data || value.some(isRecord));
  const lists = Object.entries(isRecord(data) ? data : { data }).filter(([, value]) => holdsRows(value));
  if (lists.length > 1) {
    const names = lists.map(([key]) => quoted(key));
    throw invalidInput(`${source.name} has several lists: ${either(names, "and")}. Keep one.`);
  }
  const list = lists[0]?.[1] as unknown[] | undefined;
  if (!list) throw invalidInput(`${source.name} is JSON, but holds no list of rows. ${SHAPE}.`);
  refuseOversize(source.name, list.length, 1);
  return list.map((value, i) => ({ number: i + 1, value }));
}

function readLines({ name, text }: Source): NumberedValue[] {
  const lines = text.split(/\r\n|\n|\r/);
  const numbers = [...lines.keys()].filter((i) => lines[i]?.trim());
  refuseOversize(name, numbers.length, 1);
  return numbers.map((i) => ({ number: i + 1, value: readExactly({ name, text: lines[i] ?? "", firstLine: i + 1 }) }));
}

function cellOf(value: unknown): string {
  if (!Array.isArray(value)) return tidy(String(value ?? ""));
  const isPlain = value.every((item) => typeof item !== "object" || item === null);
  return isPlain ? value.map(cellOf).join(", ") : JSON.stringify(value);
}

/** A nested key is a column of its own: `address.city`. */
function cellsOf(record: Record<string, unknown>, prefix = ""): [column: string, cell: string][] {
  return Object.entries(record).flatMap(([key, value]): [string, string][] =>
    isRecord(value) ? cellsOf(value, `${prefix}${key}.`) : [[tidy(prefix + key), cellOf(value)]],
  );
}

export const isJsonLines = ({ name, text }: Source): boolean =>
  /\.(jsonl|ndjson)$/i.test(name) ? !/^\s*\[/.test(text) : /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text);

/** Reads JSON or JSON Lines. Each key that any record has is a column. With `isWhole`, a text is a record too, and a blank one is kept. */
export function readRecords(source: Source, { isWhole = false } = {}): Grid {
  const { name } = source;
  const entries = isJsonLines(source) ? readLines(source) : readList(source);
  const positions = new Map<string, number>();
  const rows = entries.map(({ number, value: written }) => {
    const value = isWhole && typeof written === "string" ? { text: written } : written;
    if (!isRecord(value)) throw invalidInput(`${name}: row ${number} is ${quoted(value)}, not an object. ${SHAPE}.`);
    const cells: string[] = [];
    for (const [column, cell] of cellsOf(value)) {
      if (!positions.has(column)) positions.set(column, positions.size);
      cells[positions.get(column) as number] = cell;
    }
    refuseOversize(name, entries.length, positions.size);
    return { number, cells: Array.from(cells, (cell) => cell ?? "") };
  });
  const blank = rows.filter((row) => !isFilled(row)).map(({ number }) => number);
  const header = { number: 0, cells: [...positions.keys()] };
  if (isWhole) return { header, rows, notes: [] };
  return { header, rows: rows.filter(isFilled), notes: leftOut(name, blank, "blank") };
}
