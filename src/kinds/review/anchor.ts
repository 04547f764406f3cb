import type { CodeRow } from "./rows.ts";

// Finds a reviewer's quote in the file.

/** Code as it is compared. Spacing never matters, and nor does a secret's number, which other files can shift. */
export const squeezed = (text: string): string => text.replace(/\s+/g, "").replace(/⟦secret\d+⟧/g, "⟦secret⟧");

const ROW_START = /^\s*(\d+[+ :|]|\d*[+-])/;
const FENCE = /^\s*```\w*\n|\n```\s*$/g;
const ELISION = /^(\.\.\.|…|\/\/\.\.\.|#\.\.\.)$/;
/** The lines of a quote may be this far apart, since a model may leave some out. */
const MOST_SKIPPED = 40;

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
function wrappedStartsOf(lines: Line[], quote: string): Line[] {
  const kept = lines.filter(({ row }) => row.mark !== "-");
  const whole = kept.map(({ text }) => text).join("");
  let next = whole.indexOf(quote);
  let end = 0;
  return kept.filter(({ text }) => {
    end += text.length;
    if (next < 0 || next >= end) return false;
    next = whole.indexOf(quote, end);
    return true;
  });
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

export type Anchor = (quote: string, claimed: number) => CodeRow | undefined;

export function anchorIn(rows: CodeRow[]): Anchor {
  const lines = rows.map((row) => ({ row, text: squeezed(row.text) }));
  return (quote, claimed) => {
    for (const reading of readingsOf(quote)) {
      const starts = startsOf(lines, reading);
      // Away from the claimed line, one that is the quote beats one that only holds it.
      const likely = starts.filter(({ row, text }) => row.number === claimed || text === reading[0]);
      const found = [likely, starts].find(({ length }) => length) ?? wrappedStartsOf(lines, reading.join(""));
      const candidates = found.map(({ row }) => row);
      if (candidates.length) return nearest(candidates, claimed);
    }
    return undefined;
  };
}
