import type { Chart } from "./chart.ts";

/**
 * A result is laid out once, as data. The terminal, Markdown and HTML each render the whole of it and escape its
 * text in their own way, so text from a user or a model never becomes markup.
 */
export type Doc = Block[];

export type Block =
  | { type: "heading"; level: 1 | 2 | 3; text: string }
  | { type: "paragraph"; text: string }
  /** What must not be missed: the disclosure, a warning. */
  | { type: "notice"; text: string }
  | { type: "list"; items: string[] }
  | ({ type: "table"; head: string[]; rows: string[][] } & TableCharts)
  | { type: "verbatim"; text: string }
  /** What a page folds away. */
  | { type: "details"; summary: string; blocks: Doc }
  | { type: "columns"; columns: QuoteColumn[] };

/** A page draws these, and folds the table away beneath them unless it says more than they do. */
export interface TableCharts {
  charts?: Chart[];
  staysOpen?: boolean;
}

export interface QuoteColumn {
  title: string;
  note: string;
  quotes: { text: string; by: string }[];
}

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: "heading", level, text });
export const paragraph = (text: string): Block => ({ type: "paragraph", text });
export const notice = (text: string): Block => ({ type: "notice", text });
export const list = (items: string[]): Block => ({ type: "list", items });
export const verbatim = (text: string): Block => ({ type: "verbatim", text });
export const details = (summary: string, blocks: Doc): Block => ({ type: "details", summary, blocks });

export function table(head: string[], rows: (string | number)[][], charts?: TableCharts): Block {
  return { type: "table", head, rows: rows.map((row) => row.map(String)), ...charts };
}

const ROWS_SHOWN = 60;

/** A table of bounded length. */
export function shortTable(head: string[], rows: (string | number)[][], charts?: TableCharts): Doc {
  const rest = rows.length - ROWS_SHOWN;
  const shown = table(head, rows.slice(0, ROWS_SHOWN), charts);
  return rest > 0 ? [shown, paragraph(`${rest} more rows are in the JSON.`)] : [shown];
}

/** What a kind of run puts in a report. */
export interface ReportContent {
  title: string;
  finding: string;
  /** What a reader of the finding must also know. */
  summary: Doc;
  sections: Doc;
  failures: Doc;
}
