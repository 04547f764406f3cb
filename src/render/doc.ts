import { fenced, inert, markdownText, oneLine } from "../text/escape.ts";

/**
 * A result is laid out once, as blocks of plain text. Each medium escapes them in its own way,
 * so text from a user or a model never becomes markup.
 */
export type Block =
  | { type: "heading"; level: 1 | 2 | 3; text: string }
  | { type: "paragraph"; text: string }
  /** What must not be missed: the disclosure, a warning. */
  | { type: "notice"; text: string }
  | { type: "list"; items: string[] }
  | { type: "table"; head: string[]; rows: string[][] }
  | { type: "verbatim"; text: string };

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: "heading", level, text });
export const paragraph = (text: string): Block => ({ type: "paragraph", text });
export const notice = (text: string): Block => ({ type: "notice", text });
export const list = (items: string[]): Block => ({ type: "list", items });
export const verbatim = (text: string): Block => ({ type: "verbatim", text });
export const table = (head: string[], rows: (string | number)[][]): Block => ({
  type: "table",
  head,
  rows: rows.map((row) => row.map(String)),
});

function markdownBlock(block: Block): string {
  const row = (cells: string[]): string => `| ${cells.map(markdownText).join(" | ")} |`;
  switch (block.type) {
    case "heading":
      return `${"#".repeat(block.level)} ${markdownText(block.text)}`;
    case "paragraph":
      return markdownText(block.text);
    case "notice":
      return `> ${markdownText(block.text)}`;
    case "list":
      return block.items.map((item) => `- ${markdownText(item)}`).join("\n");
    case "table":
      return [row(block.head), `|${"---|".repeat(block.head.length)}`, ...block.rows.map(row)].join("\n");
    case "verbatim":
      return fenced(inert(block.text));
  }
}

function columns(lines: string[][]): string {
  const cells = lines.map((line) => line.map(oneLine));
  const widths = cells.reduce<number[]>((most, line) => line.map((cell, i) => Math.max(most[i] ?? 0, cell.length)), []);
  const padded = cells.map((line) => line.map((cell, i) => cell.padEnd(Math.min(widths[i] ?? 0, 48))));
  return padded.map((line) => line.join("  ").trimEnd()).join("\n");
}

function terminalBlock(block: Block): string {
  switch (block.type) {
    case "list":
      return block.items.map((item) => `- ${oneLine(item)}`).join("\n");
    case "table":
      return columns([block.head, ...block.rows]);
    case "verbatim":
      return inert(block.text).trimEnd();
    default:
      return oneLine(block.text);
  }
}

export const renderMarkdown = (blocks: readonly Block[]): string => `${blocks.map(markdownBlock).join("\n\n")}\n`;

export function renderTerminal(blocks: readonly Block[]): string {
  const gapAfter = (block: Block): string => (block.type === "heading" ? "\n" : "\n\n");
  return blocks
    .map((block) => terminalBlock(block) + gapAfter(block))
    .join("")
    .trimEnd();
}

export type Doc = Block[];
