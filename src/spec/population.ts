import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { type CardValue, fieldName } from "./card.ts";
import { RESERVED_FIELDS } from "./profile.ts";
import { typedColumn } from "./table/cells.ts";
import { fieldOf, fieldsOf } from "./table/columns.ts";
import { leftOut, type Row } from "./table/grid.ts";
import { parseTable, type Table, type TableSource } from "./table/table.ts";

/** Real people, column by column. Nothing outside the chosen columns is kept. */
interface Population {
  /** Each person's row, as a spreadsheet numbers it. */
  rows: number[];
  columns: { field: string; values: CardValue[] }[];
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

export function parsePopulation(source: TableSource, columns: readonly string[]): Population {
  if (columns.length === 0)
    refuseProblems(["--population needs --columns, such as --columns age,plan. Only those columns are sent."]);
  const table = parseTable(source, columns);
  const { header, names, positions, delimiter } = table;
  const fields = fieldsOf(names);
  refuseProblems(nameProblems(table, fields));
  const isPerson = ({ cells }: Row): boolean => positions.some((position) => cells[position]);
  const people = table.rows.filter(isPerson);
  if (table.hasLayout) refuseFootnotes(source.name, people, header.length);
  const blank = table.rows.filter((row) => !isPerson(row)).map(({ number }) => number);
  const renamed = names.flatMap((name, i) =>
    fieldOf(name) === fields[i] ? [] : `The column ${quoted(name)} is the card field ${fields[i]}.`,
  );
  return {
    rows: people.map(({ number }) => number),
    columns: positions.map((position, i) => ({
      field: fields[i] as string,
      values: typedColumn(unifySpelling(people.map(({ cells }) => cells[position] ?? "")), delimiter),
    })),
    notes: [...table.notes, ...leftOut(source.name, blank, "blank in every chosen column"), ...renamed],
  };
}
