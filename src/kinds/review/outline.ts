import { digest } from "../../text/digest.ts";
import { nearest, squeezed, wrappedStartsOf } from "./anchor.ts";
import { blocksOf, functionsAround, nameIn } from "./blocks.ts";
import type { Finding } from "./definition.ts";
import type { CodeRow } from "./rows.ts";

// Where a line lies in its file, in terms that stay the same when it moves.

const NEIGHBOURS = 3;

/** An outermost function, or a line that is in none. */
interface Unit {
  name?: string;
  isFunction: boolean;
  rows: CodeRow[];
}

export type Place = Pick<Finding, "line" | "code" | "isRemoval" | "within" | "surroundings">;

export interface Outline {
  /** The name of the function that holds a row. */
  within(row: CodeRow): string | undefined;
  /** Whether the file, as it is now, has a function of this name. */
  hasFunction(name: string): boolean;
  placeOf(row: CodeRow): Place;
  /** The row that an earlier review's place has become, if its line is still there and not `taken` by another. */
  find(place: Place, taken?: Set<CodeRow>): CodeRow | undefined;
  /** For a line that is gone: the one most like it in its function or, if that is gone too, among the added lines. */
  successorOf(place: Place): CodeRow | undefined;
}

function unitsOf(rows: CodeRow[]): Map<CodeRow, Unit> {
  const blocks = blocksOf(rows);
  const byStart = new Map<number, Unit>();
  const pairs = rows.map((row, at): [CodeRow, Unit] => {
    const outermost = functionsAround(blocks[at]).at(-1);
    const start = outermost?.start ?? at;
    const unit = byStart.get(start) ?? { name: nameIn(row.text), isFunction: outermost !== undefined, rows: [] };
    byStart.set(start, unit);
    unit.rows.push(row);
    return [row, unit];
  });
  return new Map(pairs);
}

const isPresent = ({ mark }: CodeRow): boolean => mark !== "-";
const wordsIn = (rows: CodeRow[]): Set<string> => new Set(rows.flatMap(({ text }) => text.match(/\w+/g) ?? []));

export function outlineOf(rows: CodeRow[]): Outline {
  const unitAt = unitsOf(rows);
  const units = [...new Set(unitAt.values())];
  const lastLine = rows.findLast(isPresent)?.number ?? 1;

  function within(row: CodeRow): string | undefined {
    const unit = unitAt.get(row);
    return unit?.isFunction ? unit.name : undefined;
  }

  const hasFunction = (name: string): boolean =>
    units.some((unit) => unit.isFunction && unit.name === name && unit.rows.some(isPresent));

  /** A row's own function, with the functions that it uses and those that use it. */
  function surroundingsOf(row: CodeRow): CodeRow[] {
    const own = unitAt.get(row) as Unit;
    const near = own.isFunction ? own.rows : rows.filter(({ number }) => Math.abs(number - row.number) <= NEIGHBOURS);
    const used = wordsIn(near);
    const isUsed = ({ name }: Unit): boolean => name !== undefined && used.has(name);
    const isUser = (unit: Unit): boolean => own.name !== undefined && wordsIn(unit.rows).has(own.name);
    return [...near, ...units.filter((unit) => isUsed(unit) || isUser(unit)).flatMap((unit) => unit.rows)];
  }

  function placeOf(row: CodeRow): Place {
    const texts = surroundingsOf(row)
      .filter(isPresent)
      .map(({ text }) => squeezed(text));
    return {
      line: Math.min(row.number, lastLine),
      code: row.text,
      isRemoval: isPresent(row) ? undefined : true,
      within: within(row),
      surroundings: digest(texts.filter(Boolean).sort().join("\n")),
    };
  }

  function find(place: Place, taken?: Set<CodeRow>): CodeRow | undefined {
    const code = squeezed(place.code ?? "");
    if (!code) return undefined;
    const free = rows.filter((row) => isPresent(row) !== Boolean(place.isRemoval) && !taken?.has(row));
    const alike = free.filter(({ text }) => squeezed(text).includes(code));
    const atHome = alike.filter((row) => within(row) === place.within);
    // The function may have been renamed or split. A line that the base has elsewhere is another line.
    const moved = alike.filter(({ mark }) => mark !== " ");
    const hasHome = units.some(({ name }) => name === place.within);
    const home = place.isRemoval ? [] : free.filter((row) => within(row) === place.within);
    return (
      nearest(atHome, place.line) ??
      nearest(hasHome ? moved : alike, place.line) ??
      nearest(wrappedStartsOf(home, place.code ?? ""), place.line)
    );
  }

  function successorOf({ code = "", line, isRemoval, ...place }: Place): CodeRow | undefined {
    // A removal can also drop out of the diff because git pairs the files otherwise. Only the line's return ends it.
    if (isRemoval && find({ ...place, code, line })) return undefined;
    const words = new Set(code.match(/\w+/g));
    const shared = (row: CodeRow): number => [...wordsIn([row])].filter((word) => words.has(word)).length;
    const home = rows.filter((row) => isPresent(row) && place.within !== undefined && within(row) === place.within);
    const body = home.length > 1 ? home.slice(1) : home;
    const candidates = body.length ? body : rows.filter((row) => row.mark === "+" && shared(row) > 0);
    const most = candidates.reduce((best, row) => Math.max(best, shared(row)), 0);
    return nearest(
      candidates.filter((row) => shared(row) === most),
      line,
    );
  }

  return { within, hasFunction, placeOf, find, successorOf };
}
