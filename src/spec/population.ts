import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { type CardValue, fieldName } from "./card.ts";
import { RESERVED_FIELDS } from "./profile.ts";
import { invalidInput } from "./source.ts";
import { plainAmounts } from "./table/amounts.ts";
import { typedColumn } from "./table/cells.ts";
import { fieldOf, fieldsOf } from "./table/columns.ts";
import { leftOut, type Row } from "./table/grid.ts";
import { numberReader } from "./table/numbers.ts";
import { parseTable, type Table, type TableSource } from "./table/table.ts";

/** Real people, column by column. Nothing outside the chosen columns is kept. */
export interface Population {
  /** Each person's row, as a spreadsheet numbers it. */
  rows: number[];
  columns: { field: string; values: CardValue[] }[];
  /** Each person's weight, which is above 0. */
  weights?: number[];
  /** What was left out, and which fields are not named as their columns are. */
  notes: string[];
}

function nameProblems({ names, positions }: Table, fields: readonly string[]): string[] {
  return fields.flatMap((field, i) => {
    const start = `--columns names ${quoted(names[i])}`;
    if (positions.indexOf(positions[i] as number) < i) return `${start} twice.`;
    if (RESERVED_FIELDS.includes(field)) return `${start}, which Moot keeps for itself. Leave it out, or rename it.`;
    const problem = fieldName.safeParse(field).error?.issues[0]?.message;
    return problem ? `${start}, but a card field ${problem}. Rename the column.` : [];
  });
}

/** A footnote would otherwise be dealt as a person. It fills only the first column, with words that no full row has there. */
function refuseFootnotes(name: string, rows: readonly Row[], width: number): void {
  if (width <= 2) return;
  const hasOnlyFirstCell = ({ cells }: Row): boolean => cells.findLastIndex(Boolean) === 0;
  const values = new Set(rows.filter((row) => !hasOnlyFirstCell(row)).map(({ cells }) => cells[0]));
  const isProse = (cell = ""): boolean => /\p{L}/u.test(cell) && !values.has(cell);
  const footnotes = rows.filter((row) => hasOnlyFirstCell(row) && isProse(row.cells[0]));
  const problemOf = ({ number, cells }: Row) => `row ${number} holds only ${quoted(cells[0])}`;
  refuseProblems(footnotes.map((row) => `${name}: ${problemOf(row)}. Fill it in, or delete it.`));
}

/** "Pro" and "pro" are one group, under the spelling that comes first. */
function unifySpelling(cells: string[]): string[] {
  const first = new Map(cells.toReversed().map((cell) => [cell.toLowerCase(), cell]));
  return cells.map((cell) => first.get(cell.toLowerCase()) ?? cell);
}

/** Splits the weight's column, which is the last that was asked for, from those that become card fields. */
function withoutWeight(table: Table): Table {
  const positions = table.positions.slice(0, -1);
  if (positions.includes(table.positions.at(-1) as number))
    throw invalidInput(`--columns names the weight, ${quoted(table.names.at(-1))}, which is never sent. Leave it out.`);
  return { ...table, names: table.names.slice(0, -1), positions };
}

/** The weight of each row, from the last column that was asked for. */
function readWeights(file: string, { names, positions, delimiter }: Table, rows: readonly Row[]): Map<Row, number> {
  const written = rows.map((row) => (row.unformatted ?? row.cells)[positions.at(-1) as number] ?? "");
  const cells = written.some((cell) => /[\p{Sc}%]/u.test(cell)) ? plainAmounts(written) : written;
  const readNumber = numberReader(cells, delimiter);
  const weights = cells.map((cell) => {
    if (!cell) return "is blank. Fill it in; 0 leaves the row out.";
    const weight = readNumber(cell);
    return typeof weight === "number" && weight < 0 ? `must be 0 or more, not ${cell}.` : weight;
  });
  const problems = weights.flatMap((weight, i) =>
    typeof weight === "string" ? `${file}: row ${rows[i]?.number}: ${quoted(names.at(-1))} ${weight}` : [],
  );
  refuseProblems(problems);
  if (rows.length > 0 && !weights.some(Boolean))
    throw invalidInput(`${file}: ${quoted(names.at(-1))} is 0 in every row. Name another column with --weight.`);
  return new Map(rows.map((row, i) => [row, weights[i] as number]));
}

const numbersOf = (rows: readonly Row[]): number[] => rows.map(({ number }) => number);

export function parsePopulation(source: TableSource, columns: readonly string[], weight?: string): Population {
  if (columns.length === 0)
    throw invalidInput("--population needs --columns, such as --columns age,plan. Only those columns are sent.");
  const whole = parseTable(source, weight ? [...columns, weight] : columns);
  const table = weight ? withoutWeight(whole) : whole;
  const { header, names, positions, delimiter } = table;
  const fields = fieldsOf(names);
  refuseProblems(nameProblems(table, fields));
  const isPerson = ({ cells }: Row): boolean => positions.some((position) => cells[position]);
  const listed = table.rows.filter(isPerson);
  if (table.hasLayout) refuseFootnotes(source.name, listed, header.length);
  const weights = weight ? readWeights(source.name, whole, listed) : undefined;
  const people = listed.filter((row) => weights?.get(row) !== 0);
  const weightless = listed.filter((row) => weights?.get(row) === 0);
  const blank = table.rows.filter((row) => !isPerson(row));
  const renamed = names.flatMap((name, i) =>
    fieldOf(name) === fields[i] ? [] : `The column ${quoted(name)} is the card field ${fields[i]}.`,
  );
  return {
    rows: numbersOf(people),
    columns: positions.map((position, i) => ({
      field: fields[i] as string,
      values: typedColumn(unifySpelling(people.map(({ cells }) => cells[position] ?? "")), delimiter),
    })),
    weights: weights && people.map((row) => weights.get(row) as number),
    notes: [
      ...table.notes,
      ...leftOut(source.name, numbersOf(blank), "blank in every chosen column"),
      ...leftOut(source.name, numbersOf(weightless), "a weight of 0"),
      ...renamed,
    ],
  };
}
