import type { Picture } from "../spec/picture.ts";
import { oneLine } from "../text/escape.ts";
import type { Behind, Traced } from "./behind.ts";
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
  | ({ type: "table"; head: string[]; rows: string[][]; behind?: (Behind | undefined)[][] } & TableCharts)
  | { type: "verbatim"; text: string }
  /** A paragraph in which what stands between backticks is code. */
  | { type: "prose"; label?: string; text: string }
  /** An item of a checklist. Its title is prose too. */
  | { type: "task"; label: string; place: string; title: string; blocks: Doc; isDone?: boolean }
  /** What a page folds away. Text has no folds, so it leaves out what is `isPageOnly`. */
  | { type: "details"; summary: string; blocks: Doc; isPageOnly?: boolean }
  | { type: "columns"; columns: QuoteColumn[] }
  /** Short lists that a page sets side by side. */
  | { type: "lists"; lists: TitledList[] }
  | { type: "picture"; picture: Pick<Picture, "mediaType" | "data">; description: string };

/** A page draws these, and folds the table away beneath them unless it says more than they do. */
export interface TableCharts {
  charts?: Chart[];
  staysOpen?: boolean;
}

export interface ColumnHead extends Traced {
  title: string;
  note?: string;
  /** A page colours the two sides of a question. */
  side?: "for" | "against";
}

export interface TitledList extends ColumnHead {
  /** `figure` is the item's count in words, and `share` the length of its bar. */
  items: ({ text: string; figure?: string; share?: number } & Traced)[];
}

export interface QuoteColumn extends ColumnHead {
  quotes: ({ text: string; by: string } & Traced)[];
}

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ type: "heading", level, text });
export const paragraph = (text: string): Block => ({ type: "paragraph", text });
export const notice = (text: string): Block => ({ type: "notice", text });
export const list = (items: string[]): Block => ({ type: "list", items });
export const verbatim = (text: string): Block => ({ type: "verbatim", text });
export const details = (summary: string, blocks: Doc): Block => ({ type: "details", summary, blocks });

/** A model's text about code, in which fenced code becomes a block of its own. */
export function prose(label: string, text = ""): Doc {
  const pieces = text.split(/```(?:[\w+#-]*\n)?(.*?)```/s);
  const blocks = pieces.flatMap((piece, i): Doc => {
    if (i % 2) return [verbatim(piece.trimEnd())];
    return piece.trim() || i === 0 ? [{ type: "prose", label: i ? undefined : label, text: piece }] : [];
  });
  return text.trim() ? blocks : [];
}

/** As in Markdown, code ends at as many backticks as it began with. */
const CODE_SPAN = /(?<!`)(`+)(?!`) ?(\S.*?)(?<!`)\1(?!`)/;

/** Plain text and code in turn, starting with text. */
export const codePieces = (text: string): string[] =>
  oneLine(text)
    .split(CODE_SPAN)
    .filter((_, i) => i % 3 !== 1);

export type FigureCell = string | number | ({ text: string | number } & Traced);

/** A cell, with the answers that it stands for. */
export const traced = (text: string | number, behind?: Behind): FigureCell => ({ text, behind });

export function table(head: string[], rows: FigureCell[][], charts?: TableCharts): Block {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "object" && cell ? cell : { text: cell })));
  const behind = cells.map((row) => row.map((cell) => cell.behind));
  return { type: "table", head, rows: cells.map((row) => row.map(({ text }) => String(text))), behind, ...charts };
}

const ROWS_SHOWN = 60;

/** A table of bounded length. */
export function shortTable(head: string[], rows: FigureCell[][], charts?: TableCharts): Doc {
  const rest = rows.length - ROWS_SHOWN;
  const shown = table(head, rows.slice(0, ROWS_SHOWN), charts);
  return rest > 0 ? [shown, paragraph(`${rest} more rows are in the JSON.`)] : [shown];
}

/** Nothing for lists that are empty. */
export function sideBySide(...all: (TitledList | undefined)[]): Doc {
  const lists = all.filter((own): own is TitledList => Boolean(own?.items.length));
  return lists.length ? [{ type: "lists", lists }] : [];
}

export const titledList = (title: string, texts: string[]): TitledList => ({
  title,
  items: texts.map((text) => ({ text })),
});

/** The closing section, for whoever checks the result. Its parts' headings go down a level. */
export const methodSection = (parts: Doc): Doc => [
  heading(2, "Method"),
  ...parts.map((block) => (block.type === "heading" ? heading(3, block.text) : block)),
];

/** What a kind of run puts in a report. */
export interface ReportContent {
  title: string;
  /** What was tested, and on whom. */
  tested?: string;
  /** The answer in one sentence, and those that must go with it. */
  finding: string;
  more?: string[];
  /** What the summary says of the answer's range and error. It follows the answer wherever that is told without the page. */
  caveats?: string[];
  /** The rest of the first screen. */
  summary: Doc;
  sections: Doc;
  /** What was shown. It may be confidential, so a page has it only if that is asked for. */
  material?(): Doc;
  method?: Doc;
  failures: Doc;
}

const PARAGRAPH_MAX = 400;

/** Sentences run on while they are short enough to take in together. */
export function paragraphsOf(sentences: string[]): string[] {
  const whole = sentences.join(" ");
  return whole.length > PARAGRAPH_MAX ? sentences : [whole].filter(Boolean);
}
