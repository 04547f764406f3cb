import type { CodeRow } from "./rows.ts";

// Finds a reviewer's quote in the file.

/** Code as it is compared. Spacing never matters, and nor does a secret's number, which other files can shift. */
export const squeezed = (text: string): string => text.replace(/\s+/g, "").replace(/⟦secret\d+⟧/g, "⟦secret⟧");

/** Also without what a formatter changes: the kind of quotes, commas and semicolons. */
export const unstyled = (text: string): string => squeezed(text).replace(/['`]/g, '"').replace(/[,;]/g, "");

const ROW_START = /^\s*(\d+[+ :|]|\d*[+-])/;
const FENCE = /^\s*```\w*\n|\n```\s*$/g;
const ELISION = /^(\.\.\.|…|\/\/\.\.\.|#\.\.\.)$/;
/** The lines of a quote may be this far apart, since a model may leave some out. */
const MOST_SKIPPED = 40;
/** A quote with a slip counts only this near the line that it names, and if this part of the tokens differs at most. */
const NEAR = 3;
const SLIPS = 0.15;
const FEWEST_TOKENS = 6;
const MOST_TOKENS = 400;

interface Line {
  row: CodeRow;
  text: string;
}

/** The lines at which all of a quote's are found in order. */
function startsOf(lines: Line[], [first = "", ...rest]: string[]): Line[] {
  const isFollowed = (from: number): boolean => {
    let at = from;
    return rest.every((quoted) => {
      const skipped = lines.slice(at, at + MOST_SKIPPED).findIndex(({ text }) => text.includes(quoted));
      at += skipped;
      return skipped >= 0;
    });
  };
  return lines.filter(({ text }, at) => text.includes(first) && isFollowed(at));
}

/** The lines that start a quote and share it with those after, as when a model joins a wrapped statement. */
export function wrappedStartsOf(rows: CodeRow[], code: string): CodeRow[] {
  const quote = unstyled(code);
  if (!quote) return [];
  const kept = rows.filter(({ mark }) => mark !== "-").map((row) => ({ row, text: unstyled(row.text) }));
  const whole = kept.map(({ text }) => text).join("");
  let next = whole.indexOf(quote);
  let end = 0;
  const starts = kept.filter(({ text }) => {
    end += text.length;
    if (next < 0 || next >= end) return false;
    next = whole.indexOf(quote, end);
    return true;
  });
  return starts.map(({ row }) => row);
}

/** Of equally near lines, one that is there beats the one that it replaced. */
export function nearest(rows: CodeRow[], claimed: number): CodeRow | undefined {
  const distance = ({ number, mark }: CodeRow): number => Math.abs(number - claimed) + (mark === "-" ? 0.5 : 0);
  return rows.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** A model may copy a line with the number and the mark that it was shown with, or put backticks around it. */
function readingsOf(quote: string): string[][] {
  const typed = quote.replace(FENCE, "").split("\n");
  const unnumbered = typed.map((line) => line.replace(ROW_START, ""));
  const unticked = typed.map((line) => line.replace(/^`|`$/g, ""));
  return [typed, unnumbered, unticked]
    .map((reading) => reading.map(squeezed).filter((line) => line && !ELISION.test(line)))
    .filter((reading) => reading.length > 0);
}

const tokensOf = (code: string): string[] => code.match(/[\p{L}\p{N}_$]+|\S/gu) ?? [];

/** A model may retype a line with a slip. It then has no name that the line lacks, and nearly all of its tokens. */
function isNearCopy(quote: string, line: string): boolean {
  const [typed, unused] = [tokensOf(quote), tokensOf(line)];
  const size = typed.length + unused.length;
  if (typed.length < FEWEST_TOKENS || size > MOST_TOKENS) return false;
  const wrong: string[] = [];
  for (const token of typed) {
    if (unused.includes(token)) unused.splice(unused.indexOf(token), 1);
    else wrong.push(token);
  }
  return !wrong.some((token) => /[\p{L}\p{N}]/u.test(token)) && wrong.length + unused.length <= SLIPS * size;
}

/** Whether a line has all the tokens of some code, in order, with or without others between them. */
function holdsInOrder(line: string, code: string): boolean {
  const wanted = tokensOf(code);
  let found = 0;
  for (const token of tokensOf(line)) if (token === wanted[found]) found += 1;
  return wanted.length >= FEWEST_TOKENS && found === wanted.length;
}

/** A model may leave parts of a line out, or add a remark after it. */
function isShortCopy(quote: string, line: string): boolean {
  const code = quote.replace(/\s(\/\/|#|--|\/\*|<-).*/, "");
  return holdsInOrder(line, code.replace(/\.\.\.|…/g, " "));
}

export type Anchor = (quote: string, claimed: number) => CodeRow | undefined;

export function anchorIn(rows: CodeRow[]): Anchor {
  const lines = rows.map((row) => ({ row, text: squeezed(row.text) }));
  return (quote, claimed) => {
    for (const reading of readingsOf(quote)) {
      const starts = startsOf(lines, reading);
      // Away from the claimed line, one that is the quote beats one that only holds it.
      const likely = starts.filter(({ row, text }) => row.number === claimed || text === reading[0]);
      const found = [likely, starts].find(({ length }) => length);
      const candidates = found?.map(({ row }) => row) ?? wrappedStartsOf(rows, reading.join(""));
      if (candidates.length) return nearest(candidates, claimed);
    }
    const isMeant = ({ number, mark, text }: CodeRow): boolean =>
      mark === "+" && Math.abs(number - claimed) <= NEAR && (isNearCopy(quote, text) || isShortCopy(quote, text));
    return nearest(rows.filter(isMeant), claimed);
  };
}

/** Whether some code uses a name. */
export const usesName = (code: string, name?: string): boolean =>
  name !== undefined && code.includes(name) && tokensOf(code).includes(name);
