import { type CodeRow, renderRow } from "./rows.ts";

// What a reviewer is shown of a file: each changed line within its function. Blocks are told by indentation, in any language.

const CONTEXT_LINES = 3;
/** Of a longer function, only the lines around the change and the openings of its blocks are shown. */
const LONGEST_FUNCTION = 200;
const LINES_IN_LONG_FUNCTION = 30;
export const GAP = "…";

const CONTROL =
  /^(\}\s*)?(if|else|elif|for|foreach|while|do|switch|match|case|try|catch|except|finally|with|using|when|unless)\b/;
const FUNCTION_WORD = /\b(function|def|fn|func|fun|sub|proc|lambda)\b|=>/;
const TYPE_WORD = /\b(class|interface|struct|enum|impl|trait|namespace|module|describe)\b/;
const SIGNATURE = /^[^=(]{1,200}\w(<[^(]*>)?\s*\(/;
/** The rest of a header that was broken over lines. */
const CONTINUES = /^(\)[^;,]*[{:(>]|\{|where\b.*)$/;
const CLOSES = /^([)\]}]|end\b|fi\b|done\b)/;

/** Lines from a header to the end of what is indented under it. */
interface Block {
  start: number;
  end: number;
  indent: number;
  parent?: Block;
  isFunction: boolean;
}

function opensFunction(header: string): boolean {
  const start = header.slice(0, 300);
  if (CONTROL.test(start) || TYPE_WORD.test(start.split("(")[0] ?? "")) return false;
  return FUNCTION_WORD.test(start) || SIGNATURE.test(start);
}

/** By row: the innermost block that it is in, or opens. Removed and blank lines go with the line before them. */
function blocksOf(rows: CodeRow[]): (Block | undefined)[] {
  let open: Block | undefined;
  return rows.map(({ mark, text }, at) => {
    const code = text.trim();
    if (mark === "-" || !code) return open;
    const indent = text.length - text.trimStart().length;
    const isSameBlock = CONTINUES.test(code) || CLOSES.test(code);
    while (open && (open.indent > indent || (open.indent === indent && !isSameBlock))) open = open.parent;
    if (open?.indent !== indent) open = { start: at, end: at, indent, parent: open, isFunction: opensFunction(code) };
    for (let block: Block | undefined = open; block; block = block.parent) block.end = at;
    return open;
  });
}

/** The rows that a changed one brings with it, as pairs of first and last. */
function around(at: number, innermost: Block | undefined): [number, number][] {
  const chain: Block[] = [];
  for (let block = innermost; block; block = block.parent) if (block.end > block.start) chain.push(block);
  const functions = chain.filter(({ isFunction }) => isFunction);
  const whole = functions.findLast(({ start, end }) => end - start < LONGEST_FUNCTION);
  const reach = functions.length && whole !== functions.at(-1) ? LINES_IN_LONG_FUNCTION : CONTEXT_LINES;
  const headers = chain.map(({ start }): [number, number] => [start, start]);
  return [[at - reach, at + reach], ...headers, ...(whole ? [[whole.start, whole.end] as [number, number]] : [])];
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
