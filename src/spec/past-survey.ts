import * as z from "zod";
import { sum } from "../analysis/describe.ts";
import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { parseSource, readData } from "./document.ts";
import { check, placeOf } from "./problems.ts";
import { invalidInput } from "./source.ts";
import { columnKey } from "./table/columns.ts";
import { numberReader } from "./table/numbers.ts";
import { parseTable, type Table, type TableSource } from "./table/table.ts";

const MAX_QUESTIONS = 500;
const SHAPE = "It needs the columns text, options and counts, with a row for each option.";
/** What may stand between the options, and between the counts, of a question that has one row. */
const SEPARATORS = ["|", ";", "\n", ", "];

const isDistinct = (options: string[]): boolean => new Set(options).size === options.length;

const optionText = z.union([z.string().trim().min(1).max(500), z.number().transform(String)], "must be a text");

const questionSchema = z
  .object({
    text: z.string().trim().min(1).max(20_000),
    options: z.array(optionText).min(2).max(50).refine(isDistinct, "must not list an option twice"),
    counts: z.array(z.number().min(0)).refine((counts) => sum(counts) > 0, "must have a count above zero"),
  })
  .refine(({ options, counts }) => options.length === counts.length, "must have one count for each option");

const questionList = z.array(questionSchema).min(1).max(MAX_QUESTIONS);

/** A question that real people answered, and how many chose each option. */
export type PastQuestion = z.infer<typeof questionSchema>;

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

/** One option and its count, or a whole list of each. */
function listsIn(options: string, counts: string): string[][] {
  const separator = SEPARATORS.find((mark) => counts.includes(mark));
  return [options, counts].map((cell) => (separator ? cell.split(separator).map((item) => item.trim()) : [cell]));
}

/** A row continues the question above it if its text is the same or blank, until an option comes again. */
function gather(name: string, table: Table): RowsOfQuestion[] {
  const positions = [table.positions[0] as number, columnOf(name, table, "options"), columnOf(name, table, "counts")];
  const questions: RowsOfQuestion[] = [];
  for (const { number: row, cells } of table.rows) {
    const [text = "", optionCell = "", countCell = ""] = positions.map((position) => cells[position]);
    const [options = [], counts = []] = listsIn(optionCell, countCell);
    const above = questions.at(-1);
    const isSame = text === "" || (text === above?.text && !above.options.includes(options[0] ?? ""));
    if (above && isSame) {
      above.options.push(...options);
      above.counts.push(...counts);
    } else questions.push({ row, text, options, counts });
    if (questions.length > MAX_QUESTIONS || (above?.options.length ?? 0) > MAX_QUESTIONS) break;
  }
  return questions;
}

function tableQuestions(source: TableSource): { questions: PastQuestion[]; notes: string[] } {
  const table = parseTable(source, ["text"]);
  const gathered = gather(source.name, table);
  if (gathered.length === 0 || gathered.length > MAX_QUESTIONS)
    throw invalidInput(`${source.name} must hold 1 to ${MAX_QUESTIONS} questions. ${SHAPE}`);
  const bare = (cell: string): string => cell.replace(/\s*%$/, "");
  const read = numberReader(
    gathered.flatMap(({ counts }) => counts.map(bare)),
    table.delimiter,
  );
  const problems: string[] = [];
  const questions = gathered.map(({ row, text, options, counts }) => {
    const where = `${source.name}: the question in row ${row}`;
    // Survey tools close each question with its total.
    const end = /^total:?$/i.test(options.at(-1) ?? "") ? -1 : undefined;
    const numbers = counts.slice(0, end).map((cell) => read(bare(cell)));
    const unread = numbers.find((number) => typeof number === "string");
    const checked = check(questionSchema, { text, options: options.slice(0, end), counts: numbers });
    if (unread) problems.push(`${where}: a count ${unread}`);
    else
      for (const { path, message } of checked.problems ?? [])
        problems.push(`${where}: ${placeOf(path) || "it"} ${message}`);
    return checked.value as PastQuestion;
  });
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
