import type { CodeRow } from "./rows.ts";

// Finds a reviewer's quote in the file. Spacing never matters.

export const squeezed = (text: string): string => text.replace(/\s+/g, "");

const ROW_START = /^\s*(\d+[+ :|]|\d*[+-])/;
const ELISION = /^(\.\.\.|…|\/\/\.\.\.|#\.\.\.)$/;
/** The lines of a quote may be this far apart, since a model may leave some out. */
const MOST_SKIPPED = 40;

/** The row at which all these lines are found in order, nearest to the one that was claimed. */
function nearest(rows: CodeRow[], texts: string[], [first, ...rest]: string[], claimed: number): CodeRow | undefined {
  if (!first) return undefined;
  const isFollowed = (from: number): boolean => {
    let at = from;
    return rest.every((line) => {
      const skipped = texts.slice(at, at + MOST_SKIPPED).findIndex((text) => text.includes(line));
      at += skipped;
      return skipped >= 0;
    });
  };
  const found = rows.filter((_, at) => texts[at]?.includes(first) && isFollowed(at));
  // A line that is there beats the one that it replaced.
  const distance = ({ number, mark }: CodeRow): number => Math.abs(number - claimed) + (mark === "-" ? 0.5 : 0);
  return found.reduce<CodeRow | undefined>(
    (best, row) => (best && distance(best) <= distance(row) ? best : row),
    undefined,
  );
}

/** The first of several rows that hold the quote between them, as when a model joins a wrapped statement. */
function joined(rows: CodeRow[], texts: string[], quote: string): CodeRow | undefined {
  const kept = [...rows.keys()].filter((at) => rows[at]?.mark !== "-");
  let offset = quote
    ? kept
        .map((at) => texts[at])
        .join("")
        .indexOf(quote)
    : -1;
  if (offset < 0) return undefined;
  for (const at of kept) {
    offset -= texts[at]?.length ?? 0;
    if (offset < 0) return rows[at];
  }
  return undefined;
}

export type Anchor = (quote: string, claimed: number) => CodeRow | undefined;

export function anchorIn(rows: CodeRow[]): Anchor {
  const texts = rows.map(({ text }) => squeezed(text));
  return (quote, claimed) => {
    const typed = quote.replace(/^\s*```\w*\n|\n```\s*$/g, "").split("\n");
    // A model may copy a line with the number and the mark that it was shown with, or put backticks around it.
    const readings = [
      typed,
      typed.map((line) => line.replace(ROW_START, "")),
      typed.map((line) => line.replace(/^`|`$/g, "")),
    ];
    for (const reading of readings) {
      const lines = reading.map(squeezed).filter((line) => line && !ELISION.test(line));
      const row = nearest(rows, texts, lines, claimed) ?? joined(rows, texts, lines.join(""));
      if (row) return row;
    }
    return undefined;
  };
}
