import type { CodeRow } from "./rows.ts";

// The functions of a file. Blocks are told by indentation, in any language.

const CONTROL =
  /^(\}\s*)?(if|else|elif|for|foreach|while|do|switch|match|case|try|catch|except|finally|with|using|when|unless)\b/;
const FUNCTION_WORD = /\b(function|def|fn|func|fun|sub|proc|lambda)\b|=>/;
const TYPE_WORD = /\b(class|interface|trait|namespace|module)\s|\b(impl|describe)\b|\b(struct|enum)\s+\w+\s*([<{:]|$)/;
const SIGNATURE = /^[^=(]{1,200}\w(<[^(]*>)?\s*\(/;
/** The rest of a header that was broken over lines, or a later clause of the same block. */
const CONTINUES = /^(\)[^;,]*[{:(>]|\{|(where|rescue|ensure)\b.*)$/;
const CLOSES = /^([)\]}]|end\b|fi\b|done\b)/;
/** Comments, directives and labels, which may stand at the margin in the midst of a function. */
const ASIDE = /^(#|\/\/|\/\*|(?!else|try|except|finally)\w+:$)/;
const NAME = /\b(?:def|class)\s+(?:self\.)?(\w+)|\b(?!(?:func|function|async|pub)\b)(\w+)\s*(?:<[^(]*>)?\s*[(=:]/;
const HEADER_MAX = 300;

/** Lines from a header to the end of what is indented under it. */
export interface CodeBlock {
  start: number;
  end: number;
  indent: number;
  parent?: CodeBlock;
  header: string;
}

function opensFunction(header: string): boolean {
  const start = header.slice(0, HEADER_MAX);
  if (CONTROL.test(start) || TYPE_WORD.test(start.split("(")[0] ?? "")) return false;
  return FUNCTION_WORD.test(start) || SIGNATURE.test(start);
}

/** What a line declares. */
export function nameIn(header: string): string | undefined {
  const found = NAME.exec(header.slice(0, HEADER_MAX));
  return found?.[1] ?? found?.[2];
}

/** A block and those around it, from the inside out. */
export function chainOf(innermost: CodeBlock | undefined): CodeBlock[] {
  const chain: CodeBlock[] = [];
  for (let block = innermost; block; block = block.parent) chain.push(block);
  return chain;
}

/** The functions of more than one line that a block is in, from the inside out. */
export const functionsAround = (block: CodeBlock | undefined): CodeBlock[] =>
  chainOf(block).filter(({ header, start, end }) => end > start && opensFunction(header));

const indentOf = (text: string): number => text.length - text.trimStart().length;

/** By row: the indentation of the next line of ordinary code. */
function comingIndents(rows: CodeRow[]): number[] {
  let coming = 0;
  const backwards = rows.toReversed().map(({ mark, text }) => {
    const code = text.trim();
    if (mark !== "-" && code && !ASIDE.test(code)) coming = indentOf(text);
    return coming;
  });
  return backwards.reverse();
}

/** By row: the innermost block that it is in, or opens. Removed and blank lines go with the line before them. */
export function blocksOf(rows: CodeRow[]): (CodeBlock | undefined)[] {
  const coming = comingIndents(rows);
  let open: CodeBlock | undefined;
  return rows.map(({ mark, text }, at) => {
    const code = text.trim();
    if (mark === "-" || !code) return open;
    const indent = indentOf(text);
    const isOutdented = indent < (coming[at] as number);
    if (isOutdented && chainOf(open).some(({ header }) => opensFunction(header))) return open;
    const isSameBlock = CONTINUES.test(code) || CLOSES.test(code);
    while (open && (open.indent > indent || (open.indent === indent && !isSameBlock))) open = open.parent;
    if (open?.indent !== indent) open = { start: at, end: at, indent, parent: open, header: code };
    for (let block: CodeBlock | undefined = open; block; block = block.parent) block.end = at;
    return open;
  });
}
