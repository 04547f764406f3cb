import type { Bounds } from "../../analysis/score.ts";
import { optionList, optionMeant } from "../../engine/fields/enum.ts";
import type { Scoring } from "../../engine/fields/field-type.ts";
import { type Field, typeOf } from "../../engine/fields/index.ts";
import { refuseProblems, SHOWN_PROBLEMS } from "../../error.ts";
import { mayBeCodes, readBoolean } from "../../spec/table/cells.ts";
import { columnKey } from "../../spec/table/columns.ts";
import { amountIn } from "../../spec/table/grid.ts";
import { type CellReader, numberReader } from "../../spec/table/numbers.ts";
import { parseTable, type Table, type TableSource } from "../../spec/table/table.ts";
import { quoted } from "../../text/words.ts";
import { SEEN_COLUMN } from "./sheet.ts";
import type { SurveyQuestion } from "./survey/question.ts";
import { questionScoring } from "./survey/scoring.ts";

const NO_ANSWER = /^(|-|#?n\/?a|nan|null)$/i;

export interface RealAnswer {
  /** Absent where the cards are nobody in particular. */
  unit?: string;
  /** Yes is 1 and no is 0. */
  value: number;
}

type RowProblem = [row: number, text: string];

function boundedReader({ min = -Infinity, max = Infinity }: Bounds, { delimiter }: Table, cells: string[]): CellReader {
  const fits = (value: number): boolean => value >= min && value <= max;
  const read = numberReader(cells, delimiter, fits);
  return (cell) => {
    const value = read(cell);
    if (typeof value === "string" || fits(value)) return value;
    return `must be ${value < min ? `at least ${min}` : `at most ${max}`}, as for the panel, not ${cell}.`;
  };
}

/** A person's answer to a scale or an NPS question scores as a vote would. */
function optionReader(question: SurveyQuestion): CellReader {
  const { score } = questionScoring(question, "votes") as Scoring;
  return (cell) => {
    const option = optionMeant(cell, question.options, true) as string;
    return question.options.includes(option)
      ? score(option)
      : `must be one of ${optionList(question.options)}, not ${quoted(cell)}.`;
  };
}

function readerFor(field: Field | SurveyQuestion, sheet: Table, cells: string[]): CellReader {
  if ("ask" in field) return optionReader(field);
  if (typeOf(field).counting?.key === "rate") {
    return (cell) => {
      const said = readBoolean(cell);
      return said === undefined ? `must be yes or no, true or false, 1 or 0, not ${quoted(cell)}.` : Number(said);
    };
  }
  const readNumber = boundedReader(field as Bounds, sheet, cells);
  if (!typeOf(field).isWhole) return readNumber;
  return (cell) => (mayBeCodes(cell) ? `must be one whole number, not ${quoted(cell)}.` : readNumber(cell));
}

/** Each row's unit. A `row` column, as the sample sheet has, must agree, which catches the sheet of another run. */
function unitsIn({ header, rows, positions }: Table, people: ReadonlyMap<string, number>, problems: RowProblem[]) {
  const units = new Map([...people.keys()].map((unit) => [unit.toLowerCase(), unit]));
  const rowColumn = header.findIndex((name, i) => columnKey(name) === "row" && !positions.includes(i));
  const seen = new Map<string | undefined, number>();
  return rows.map(({ number, cells }) => {
    const [typed = "", claimed] = [cells[positions[1] as number], cells[rowColumn]];
    const unit = units.get(typed.toLowerCase());
    const refuse = (problem: string): number => problems.push([number, `id ${quoted(typed)} ${problem}`]);
    if (!unit) refuse(`is no unit of this run. Use unit ids, such as ${people.keys().next().value}.`);
    else if (seen.has(unit)) refuse(`is also in row ${seen.get(unit)}. Give each person one row.`);
    else if (claimed && Number(claimed) !== people.get(unit))
      refuse(`was dealt from row ${people.get(unit)}, not ${claimed}. Use the sheet drawn for this run.`);
    seen.set(unit, number);
    return unit;
  });
}

/** A person who was dealt more than once is asked once, and that answer fills each of their blank lines. */
function spreadOverPeople(cells: string[], persons: (number | undefined)[]): string[] {
  const answered = [...cells.entries()].filter(([, cell]) => !NO_ANSWER.test(cell));
  const answers = new Map(answered.map(([i, cell]) => [persons[i], cell]));
  answers.delete(undefined);
  return cells.map((cell, i) => (NO_ANSWER.test(cell) ? (answers.get(persons[i]) ?? cell) : cell));
}

/** The lines of one person must agree. */
function disagreements(values: (number | string)[], persons: (number | undefined)[], { rows }: Table): RowProblem[] {
  const firstLines = new Map([...persons.entries()].reverse().map(([line, person]) => [person, line]));
  return persons.flatMap((person, line): RowProblem[] => {
    const first = firstLines.get(person) as number;
    const isBlank = typeof values[line] === "string";
    if (isBlank || values[first] === values[line]) return [];
    const problem = `this is the same person as row ${rows[first]?.number}, with another answer. Keep one answer.`;
    return [[rows[line]?.number as number, problem]];
  });
}

/** Reads real people's answers to one field. `people` gives each unit's row, for a panel dealt from a population. */
export function parseRealAnswers(
  source: TableSource,
  name: string,
  field: Field | SurveyQuestion,
  people?: ReadonlyMap<string, number>,
): { answers: RealAnswer[]; blank: number; notes: string[] } {
  const sheet = parseTable(source, people ? [name, "id"] : [name]);
  const problems: RowProblem[] = [];
  const units = people ? unitsIn(sheet, people, problems) : [];
  const typed = sheet.rows.map((row) => amountIn(row, sheet.positions[0] as number));
  const persons = units.map((unit) => people?.get(unit ?? ""));
  const column = spreadOverPeople(typed, persons);
  const read = readerFor(field, sheet, column);
  const answers = column.flatMap((cell, i) => {
    if (NO_ANSWER.test(cell)) return [];
    const value = read(cell);
    if (typeof value === "string") problems.push([sheet.rows[i]?.number as number, `${name} ${value}`]);
    return [{ unit: units[i], value: Number(value) }];
  });
  if (problems.length === 0)
    problems.push(...disagreements(column.map(read), persons, sheet).slice(0, SHOWN_PROBLEMS + 1));
  refuseProblems(problems.sort((a, b) => a[0] - b[0]).map(([row, text]) => `${source.name}: row ${row}: ${text}`));
  // A sheet that draws nobody comes with spare lines, and an empty one is no person.
  const spare = !people && sheet.header.includes(SEEN_COLUMN) ? column.filter((cell) => !cell).length : 0;
  return { answers, blank: column.length - answers.length - spare, notes: sheet.notes };
}
