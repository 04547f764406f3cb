import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { quoted } from "../text/words.ts";
import { type Card, fieldName, scalar, taskId } from "./card.ts";
import { parseSource } from "./document.ts";
import { check, type Problem, placeOf } from "./problems.ts";
import { overlaps, portablePath } from "./scope.ts";
import { MAX_UNITS, type Source } from "./source.ts";
import { typedColumn } from "./table/cells.ts";
import { columnKey, fieldsOf } from "./table/columns.ts";
import { isJsonLines } from "./table/records.ts";
import { parseTable, type TableSource } from "./table/table.ts";

export const MAX_COLUMNS = 100;

const unitSchema = z
  .object({
    id: taskId,
    scope: z
      .union([portablePath, z.array(portablePath).min(1).max(20)], "must be a path, or a list of 1 to 20 paths")
      .describe("Where this unit may write. No scope may contain another."),
  })
  .catchall(scalar);

/** These rules run even where a unit is malformed, so that every problem is reported at once. */
function* crossProblems(data: { units?: unknown }): Generator<Problem> {
  const units: Record<string, unknown>[] = Array.isArray(data.units) ? data.units.slice(0, MAX_UNITS).map(Object) : [];
  const ids = new Set<unknown>();
  const fields = new Set(["id", "scope"]);
  for (const [at, unit] of units.entries()) {
    if (unit.id && ids.has(unit.id))
      yield { path: ["units", at, "id"], message: `repeats ${quoted(unit.id)}. Ids must differ.` };
    ids.add(unit.id);
    for (const field of Object.keys(unit).filter((key) => !fields.has(key))) {
      fields.add(field);
      for (const { message } of check(fieldName, field).problems ?? []) yield { path: ["units", at, field], message };
    }
  }
  const claims = units.flatMap(({ id, scope }, at) =>
    [scope].flat().flatMap((path) => (typeof path === "string" && path ? [{ owner: quoted(id), path, at }] : [])),
  );
  for (const { inner, outer } of overlaps(claims)) {
    const other = `${quoted(outer.path)} of unit ${outer.owner}`;
    const message = `${quoted(inner.path)} overlaps ${other}. No scope may contain another.`;
    yield { path: ["units", inner.at, "scope"], message };
  }
}

/** The units of a fan-out. */
export const unitsSchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  units: z.array(unitSchema).min(1).max(MAX_UNITS),
});

/** A fan-out's units, as they are written. */
export interface UnitsInput {
  schemaVersion: 1;
  units: Card[];
}

function tableUnits(source: TableSource): { units: z.infer<typeof unitSchema>[]; notes: string[] } {
  const { header, rows, positions, delimiter, notes } = parseTable(source, ["id", "scope"]);
  if (rows.length > MAX_UNITS || header.findLastIndex(Boolean) >= MAX_COLUMNS)
    refuseProblems([`${source.name} may hold ${MAX_UNITS} units and ${MAX_COLUMNS} columns at most. Split it.`]);
  const keys = header.map(columnKey);
  const repeated = header.filter((_, i) => keys[i] && keys.indexOf(keys[i]) < i);
  refuseProblems(repeated.map((name) => `${source.name} has two columns named ${quoted(name)}. Rename one.`));
  const cellsAt = (position = 0): string[] => rows.map(({ cells }) => cells[position] ?? "");
  const [ids = [], scopes = []] = positions.map(cellsAt);
  const fields = fieldsOf(header);
  const others = fields.flatMap((field, i) =>
    keys[i] && !positions.includes(i) ? [{ field, values: typedColumn(cellsAt(i), delimiter) }] : [],
  );
  const units = ids.map((id, k) => ({
    id,
    scope: scopes[k] ? scopes[k].split(/[|;,\n]/).flatMap((path) => path.trim() || []) : undefined,
    ...Object.fromEntries(others.map(({ field, values }) => [field, values[k]])),
  }));
  const { value, problems = [] } = check(unitsSchema, { schemaVersion: 1, units });
  const place = ([, at, ...rest]: Problem["path"]): string =>
    at === undefined ? "the list of units" : `row ${rows[Number(at)]?.number}: ${placeOf(rest.slice(0, 1))}`;
  const all = [...problems, ...crossProblems({ units })];
  refuseProblems(all.map(({ path, message }) => `${source.name}: ${place(path)} ${message}`));
  return { units: value?.units ?? [], notes };
}

/** Moot's own units file is one object, in JSON or YAML. Anything else is a table. */
function isUnitsFile(source: Source): boolean {
  const { name, text } = source;
  if (/\.ya?ml$/i.test(name)) return true;
  if (/\.(csv|tsv)$/i.test(name) || /^\s*\[/.test(text) || isJsonLines(source)) return false;
  return /\.json$/i.test(name) || /^\s*\{|schemaVersion/.test(text);
}

/** The cards of a units file or a table, and what a table left out. A card's `scope` is always a list. */
export function parseUnits(source: TableSource): { cards: Card[]; notes: string[] } {
  const file = "text" in source && isUnitsFile(source) ? parseSource(source, unitsSchema, crossProblems) : undefined;
  const { units, notes } = file ? { units: file.units, notes: [] } : tableUnits(source);
  return { cards: units.map((unit) => ({ ...unit, scope: [unit.scope].flat() })), notes };
}
