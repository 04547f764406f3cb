import { codeSpan, fenced, inert, markdownText, oneLine } from "../text/escape.ts";
import type { ColumnHead } from "./doc.ts";
import { type Block, codePieces, type Doc, heading, list, paragraph } from "./doc.ts";

type TextBlock = Exclude<Block, { type: "details" | "columns" | "lists" | "picture" }>;

/** Text has no folds and no columns, so their contents follow each other. A chart is there as its table. */
function flatten(doc: Doc): TextBlock[] {
  return doc.flatMap((block) => {
    switch (block.type) {
      case "details":
        return block.isPageOnly ? [] : flatten(block.blocks);
      case "picture":
        return flatten([paragraph(block.description)]);
      case "columns":
        return block.columns.flatMap((column) =>
          titled(
            column,
            column.quotes.map(({ text, by }) => `"${text}" (${by})`),
          ),
        );
      case "lists":
        return block.lists.flatMap((own) =>
          titled(
            own,
            own.items.map(({ text, figure }) => (figure ? `${figure}: ${text}` : text)),
          ),
        );
      default:
        return [block];
    }
  });
}

const titled = ({ title, note }: ColumnHead, items: string[]): TextBlock[] =>
  flatten([heading(3, note ? `${title} (${note})` : title), list(items)]);

const indented = (text: string, by: string): string => text.replace(/^(?=.)/gm, by);

/** The spaces around a piece of code are kept, which `markdownText` would trim. */
function markdownProse(text: string): string {
  const pieces = codePieces(text).map((piece, i) => {
    return i % 2 ? codeSpan(piece) : piece.replace(/\S.*\S|\S/, markdownText);
  });
  return pieces.join("");
}

function markdownBlock(block: TextBlock): string {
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
    case "prose":
      return `${block.label ? `**${block.label}:** ` : ""}${markdownProse(block.text)}`.trimEnd();
    case "task": {
      const title = `- [${block.isDone ? "x" : " "}] **${block.label}** ${codeSpan(block.place)} ${markdownProse(block.title)}`;
      return [title, ...flatten(block.blocks).map((inner) => indented(markdownBlock(inner), "  "))].join("\n\n");
    }
  }
}

function columns(lines: string[][]): string {
  const cells = lines.map((line) => line.map(oneLine));
  const widths = cells.reduce<number[]>((most, line) => line.map((cell, i) => Math.max(most[i] ?? 0, cell.length)), []);
  const padded = cells.map((line) => line.map((cell, i) => cell.padEnd(Math.min(widths[i] ?? 0, 48))));
  return padded.map((line) => line.join("  ").trimEnd()).join("\n");
}

function terminalBlock(block: TextBlock): string {
  switch (block.type) {
    case "list":
      return block.items.map((item) => `- ${oneLine(item)}`).join("\n");
    case "table":
      return columns([block.head, ...block.rows]);
    case "verbatim":
      return inert(block.text).trimEnd();
    case "prose":
      return oneLine(block.label ? `${block.label}: ${block.text}` : block.text);
    case "task": {
      const title = oneLine(`${block.label} ${block.place} ${block.title}`);
      const inner = flatten(block.blocks).map((own) =>
        indented(terminalBlock(own), own.type === "verbatim" ? "    | " : "    "),
      );
      return [`[${block.isDone ? "x" : " "}] ${title}`, ...inner].join("\n");
    }
    default:
      return oneLine(block.text);
  }
}

export const renderMarkdown = (doc: Doc): string => `${flatten(doc).map(markdownBlock).join("\n\n")}\n`;

export function renderTerminal(doc: Doc): string {
  const gapAfter = (block: Block): string => (block.type === "heading" ? "\n" : "\n\n");
  const blocks = flatten(doc).map((block) => terminalBlock(block) + gapAfter(block));
  return blocks.join("").trimEnd();
}
