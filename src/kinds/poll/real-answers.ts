import type { Bounds } from "../../analysis/score.ts";
import { type Field, typeOf } from "../../engine/fields/index.ts";
import { refuseProblems } from "../../error.ts";
import { mayBeCodes, mayBeThousands, readBoolean } from "../../spec/table/cells.ts";
import { columnKey } from "../../spec/table/columns.ts";
import { parseTable, type Table, type TableSource } from "../../spec/table/table.ts";
import { quoted } from "../../text/words.ts";

const NO_ANSWER = /^(|-|#?n\/?a|nan|null)$/i;
const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;

export interface RealAnswer {
  /** Absent where the cards are nobody in particular. */
  unit?: string;
  /** Yes is 1 and no is 0. */
  value: number;
}

/** Gives a cell's value, or else what is wrong with it. */
type Reader = (cell: string) => number | string;
type RowProblem = [row: number, text: string];

function numberReader({ min = -Infinity, max = Infinity }: Bounds, marks: string[]): Reader {
  const fits = (value: number): boolean => value >= min && value <= max && Number.isFinite(value);
  return (cell) => {
    if (!NUMBER.test(cell)) return `must be a plain number, such as 1234.5, not ${quoted(cell)}.`;
    const [value, whole] = [Number(cell.replace(",", ".")), Number(cell.replace(/[.,]/, ""))];
    if (mayBeThousands(cell) && fits(whole) && !marks.some((mark) => cell.includes(mark)))
      return `is ${cell}, which may mean ${whole} or ${value}. Write ${whole}, or ${cell}0.`;
    if (fits(value)) return value;
    return `must be ${value < min ? `at least ${min}` : `at most ${max}`}, as for the panel, not ${cell}.`;
  };
}

function readerFor(field: Field, { delimiter = "," }: Table, cells: string[]): Reader {
  if (typeOf(field).counting?.measure === "rate") {
    return (cell) => {
      const said = readBoolean(cell);
      return said === undefined ? `must be yes or no, true or false, 1 or 0, not ${quoted(cell)}.` : Number(said);
    };
  }
  // A mark is decimal where another cell, such as 4,5, shows it; a dot also where no other mark than a comma separates the cells.
  const clear = cells.filter((cell) => NUMBER.test(cell) && !mayBeThousands(cell));
  const shown = [".", ","].filter((mark) => clear.some((cell) => cell.includes(mark)));
  const marks = shown.length === 0 && delimiter === "," ? ["."] : shown;
  const readNumber = numberReader(field as Bounds, marks);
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

/** Reads real people's answers to one field. `people` gives each unit's row, for a panel dealt from a population. */
export function parseRealAnswers(
  source: TableSource,
  name: string,
  field: Field,
  people?: ReadonlyMap<string, number>,
): { answers: RealAnswer[]; blank: number; notes: string[] } {
  const sheet = parseTable(source, people ? [name, "id"] : [name]);
  const column = sheet.rows.map(({ cells }) => cells[sheet.positions[0] as number] ?? "");
  const read = readerFor(field, sheet, column);
  const problems: RowProblem[] = [];
  const units = people ? unitsIn(sheet, people, problems) : [];
  const answers = column.flatMap((cell, i) => {
    if (NO_ANSWER.test(cell)) return [];
    const value = read(cell);
    if (typeof value === "string") problems.push([sheet.rows[i]?.number as number, `${name} ${value}`]);
    return [{ unit: units[i], value: Number(value) }];
  });
  refuseProblems(problems.sort((a, b) => a[0] - b[0]).map(([row, text]) => `${source.name}: row ${row}: ${text}`));
  return { answers, blank: column.length - answers.length, notes: sheet.notes };
}
