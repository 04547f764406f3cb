import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { type CardValue, fieldName } from "./card.ts";
import { columnKey, fieldOf, parseCsv, type Row, typedColumn } from "./csv.ts";
import { RESERVED_FIELDS } from "./profile.ts";
import type { Source } from "./source.ts";

/** Real people, column by column. Nothing outside the chosen columns is kept. */
export interface Population {
  /** Each person's row, as a spreadsheet numbers it. */
  rows: number[];
  columns: { field: string; values: CardValue[] }[];
}

function nameProblems(column: string, at: number, columns: readonly string[]): string[] {
  const field = fieldOf(column);
  const start = `--columns names ${quoted(column)}`;
  if (columns.map(columnKey).indexOf(columnKey(column)) < at) return [`${start} twice.`];
  if (RESERVED_FIELDS.includes(field)) return [`${start}, which Moot keeps for itself. Leave it out, or rename it.`];
  const fault = fieldName.safeParse(field).error?.issues[0]?.message;
  return fault ? [`${start}, but a card field ${fault}. Rename the column.`] : [];
}

/** "Pro" and "pro" are one group, under the spelling that comes first. */
function oneSpelling(cells: string[]): string[] {
  const first = new Map(cells.toReversed().map((cell) => [cell.toLowerCase(), cell]));
  return cells.map((cell) => first.get(cell.toLowerCase()) ?? cell);
}

export function parsePopulation(source: Source, columns: readonly string[]): Population {
  if (columns.length === 0)
    refuseProblems(["--population needs --columns, such as --columns age,plan. Only those columns are sent."]);
  refuseProblems(columns.flatMap(nameProblems));
  const { header, rows, positions } = parseCsv(source, columns);
  // A footnote would otherwise be dealt as a person.
  const isNote = ({ cells }: Row): boolean =>
    (header.length > 2 || cells.length < header.length) && cells.findLastIndex(Boolean) === 0;
  refuseProblems(
    rows
      .filter(isNote)
      .map(
        ({ number, cells }) =>
          `${source.name}: row ${number} holds only ${quoted(cells[0])}. Fill it in, or delete it.`,
      ),
  );
  return {
    rows: rows.map(({ number }) => number),
    columns: positions.map((position, i) => ({
      field: fieldOf(columns[i] as string),
      values: typedColumn(oneSpelling(rows.map(({ cells }) => cells[position] ?? ""))),
    })),
  };
}
