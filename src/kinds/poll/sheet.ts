import type { Variant } from "../../engine/study.ts";
import { invalidInput } from "../../spec/source.ts";
import { positionsOf } from "../../spec/table/columns.ts";
import type { Table } from "../../spec/table/table.ts";
import { inert, oneLine } from "../../text/escape.ts";
import { either, quoted, some } from "../../text/words.ts";

// A sheet for real answers says which run, version and price it is for, since it may come back weeks later.

export const RUN_COLUMN = "drawn for";
export const SEEN_COLUMN = "what they see";

const bare = (name: string): string => oneLine(inert(name)).replace(/^“(.*)”$/, "$1");

/** The quotes keep a spreadsheet from reading a price as a number. */
export const seenCell = ({ name }: Variant): string => `“${oneLine(inert(name))}”`;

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
  const said = names.map((name) => `“${name}”`);
  if (names.length > 1)
    throw invalidInput(`${file} mixes ${some(said)} under "${SEEN_COLUMN}". Keep the people who saw one.`);
  if (names.length === 0) return undefined;
  const place = variants.map(seenCell).indexOf(said[0] as string);
  if (place >= 0) return place;
  throw invalidInput(`${file} is for ${either(said)}, which this run did not show. Use this run's own sheet.`);
}
