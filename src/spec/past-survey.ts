import * as z from "zod";
import { sum } from "../analysis/describe.ts";
import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { parseSource, readData } from "./document.ts";
import { check, placeOf } from "./problems.ts";
import { invalidInput } from "./source.ts";
import { columnKey } from "./table/columns.ts";
import { amountIn } from "./table/grid.ts";
import { type CellReader, numberReader } from "./table/numbers.ts";
import { parseTable, type Table, type TableSource } from "./table/table.ts";

export const MAX_QUESTIONS = 500;
const SHAPE = "It needs the columns text, options and counts, with a row for each option.";
/** What may stand between the options, and between the counts, of a question that has one row. */
const SEPARATORS = ["|", ";", "\n", ", "];
/** Survey tools give each question a row for its total. */
const TOTAL = /^(grand )?total( responses| respondents)?:?$/i;
const PERCENT = /\s*%$/;
/** Rounded percentages may add up to a little more than 100. */
const MOST_PERCENT = 105;

const isDistinct = (options: string[]): boolean => new Set(options).size === options.length;

const optionText = z.union([z.string().trim().min(1).max(500), z.number().transform(String)], "must be a text");

const questionSchema = z
  .object({
    text: z.string().trim().min(1).max(20_000),
    options: z.array(optionText).min(2).max(50).refine(isDistinct, "must not list an option twice"),
    counts: z.array(z.number().min(0).max(1e12)).refine((counts) => sum(counts) > 0, "must have a count above zero"),
  })
  .refine(({ options, counts }) => options.length === counts.length, "must have one count for each option");

const questionList = z.array(questionSchema).min(1).max(MAX_QUESTIONS);

/** A question that real people answered, and how many chose each option. */
export type PastQuestion = z.infer<typeof questionSchema>;

/** A past survey, as it is written. */
export type PastSurveyInput = z.input<typeof questionList> | { questions: z.input<typeof questionList> };

interface RowsOfQuestion {
  row: number;
  text: string;
  options: string[];
  counts: string[];
}

function columnOf(name: string, { header }: Table, plural: string): number {
  const position = header.findIndex((cell) => [plural, plural.slice(0, -1)].includes(columnKey(cell)));
  if (position < 0) throw invalidInput(`${name} has no column ${quoted(plural)}. ${SHAPE}`);
  return position;
}

/** A list in brackets, as JSON or Python writes it. */
const bracketed = (name: string, text: string): string[] => [readData({ name, text })].flat().map(String);

/** One option and its count, or a whole list of each. */
function listsIn(where: string, options: string, counts: string, separators = SEPARATORS): string[][] {
  if (/^\[.*\]$/s.test(counts)) return [options, counts].map((cell) => bracketed(where, cell));
  const separator = separators.find((mark) => counts.includes(mark));
  return [options, counts].map((cell) => (separator ? cell.split(separator).map((item) => item.trim()) : [cell]));
}

/** A row continues the question above it if its text is the same or blank, until an option comes again. */
function gather(name: string, table: Table): RowsOfQuestion[] {
  const positions = [table.positions[0] as number, columnOf(name, table, "options"), columnOf(name, table, "counts")];
  const questions: RowsOfQuestion[] = [];
  for (const line of table.rows) {
    const { number: row, cells } = line;
    const [text = "", optionCell = ""] = positions.map((position) => cells[position]);
    const countCell = amountIn(line, positions[2] as number);
    const above = questions.at(-1);
    const isTotal = TOTAL.test(optionCell || text);
    const opensQuestion = optionCell && text && text !== above?.text;
    if (isTotal && !opensQuestion) continue;
    const isHeading = isTotal || !(optionCell || countCell);
    const [options = [], counts = []] = isHeading ? [] : listsIn(`${name}, row ${row}`, optionCell, countCell);
    const isNextOption = options.length === 1 && !above?.options.includes(optionCell);
    if (above && (text === "" || (text === above.text && isNextOption))) {
      above.options.push(...options);
      above.counts.push(...counts);
    } else questions.push({ row, text, options, counts });
    if (questions.length > MAX_QUESTIONS || (above?.options.length ?? 0) > MAX_QUESTIONS) break;
  }
  return questions.map((question) => withBareCommas(name, question));
}

/** In a question's only row, a comma cannot be a decimal mark: one option is no question. */
function withBareCommas(name: string, question: RowsOfQuestion): RowsOfQuestion {
  if (question.options.length !== 1) return question;
  const [options = [], counts = []] = listsIn(name, question.options.join(), question.counts.join(), [","]);
  return { ...question, options, counts };
}

function countReader(cells: string[], delimiter = ","): CellReader {
  const hasDecimalCommas = delimiter !== "," || cells.some((cell) => /,(\d{1,2}|\d{4,})\b|^0,/.test(cell));
  const grouped = hasDecimalCommas ? /^[1-9]\d{0,2}(\s\d{3})+$/ : /^[1-9]\d{0,2}([\s,]\d{3})+$/;
  const bare = (cell: string): string => (grouped.test(cell) ? cell.replace(/\D/g, "") : cell.replace(PERCENT, ""));
  // Among hundreds of people, 1.300 may be a thousand however the cells are separated.
  const countsPeople = cells.some((cell) => /^\d+$/.test(cell) && Number(cell) > 100);
  const read = numberReader(cells.map(bare), countsPeople ? "" : delimiter);
  return (cell) => read(bare(cell));
}

function checkQuestion({ text, options, counts }: RowsOfQuestion, read: CellReader): PastQuestion | string[] {
  const numbers = counts.map(read);
  const unread = numbers.find((number) => typeof number === "string");
  if (unread) return [`a count ${unread}`];
  const { value, problems } = check(questionSchema, { text, options, counts: numbers });
  if (problems) return problems.map(({ path, message }) => `${placeOf(path) || "it"} ${message}`);
  const total = Math.round(sum(value.counts));
  if (counts.every((cell) => PERCENT.test(cell)) && total > MOST_PERCENT)
    return [`its shares add up to ${total}%. Leave out a question on which people could choose several options.`];
  return value;
}

function tableQuestions(source: TableSource): { questions: PastQuestion[]; notes: string[] } {
  const table = parseTable(source, ["text"]);
  const gathered = gather(source.name, table);
  if (gathered.length === 0 || gathered.length > MAX_QUESTIONS)
    throw invalidInput(`${source.name} must hold 1 to ${MAX_QUESTIONS} questions. ${SHAPE}`);
  const cells = gathered.flatMap(({ counts }) => counts);
  const read = countReader(cells, table.delimiter);
  const questions: PastQuestion[] = [];
  const problems: string[] = [];
  for (const rows of gathered) {
    const checked = checkQuestion(rows, read);
    const where = `${source.name}: the question in row ${rows.row}`;
    if (Array.isArray(checked)) problems.push(...checked.map((problem) => `${where}: ${problem}`));
    else questions.push(checked);
  }
  refuseProblems(problems);
  return { questions, notes: table.notes };
}

/** Reads a list of `{ text, options, counts }` from JSON, YAML or a table. */
export function parsePastSurvey(source: TableSource): { questions: PastQuestion[]; notes: string[] } {
  if ("sheets" in source || !(/\.(json|ya?ml)$/i.test(source.name) || /^\s*[[{]/.test(source.text)))
    return tableQuestions(source);
  if (Array.isArray(readData(source))) return { questions: parseSource(source, questionList), notes: [] };
  return { ...parseSource(source, z.object({ questions: questionList })), notes: [] };
}
