import { optionMeant } from "../../engine/fields/enum.ts";
import { type Field, optionsOf, typeOf } from "../../engine/fields/index.ts";
import { refuseProblems, SHOWN_PROBLEMS } from "../../error.ts";
import { invalidInput, MAX_UNITS } from "../../spec/source.ts";
import { readBoolean } from "../../spec/table/cells.ts";
import { missingColumn, positionsOf } from "../../spec/table/columns.ts";
import { parseWholeTable, type Table, type TableSource } from "../../spec/table/table.ts";
import { shellWord } from "../../text/escape.ts";
import { quoted, some } from "../../text/words.ts";
import type { Item, ItemsDefinition, ItemVote } from "./definition.ts";
import { holdsAnswers, type VotedField } from "./give-away.ts";

/** A file of items, and the places of its two special columns. */
interface ItemTable extends Pick<Table, "header" | "rows" | "notes"> {
  name: string;
  idAt?: number;
  goldAt?: number;
}

function* headerProblems({ name, header, rows }: ItemTable): Generator<string> {
  const seen = new Set<string>();
  for (const column of header.filter(Boolean)) {
    if (seen.has(column)) yield `${name} has two columns named ${quoted(column)}. Rename one.`;
    seen.add(column);
  }
  const isUnnamed = (cell: string, at: number): boolean => cell !== "" && !header[at];
  const stray = rows.find(({ cells }) => cells.some(isUnnamed));
  if (!stray) return;
  const place = `row ${stray.number} has a cell in column ${stray.cells.findIndex(isUnnamed) + 1}`;
  yield `${name}: ${place}, which has no name. Name or delete that column. The header must be the first row.`;
}

/** The column `id`, or else a first one such as `Ticket ID` that tells every row apart. */
function idPlace({ header, rows }: Pick<Table, "header" | "rows">): number | undefined {
  const [at] = positionsOf(header, "id");
  if (at !== undefined || !/(?:[ _-][iI]|[a-z]I)[dD]$/.test(header[0] ?? "")) return at;
  const ids = new Set(rows.map(({ cells }) => cells[0]).filter(Boolean));
  return ids.size === rows.length ? 0 : undefined;
}

export function parseItemTable(source: TableSource, gold?: string): ItemTable {
  const { name } = source;
  const { header, rows, notes, positions } = parseWholeTable(source, gold ? [gold] : []);
  if (rows.length > MAX_UNITS)
    throw invalidInput(`${name} has ${rows.length} items; the limit is ${MAX_UNITS}. Split it.`);
  const table = { name, header, rows, notes, idAt: idPlace({ header, rows }), goldAt: positions[0] };
  refuseProblems([...headerProblems(table)]);
  return table;
}

/** Why `{{item.NAME}}` cannot be filled in. */
export function placeholderProblem({ name: file, header, goldAt }: ItemTable, name: string): string | undefined {
  if (name === "") return undefined;
  const [at] = positionsOf(header, name);
  if (at === undefined) return `${file} ${missingColumn(header, name)}`;
  return at === goldAt ? `{{item.${name}}} would show the jurors the right answer. Remove it.` : undefined;
}

/** The places of the columns that a template names. `{{item}}`, or no placeholder at all, names all but the id and the gold. */
function shownPlaces({ header, idAt, goldAt }: ItemTable, names: string[]): number[] {
  const named = new Set(names.filter(Boolean).map((name) => positionsOf(header, name)[0]));
  const showsWhole = names.length === 0 || names.includes("");
  const isContent = (at: number): boolean => header[at] !== "" && at !== idAt && at !== goldAt;
  return [...header.keys()].filter((at) => named.has(at) || (showsWhole && isContent(at)));
}

/** Reads a cell as a value of the field. It gives nothing for a cell that no juror could have answered. */
function goldReader(field: Field): (cell: string) => ItemVote | undefined {
  const options = optionsOf(field);
  const validator = typeOf(field).validator(field, false);
  const valueIn = (cell: string): unknown => {
    if (options) return optionMeant(cell, options, false);
    return field.type === "boolean" ? readBoolean(cell) : Number(cell);
  };
  return (cell) => validator.safeParse(valueIn(cell)).data as ItemVote | undefined;
}

/** A column that seems to hold the right answers is shown only if the template names it, or if it is all there is. */
function* giveAwayProblems(table: ItemTable, names: string[], voted: VotedField): Generator<string> {
  const { header, rows } = table;
  const places = shownPlaces(table, names);
  if (places.length < 2) return;
  const named = names.filter(Boolean).map((name) => positionsOf(header, name)[0]);
  const readVote = goldReader(voted.field);
  const columnAt = (at: number) => ({ name: header[at] as string, cells: rows.map(({ cells }) => cells[at] ?? "") });
  const telling = places.filter((at) => !named.includes(at) && holdsAnswers(columnAt(at), voted, readVote));
  const others = places.filter((at) => !telling.includes(at)).map((at) => `{{item.${header[at]}}}`);
  for (const column of telling.map((at) => header[at] as string)) {
    yield `${table.name}: the column ${quoted(column)} seems to hold the right answers, and the jurors would see it. ` +
      `To hide it and score them against it, add --gold ${shellWord(column)}. ` +
      `To choose what they see, name the columns in the template or prompt: ${some(others) || "{{item.COLUMN}}"} ` +
      `in place of {{item}} leaves it out, and {{item.${column}}} shows it.`;
  }
}

/** Every row as an item, or an error that names the rows that cannot be one. `names` are those of the template's placeholders. */
export function itemsOf(
  table: ItemTable,
  names: string[],
  voted: VotedField,
): Pick<ItemsDefinition, "columns" | "items"> {
  const { field } = voted;
  const { name, header, rows, idAt, goldAt } = table;
  const places = shownPlaces(table, names);
  if (places.length === 0) throw invalidInput(`${name} has nothing to judge. Add a column with each item's text.`);
  const readGold = goldReader(field);
  const allowed = typeOf(field).describe(field, optionsOf(field));
  const rowById = new Map<string, number>();
  const problems: string[] = [];
  const items = rows.map(({ number, cells: all }): Item => {
    const refuse = (problem: string): void => {
      if (problems.length <= SHOWN_PROBLEMS) problems.push(`${name}: row ${number} ${problem}`);
    };
    const id = idAt === undefined ? String(number) : (all[idAt] ?? "");
    const cells = places.map((at) => all[at] ?? "");
    const label = goldAt === undefined ? "" : all[goldAt];
    const gold = label ? readGold(label) : undefined;
    if (id === "") refuse("has no id. Give it one.");
    else if (rowById.has(id)) refuse(`repeats the id ${quoted(id)} of row ${rowById.get(id)}. Ids must differ.`);
    else rowById.set(id, number);
    if (!cells.some(Boolean)) refuse("has nothing to judge. Fill it in, or delete it.");
    if (label && gold === undefined)
      refuse(`has the gold label ${quoted(label)}. Leave it blank, or make it ${allowed}.`);
    return { id, cells, gold };
  });
  refuseProblems(problems);
  refuseProblems([...giveAwayProblems(table, names, voted)]);
  if (goldAt !== undefined && items.every(({ gold }) => gold === undefined))
    throw invalidInput(
      `${name}: the column ${quoted(header[goldAt])} is empty. Label some items, or leave out --gold.`,
    );
  return { columns: places.map((at) => header[at] as string), items };
}
