import { halved } from "../../../analysis/balance.ts";
import { repeated, seededQuotas } from "../../../analysis/quotas.ts";
import { type RandomStream, randomStream, shuffled } from "../../../analysis/random.ts";
import { type Card, cardText, unitId } from "../../../spec/card.ts";
import { type Population, parsePopulation } from "../../../spec/population.ts";
import { invalidInput } from "../../../spec/source.ts";
import type { TableSource } from "../../../spec/table/table.ts";
import { count } from "../../../text/words.ts";
import { evenStarts, groupingFrom } from "../tally/groups.ts";
import type { Deal } from "./profile.ts";

/** A sample this large has the list's mix by chance. A smaller one is made by halving it. */
const LARGE_SAMPLE = 2000;

/** For each of some people: their group by each column, as the report would form them. */
function groupsOf(people: number[], columns: Population["columns"]): number[][] {
  const all = columns.flatMap(({ field, values }) => {
    const texts = people.map((person) => cardText(values[person]));
    return groupingFrom(
      field,
      texts.map((text) => [text]),
      evenStarts(texts),
    ).groups;
  });
  const groups = people.map((): number[] => []);
  for (const [group, [, places]] of all.entries()) for (const place of places) groups[place]?.push(group);
  return groups;
}

/**
 * Each person gets, on average, their weight's part of the n cards, and so does each group, as nearly as may be, in
 * every deal. Only someone whose part is more than one card can be dealt twice: holding them to one would leave them short.
 */
function draw({ rows, columns, weights }: Population, n: number, stream: RandomStream): number[] {
  const order = shuffled([...rows.keys()], stream);
  // Scaled down, so that their sum cannot overflow.
  const largest = weights?.reduce((a, b) => Math.max(a, b)) ?? 1;
  const scaled = order.map((person) => (weights?.[person] ?? 1) / largest);
  const halvings = Math.max(0, Math.ceil(Math.log2(LARGE_SAMPLE / n)));
  const large = seededQuotas(scaled, n * 2 ** halvings, stream);
  const people = order.filter((_, place) => large[place]);
  const groups = halvings ? groupsOf(people, columns) : [];
  let counts = large.filter(Boolean);
  for (let i = 0; i < halvings; i++) counts = halved(counts, groups, stream);
  return shuffled(
    repeated(counts).map((place) => people[place] as number),
    stream,
  );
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
): { cards: Card[]; rows: number[]; size: number; notes: string[] } {
  const population = parsePopulation(source, columns, weight);
  const { rows, weights, notes } = population;
  const size = rows.length;
  if (size === 0 || (n > size && !weights)) {
    const advice = size ? `Nobody is dealt twice: use --n ${size} or less.` : "Add one row per person.";
    const problem = `${source.name} holds ${count(size, "person", "people")}, too few for a panel of ${n}. ${advice}`;
    throw invalidInput([problem, ...notes].join("\n"));
  }
  const people = draw(population, n, randomStream(seed));
  const cards = people.map((person, k) => {
    const fields = population.columns.map(({ field, values }) => [field, values[person]]);
    return { id: unitId(idPrefix, k, n), ...Object.fromEntries(fields) };
  });
  return {
    cards,
    rows: people.map((person) => rows[person] as number),
    size,
    notes: [...notes, ...repeatNotes(people)],
  };
}
