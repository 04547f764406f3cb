import { groupBy, sum } from "../../../analysis/describe.ts";
import { repeated, seededQuotas } from "../../../analysis/quotas.ts";
import { type RandomStream, shuffled } from "../../../analysis/random.ts";
import type { Dimension } from "../../../spec/profile.ts";
import { invalidInput } from "../../../spec/source.ts";
import { quoted } from "../../../text/words.ts";

const FITTING_ROUNDS = 40;
/** Stands in for a used-up quota, so that a card which may hold no other value still gets one. */
const ALMOST_NONE = 1e-6;

/** The cards that one case applies to, and its weight for each value. */
interface Group {
  cards: number[];
  weights: number[];
}

/** A dimension that is dealt: for each card, the position of its value. */
export interface DealtDimension {
  dimension: Dimension;
  column: number[];
}

function matcher(
  when: Record<string, string | string[]>,
  earlier: readonly DealtDimension[],
): (card: number) => boolean {
  const parts = earlier
    .filter(({ dimension }) => Object.hasOwn(when, dimension.name))
    .map(({ dimension: { name, values }, column }) => {
      const isListed = values.map(({ value }) => [when[name]].flat().includes(value));
      return { column, isListed };
    });
  return (card) => parts.every(({ column, isListed }) => isListed[column[card] as number]);
}

/** The groups that rule out the most values come first, while there is still a choice. */
function groupsOf({ values, cases = [] }: Dimension, earlier: readonly DealtDimension[], n: number): Group[] {
  const matchers = cases.map(({ when }) => matcher(when, earlier));
  const byCase = groupBy(Array(n).keys(), (card) => String(matchers.findIndex((matches) => matches(card))));
  const shares = values.map(({ share }) => share);
  const groups = [...byCase].map(([at, cards]) => ({ cards, weights: cases[Number(at)]?.weights ?? shares }));
  const choices = ({ weights }: Group): number => weights.filter(Boolean).length;
  return groups.sort((a, b) => choices(a) - choices(b));
}

function scaledTo(total: number, weights: readonly number[]): number[] {
  const whole = sum(weights);
  return weights.map((weight) => (weight / whole) * total);
}

/** Iterative proportional fitting: each group's expected counts, such that together they fill the quotas. */
function fitted(groups: readonly Group[], quotas: readonly number[]): number[][] {
  const fitGroups = (table: number[][]) => groups.map(({ cards }, g) => scaledTo(cards.length, table[g] as number[]));
  let table = fitGroups(groups.map(({ weights }) => weights));
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const totals = quotas.map((_, value) => sum(table.map((counts) => counts[value] as number)));
    const factors = quotas.map((quota, value) => Math.max(quota, ALMOST_NONE) / (totals[value] || 1));
    if (quotas.every((quota, value) => Math.abs(quota - (totals[value] as number)) < 0.001)) break;
    table = fitGroups(table.map((counts) => counts.map((count, value) => count * (factors[value] as number))));
  }
  return table;
}

/** Rounding may leave a value a card or two short. More than that means that the profile contradicts itself. */
function refuseShortfall({ name, values }: Dimension, unfilled: readonly number[], n: number): void {
  const short = values.find((_, value) => (unfilled[value] as number) > 2 + n / 100);
  if (!short) return;
  const problem = `The cases of ${quoted(name)} allow ${quoted(short.value)} on too few cards for its share of ${short.share}.`;
  throw invalidInput(`${problem} Lower that share, or raise a weight of 0.`);
}

/**
 * Hands a dimension's quotas to the cards as its cases say, one group at a time. A weight of 0 always holds, even
 * where a quota is then missed.
 */
export function dealByCases(
  dimension: Dimension,
  quotas: readonly number[],
  earlier: readonly DealtDimension[],
  stream: RandomStream,
): number[] {
  const n = sum(quotas);
  const groups = groupsOf(dimension, earlier, n);
  const column = Array<number>(n).fill(0);
  let unfilled = quotas;
  for (const [g, { cards }] of groups.entries()) {
    const [expected = []] = fitted(groups.slice(g), unfilled);
    const counts = seededQuotas(expected, cards.length, stream);
    for (const [i, value] of shuffled(repeated(counts), stream).entries()) column[cards[i] as number] = value;
    unfilled = unfilled.map((quota, value) => quota - (counts[value] as number));
  }
  refuseShortfall(dimension, unfilled, n);
  return column;
}
