import { MootError } from "../error.ts";
import { type Card, unitId } from "../spec/card.ts";
import { parsePopulation } from "../spec/population.ts";
import type { Source } from "../spec/source.ts";
import { count } from "../text/words.ts";
import type { Deal } from "./profile.ts";
import { randomStream, shuffled } from "./random.ts";

/** Deals whole rows without replacement. `rows` gives each card's row number, which is never part of a card. */
export function dealPopulation(
  source: Source,
  { columns, n, seed, idPrefix }: Deal & { columns: readonly string[] },
): { cards: Card[]; rows: number[] } {
  const population = parsePopulation(source, columns);
  const size = population.rows.length;
  if (n > size) {
    const advice = size ? `Nobody is dealt twice: use --n ${size} or less.` : "Add one row per person.";
    throw new MootError(
      "invalid-input",
      `${source.name} holds ${count(size, "person", "people")}, too few for a panel of ${n}. ${advice}`,
    );
  }
  const people = shuffled([...population.rows.keys()], randomStream(seed)).slice(0, n);
  return {
    cards: people.map((person, k) => ({
      id: unitId(idPrefix, k, n),
      ...Object.fromEntries(population.columns.map(({ field, values }) => [field, values[person]])),
    })),
    rows: people.map((person) => population.rows[person] as number),
  };
}
