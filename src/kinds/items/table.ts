import type { ExportTable } from "../../engine/export.ts";
import type { State } from "../../engine/state.ts";
import type { ItemStudy } from "./definition.ts";
import type { ItemTally } from "./summarize.ts";
import { jobId } from "./voting.ts";

/** A row for each item: its verdict, each juror's vote, what the jurors saw, and the rest of their answers. */
export function itemsTable(
  { items, accuracy }: ItemTally,
  { definition, cards }: ItemStudy,
  state: State,
): ExportTable {
  const { primary, answer, columns } = definition;
  const otherFields = Object.keys(answer.fields).filter((field) => field !== primary);
  const votes = cards.map(({ id }) => ({ juror: id, field: primary }));
  const others = cards.flatMap(({ id }) => otherFields.map((field) => ({ juror: id, field })));
  const nameOf = ({ juror, field }: (typeof votes)[number]): string => `${juror}.${field}`;
  const own = ["id", "verdict", "unanimous", ...(accuracy ? ["gold"] : []), ...votes.map(nameOf)];
  const taken = new Set([...own, ...others.map(nameOf)]);
  const shown = columns.map((column) => (taken.has(column) ? `item.${column}` : column));

  function* eachRow(): Generator<unknown[]> {
    for (const [index, { id, verdict, unanimous, gold }] of items.entries()) {
      const said = ({ juror, field }: (typeof votes)[number]): unknown =>
        state.jobs.get(jobId(definition, index, juror))?.answer?.[field];
      const cells = definition.items[index]?.cells ?? [];
      yield [
        id,
        verdict ?? undefined,
        unanimous,
        ...(accuracy ? [gold] : []),
        ...votes.map(said),
        ...cells,
        ...others.map(said),
      ];
    }
  }
  const rows = { [Symbol.iterator]: eachRow };
  return { names: [...own, ...shown, ...others.map(nameOf)], rows, sheetRows: rows };
}
