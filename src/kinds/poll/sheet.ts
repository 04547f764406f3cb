import type { Variant } from "../../engine/study.ts";
import { invalidInput } from "../../spec/source.ts";
import { positionsOf } from "../../spec/table/columns.ts";
import { headerIn, parseTable, type Table, type TableSource } from "../../spec/table/table.ts";
import { inert, oneLine } from "../../text/escape.ts";
import { either, inQuotes, quoted, some } from "../../text/words.ts";

// A sheet for real answers says which run, version and price it is for, since it may come back weeks later.

export const RUN_COLUMN = "drawn for";
export const SEEN_COLUMN = "what they see";

const bare = (name: string): string => oneLine(inert(name)).replace(/^\[(.*)\]$/, "$1");

/** The brackets keep a spreadsheet from reading a price as a number. */
export const seenCell = ({ name }: Variant): string => `[${oneLine(inert(name))}]`;

/** The column of answers is named by the field, or else by the question's own words. */
export function answerColumn(source: TableSource, field: string, ask: string): string {
  const header = headerIn(source, [field, ask]);
  return [field, ask].find((name) => positionsOf(header, name).length > 0) ?? field;
}

/** For a panel from a list. A sheet with none of its ids was not drawn by Moot, and no renaming of columns helps. */
export function refuseOwnSheet(source: TableSource, units: string[]): void {
  const hasIds = positionsOf(headerIn(source, ["id"]), "id").length > 0;
  const ids = hasIds ? valuesUnder(parseTable(source, ["id"]), "id") : [];
  const known = new Set(units.map((unit) => unit.toLowerCase()));
  if (ids.some((id) => known.has(id.toLowerCase()))) return;
  const problem = `${source.name} is not Moot's own sheet, which has a column "id" with ids such as ${units[0]}.`;
  const why =
    "A panel from a list needs that sheet: each real answer is set beside the same person's simulated one, " +
    "and the correction holds only for people whom Moot drew at random.";
  throw invalidInput(`${problem} ${why} Get the sheet first, and fill it in. Use --sample 50 to draw it.`);
}

function valuesUnder({ header, rows }: Table, name: string): string[] {
  const [column = -1] = positionsOf(header, name);
  return [...new Set(rows.map(({ cells }) => bare(cells[column] ?? "")))].filter(Boolean);
}

/** Runs with one seed draw the same people, so ids and rows cannot tell their sheets apart. */
export function refuseOtherRun(file: string, sheet: Table, run: string): void {
  const other = valuesUnder(sheet, RUN_COLUMN).find((id) => id !== run);
  if (other === undefined) return;
  const advice = `Add it to that run. If both showed the same, delete the column "${RUN_COLUMN}".`;
  throw invalidInput(`${file} was drawn for another run, ${quoted(other)}. ${advice}`);
}

/** The place of the variant that a sheet is for, if it says. */
export function variantInSheet(file: string, sheet: Table, variants: Variant[]): number | undefined {
  const names = valuesUnder(sheet, SEEN_COLUMN);
  const said = names.map(inQuotes);
  if (names.length > 1)
    throw invalidInput(
      `${file} mixes ${some(said)} under "${SEEN_COLUMN}". Give a sheet for each, one after the other.`,
    );
  if (names.length === 0) return undefined;
  const place = variants.map(seenCell).indexOf(`[${names[0]}]`);
  if (place >= 0) return place;
  throw invalidInput(`${file} is for ${either(said)}, which this run did not show. Use this run's own sheet.`);
}
