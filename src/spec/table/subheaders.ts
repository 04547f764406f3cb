import { columnKey } from "./columns.ts";
import type { Row } from "./grid.ts";

const IMPORT_ID = /^\{\s*["']ImportId["']/;
const RESPONSE_ID = /^R_\w+$/;
const PLAIN_RESPONSE = /^(Open-Ended )?Response$/;
/** A unit in brackets, or the rule of a Markdown table. */
const UNIT = /^(\(.*\)|\[.*\]|:?-+:?)$/;

/** Qualtrics puts each question's text under its id. Its CSV, but not its workbook, then has a row of import ids. */
function isQuestionText(header: readonly string[], { cells }: Row, next: readonly string[] = []): boolean {
  const labelsIds = next.some((cell, i) => RESPONSE_ID.test(cell) && cells[i] && !/\d|^R_/.test(cells[i]));
  const repeatsName = (cell: string, i: number): boolean => columnKey(cell) === columnKey(header[i] ?? "");
  const labelsDate = cells.some((cell, i) => /^(Start|End|Recorded) Date$/.test(cell) && repeatsName(cell, i));
  const asks = (cell: string, i: number): boolean => /^Q\d/.test(header[i] ?? "") && cell.endsWith("?");
  const onlyAsks = cells.some(asks) && cells.every((cell, i) => asks(cell, i) || repeatsName(cell, i));
  return labelsIds || labelsDate || onlyAsks;
}

/** SurveyMonkey puts "Response", or the name of an option, under each question, and nothing under the respondent's id. */
function isOptionNames(header: readonly string[], { cells }: Row): boolean {
  const lacksId = /^respond[ae]ntid$/.test(columnKey(header[0] ?? "")) && !cells[0];
  const plain = cells.filter((cell) => PLAIN_RESPONSE.test(cell));
  return lacksId || plain.length > (cells[0] ? 1 : 0) || cells.includes("Open-Ended Response");
}

/** A question with several options spans as many columns, and heads only the first. Each becomes "Question - Option". */
function withOptions(header: readonly string[], { cells }: Row): string[] {
  let question = "";
  return Array.from({ length: Math.max(header.length, cells.length) }, (_, i) => {
    const own = header[i] ?? "";
    const option = cells[i] ?? "";
    question = own || question;
    const spans = !own || (!header[i + 1] && cells[i + 1]);
    return option && spans && !PLAIN_RESPONSE.test(option) ? `${question} - ${option}` : own;
  });
}

/** How many of the first rows still belong to the header, and the names of the columns with them. */
export function subheaders(header: string[], rows: readonly Row[]): { count: number; names: string[] } {
  const [first, second] = rows;
  const importIds = rows.slice(0, 2).findIndex(({ cells }) => cells.some((cell) => IMPORT_ID.test(cell)));
  if (!first || importIds >= 0) return { count: importIds + 1, names: header };
  if (isOptionNames(header, first)) return { count: 1, names: withOptions(header, first) };
  const isUnits = first.cells.length > 1 && first.cells.every((cell) => !cell || UNIT.test(cell));
  return { count: isUnits || isQuestionText(header, first, second?.cells) ? 1 : 0, names: header };
}
