import { invalidInput, MAX_FILE_BYTES, MIB } from "../source.ts";

/** What a document shows, as text. */
export interface Reading {
  text: string;
  /** What it holds besides, in words for the user: "pictures", "speaker notes". */
  leftOut: Set<string>;
}

export function refuseLongText(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw invalidInput(`${name} holds more than ${MAX_FILE_BYTES / MIB} MiB of text. Save only the pages that matter.`);
}

/** No table is wider, whatever a cell claims to span. */
const MAX_SPAN = 100;

export interface TableCell {
  text: string;
  columns?: number;
  rows?: number;
}

export const singleLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export const paragraphs = (texts: string[]): string => texts.filter((text) => text.trim()).join("\n\n");

/** A price that is struck out is not the price. */
export const struckOut = (text: string): string => (text.trim() ? `~~${text}~~` : text);

/** A raised number would otherwise join the one before it: $9 with the footnote 1 is not $91. */
export const raised = (text: string): string => (/^\d/.test(text) ? `^${text}` : text);

export function picture(description: string | null | undefined, leftOut: Set<string>): string {
  leftOut.add("pictures");
  const words = singleLine(description ?? "");
  return words ? `[Picture: ${words}]` : "[Picture]";
}

function cellText(text: string): string {
  const lines = text.split("\n").map(singleLine).filter(Boolean);
  return lines.join(" / ").replaceAll("|", "\\|");
}

export const tableRow = (cells: string[]): string =>
  `| ${Array.from(cells, (cell = "") => cellText(cell)).join(" | ")} |`;

/** A line for each row. A merged cell is repeated down its rows, and leaves its other columns empty. */
export function table(rows: TableCell[][]): string {
  const grid: string[][] = rows.map(() => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const { text, columns, rows: height } of cells) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const width = Math.min(columns || 1, MAX_SPAN);
      for (const row of grid.slice(top, top + (height || 1)))
        for (let i = 0; i < width; i++) row[left + i] = i === 0 ? text : "";
    }
  }
  const filled = grid.filter((row) => row.some((text) => text.trim()));
  return filled.map(tableRow).join("\n");
}
