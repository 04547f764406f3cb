import { randomStream, shuffled } from "../../../analysis/random.ts";
import { MootError } from "../../../error.ts";
import { type Card, unitId } from "../../../spec/card.ts";
import { parsePopulation } from "../../../spec/population.ts";
import type { TableSource } from "../../../spec/table/table.ts";
import { count } from "../../../text/words.ts";
import type { Deal } from "./profile.ts";

/** Deals whole rows without replacement. `rows` gives each card's row number, which is never part of a card. */
export function dealPopulation(
  source: TableSource,
  { columns, n, seed, idPrefix }: Deal & { columns: readonly string[] },
): { cards: Card[]; rows: number[]; notes: string[] } {
  const population = parsePopulation(source, columns);
  const size = population.rows.length;
  if (n > size) {
    const advice = size ? `Nobody is dealt twice: use --n ${size} or less.` : "Add one row per person.";
    const problem = `${source.name} holds ${count(size, "person", "people")}, too few for a panel of ${n}. ${advice}`;
    throw new MootError("invalid-input", [problem, ...population.notes].join("\n"));
  }
  const people = shuffled([...population.rows.keys()], randomStream(seed)).slice(0, n);
  const cards = people.map((person, k) => {
    const fields = population.columns.map(({ field, values }) => [field, values[person]]);
    return { id: unitId(idPrefix, k, n), ...Object.fromEntries(fields) };
  });
  return { cards, rows: people.map((person) => population.rows[person] as number), notes: population.notes };
}
