import { blocksOf, type CodeBlock, chainOf, functionsAround } from "./blocks.ts";
import { type CodeRow, renderRow } from "./rows.ts";

// What a reviewer is shown of a file: each changed line within its function.

const CONTEXT_LINES = 3;
/** Of a longer function, only the lines around the change and the openings of its blocks are shown. */
const LONGEST_FUNCTION = 200;
const LINES_IN_LONG_FUNCTION = 30;
export const GAP = "…";

type Stretch = [first: number, last: number];

/** The rows that a changed one brings with it. */
function around(at: number, innermost: CodeBlock | undefined): Stretch[] {
  const headers = chainOf(innermost).map(({ start }): Stretch => [start, start]);
  const functions = functionsAround(innermost);
  const whole = functions.findLast(({ start, end }) => end - start < LONGEST_FUNCTION);
  const reach = whole === functions.at(-1) ? CONTEXT_LINES : LINES_IN_LONG_FUNCTION;
  const near: Stretch = [at - reach, at + reach];
  if (!whole) return [near, ...headers];
  // What follows a function says nothing of a line in it. What comes just before may describe it.
  if (whole === functions.at(-1) && at <= whole.end) near[1] = at;
  return [near, ...headers, [whole.start, whole.end]];
}

/** The lines to show, with a gap marked wherever some are left out. */
export function excerptOf(rows: CodeRow[]): string[] {
  const blocks = blocksOf(rows);
  // By row: the last row of the longest stretch that starts there.
  const ends = new Int32Array(rows.length).fill(-1);
  for (const [at, { mark }] of rows.entries()) {
    if (mark === " ") continue;
    for (const [first, last] of around(at, blocks[at])) {
      const start = Math.max(0, first);
      ends[start] = Math.max(ends[start] as number, last);
    }
  }
  const lines: string[] = [];
  let shownTo = -1;
  for (const [at, row] of rows.entries()) {
    shownTo = Math.max(shownTo, ends[at] as number);
    // A gap of one line would take as much room as the line.
    const isLoneGap = at > 0 && at === shownTo + 1 && (ends[at + 1] ?? -1) > at;
    if (at <= shownTo || isLoneGap) lines.push(renderRow(row));
    else if (lines.at(-1) !== GAP) lines.push(GAP);
  }
  return lines;
}
