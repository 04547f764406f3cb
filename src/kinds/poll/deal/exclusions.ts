import { pick, type RandomStream, swap } from "../../../analysis/random.ts";
import type { Profile } from "../../../spec/profile.ts";
import { invalidInput } from "../../../spec/source.ts";

/** The search gives up after this many trades in a row that fix nothing. */
const MAX_IDLE_TRADES = 100_000;

interface Column {
  /** Each card's value. */
  values: number[];
  /** The cards that hold each value in use. A trade swaps two entries. */
  holders: number[][];
  /** Where each card stands among the holders of its value. */
  places: number[];
}

interface Rule {
  at: number;
  parts: { column: Column; barred: boolean[] }[];
}

function indexed(values: number[]): Column {
  const holders: number[][] = Array.from({ length: values.reduce((a, b) => Math.max(a, b)) + 1 }, () => []);
  return { values, holders, places: values.map((value, card) => (holders[value] as number[]).push(card) - 1) };
}

/** Two cards exchange their values of one dimension, which keeps every quota. Doing it twice undoes it. */
function trade({ values, holders, places }: Column, i: number, j: number): void {
  swap(values, i, j);
  swap(places, i, j);
  for (const card of [i, j]) (holders[values[card] as number] as number[])[places[card] as number] = card;
}

function rulesOf({ dimensions, exclude = [] }: Profile, dealt: number[][]): Rule[] {
  const columns = dealt.map(indexed);
  return exclude.map((rule, at) => ({
    at,
    parts: dimensions.flatMap(({ name, values }, d) => {
      const barred = values.map(({ value }) => [rule[name]].flat().includes(value));
      return barred.includes(true) ? [{ column: columns[d] as Column, barred }] : [];
    }),
  }));
}

const noDeal = (n: number, { at }: Rule): string =>
  `No deal of ${n} cards was found that keeps every quota of the profile and avoids exclude[${at}]. ` +
  "Lower the shares of the values that it names, or loosen it. Where shares fit only just, try another --n.";

/**
 * Trades values between cards, in place, until none holds an excluded combination. A trade that only passes the
 * conflict on is kept, since fixing one can take a chain of cards; so, rarely, is one that adds a conflict.
 */
export function avoidExclusions(profile: Profile, dealt: number[][], stream: RandomStream): void {
  if (!profile.exclude?.length) return;
  const rules = rulesOf(profile, dealt);
  const broken = (card: number): Rule[] =>
    rules.filter(({ parts }) => parts.every(({ column, barred }) => barred[column.values[card] as number]));
  const cards = [...(dealt[0] ?? []).keys()];
  const suspects = cards.filter((card) => broken(card).length > 0);
  const listed = new Set(suspects);
  for (let excess = 0, idle = 0; suspects.length > 0; ) {
    swap(suspects, stream.below(suspects.length), suspects.length - 1);
    const card = suspects.at(-1) as number;
    const conflicts = broken(card);
    if (conflicts.length === 0) {
      listed.delete(suspects.pop() as number);
      continue;
    }
    idle += 1;
    if (idle > MAX_IDLE_TRADES) throw invalidInput(noDeal(cards.length, conflicts[0] as Rule));
    const { column } = pick(pick(conflicts, stream).parts, stream);
    // In rotation: any card, another card in conflict, and a holder of any value, so that rare values are found.
    const among = [cards, suspects, pick(column.holders, stream)][idle % 3] as number[];
    const other = among.length > 0 ? pick(among, stream) : card;
    const before = conflicts.length + broken(other).length;
    trade(column, card, other);
    const change = broken(card).length + broken(other).length - before;
    if (change > 0 && (excess > 2 || stream.below(50) > 0)) trade(column, card, other);
    else excess += change;
    if (excess < 0) [excess, idle] = [0, 0];
    if (listed.has(other) || broken(other).length === 0) continue;
    suspects.push(other);
    listed.add(other);
  }
}
