import { digest } from "../../text/digest.ts";
import { holdsInOrder, nearest, squeezed, tokensOf, wrappedStartsOf } from "./anchor.ts";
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
  placeOf(row: CodeRow): Place;
  /** The row that an earlier review's place has become, if its line is still there and not `taken` by another. */
  find(place: Place, taken?: Set<CodeRow>): CodeRow | undefined;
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

/** Whether a row is that code after a rename: the old name is gone from its function, and the new one is used there. */
function isRenamed(code: string, row: CodeRow, home: CodeRow[]): boolean {
  const [before, after] = [tokensOf(code), tokensOf(row.text)];
  const at = before.findIndex((token, i) => token !== after[i]);
  const [old = "", name = ""] = [before[at], after[at]];
  if (before.map((token) => (token === old ? name : token)).join(" ") !== after.join(" ")) return false;
  const used = wordsIn(home.filter((other) => other !== row));
  return /^\p{L}/u.test(old) && !used.has(old) && used.has(name);
}

/** What takes a statement's result: an assignment or a return. */
const RECEIVER = /^\s*(return\s|[\w\s.,:[\]{}]+=(?![=>]))/;
const LONG_TEXT = /(["'`])(?:(?!\1).){16,}\1/g;

/** Whether a line still does what that code did: it has only gained something, or another receiver, or took over its text. */
function isReworked(code: string, { text }: CodeRow): boolean {
  const texts: string[] = code.match(LONG_TEXT) ?? [];
  return holdsInOrder(text, code.replace(RECEIVER, "")) || texts.some((own) => text.includes(own));
}

export function outlineOf(rows: CodeRow[]): Outline {
  const unitAt = unitsOf(rows);
  const units = [...new Set(unitAt.values())];
  const lastLine = rows.findLast(isPresent)?.number ?? 1;

  function within(row: CodeRow): string | undefined {
    const unit = unitAt.get(row);
    return unit?.isFunction ? unit.name : undefined;
  }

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
    return nearest(atHome, place.line) ?? nearest(hasHome ? moved : alike, place.line) ?? restyled(place, free);
  }

  /** The same code in the same function, formatted in another way, reworked, or with one name changed throughout. */
  function restyled({ code = "", line, isRemoval, ...place }: Place, free: CodeRow[]): CodeRow | undefined {
    const home = isRemoval ? [] : free.filter((row) => within(row) === place.within);
    const edited = home.filter((row) => row.mark === "+" && (isRenamed(code, row, home) || isReworked(code, row)));
    return nearest([...wrappedStartsOf(home, code), ...edited], line);
  }

  return { within, placeOf, find };
}
