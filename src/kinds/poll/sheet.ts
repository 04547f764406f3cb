import type { Variant } from "../../engine/study.ts";
import { invalidInput } from "../../spec/source.ts";
import { positionsOf } from "../../spec/table/columns.ts";
import { parseTable, type TableSource } from "../../spec/table/table.ts";
import { inert, oneLine } from "../../text/escape.ts";
import { either, some } from "../../text/words.ts";

// A sheet for real answers says which version and price it is for, since it may come back weeks later.

export const SEEN_COLUMN = "what they see";

const bare = (name: string): string => oneLine(inert(name)).replace(/^“(.*)”$/, "$1");

/** The quotes keep a spreadsheet from reading a price as a number. */
export const seenCell = ({ name }: Variant): string => `“${oneLine(inert(name))}”`;

/** The place of the variant that a sheet is for, if it says. */
export function variantInSheet(source: TableSource, field: string, variants: Variant[]): number | undefined {
  const { header, rows } = parseTable(source, [field]);
  const [column = -1] = positionsOf(header, SEEN_COLUMN);
  const names = [...new Set(rows.map(({ cells }) => bare(cells[column] ?? "")))].filter(Boolean);
  const said = names.map((name) => `“${name}”`);
  if (names.length > 1)
    throw invalidInput(`${source.name} mixes ${some(said)} under "${SEEN_COLUMN}". Keep the people who saw one.`);
  if (names.length === 0) return undefined;
  const place = variants.map(seenCell).indexOf(said[0] as string);
  if (place >= 0) return place;
  throw invalidInput(`${source.name} is for ${either(said)}, which this run did not show. Use this run's own sheet.`);
}
