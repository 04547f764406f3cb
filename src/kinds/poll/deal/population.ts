import { repeated, seededQuotas } from "../../../analysis/quotas.ts";
import { type RandomStream, randomStream, shuffled } from "../../../analysis/random.ts";
import { type Card, unitId } from "../../../spec/card.ts";
import { parsePopulation } from "../../../spec/population.ts";
import { invalidInput } from "../../../spec/source.ts";
import type { TableSource } from "../../../spec/table/table.ts";
import { count } from "../../../text/words.ts";
import type { Deal } from "./profile.ts";

/**
 * Each person gets, on average, their weight's part of the n cards. Only someone whose part is more than one card can
 * be dealt twice: holding them to one would leave them short.
 */
function drawByWeight(weights: readonly number[], n: number, stream: RandomStream): number[] {
  const order = shuffled([...weights.keys()], stream);
  // Scaled down, so that their sum cannot overflow.
  const largest = weights.reduce((a, b) => Math.max(a, b));
  const scaled = order.map((person) => (weights[person] as number) / largest);
  const people = repeated(seededQuotas(scaled, n, stream)).map((place) => order[place] as number);
  return shuffled(people, stream);
}

function repeatNotes(people: readonly number[]): string[] {
  const distinct = new Set(people).size;
  if (distinct === people.length) return [];
  const from = count(distinct, "person", "people");
  return [`The ${people.length} cards come from ${from}: a row that weighs more than one card is dealt again.`];
}

/** Deals whole rows. `rows` gives each card's row number, which is never part of a card. */
export function dealPopulation(
  source: TableSource,
  { columns, weight, n, seed, idPrefix }: Deal & { columns: readonly string[]; weight?: string },
): { cards: Card[]; rows: number[]; notes: string[] } {
  const population = parsePopulation(source, columns, weight);
  const { rows, weights, notes } = population;
  const size = rows.length;
  if (size === 0 || (n > size && !weights)) {
    const advice = size ? `Nobody is dealt twice: use --n ${size} or less.` : "Add one row per person.";
    const problem = `${source.name} holds ${count(size, "person", "people")}, too few for a panel of ${n}. ${advice}`;
    throw invalidInput([problem, ...notes].join("\n"));
  }
  const stream = randomStream(seed);
  const people = weights ? drawByWeight(weights, n, stream) : shuffled([...rows.keys()], stream).slice(0, n);
  const cards = people.map((person, k) => {
    const fields = population.columns.map(({ field, values }) => [field, values[person]]);
    return { id: unitId(idPrefix, k, n), ...Object.fromEntries(fields) };
  });
  return { cards, rows: people.map((person) => rows[person] as number), notes: [...notes, ...repeatNotes(people)] };
}
