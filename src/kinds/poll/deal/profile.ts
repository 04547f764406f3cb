import { sum } from "../../../analysis/describe.ts";
import { pick, type RandomStream, randomStream, shuffled } from "../../../analysis/random.ts";
import { type Card, unitId } from "../../../spec/card.ts";
import type { Dimension, Profile, Range } from "../../../spec/profile.ts";
import { avoidExclusions } from "./exclusions.ts";

export interface Deal {
  n: number;
  seed: number;
  idPrefix: string;
}

/** Largest remainder, ties by declaration order. */
export function quotas(shares: readonly number[], n: number): number[] {
  const floors = shares.map((share) => Math.floor(share * n));
  const spare = n - sum(floors);
  const byRemainder = shares.map((share, i) => ({ i, rest: (share * n) % 1 })).sort((a, b) => b.rest - a.rest);
  const favoured = new Set(byRemainder.slice(0, spare).map(({ i }) => i));
  return floors.map((floor, i) => floor + Number(favoured.has(i)));
}

/** For each card, the position of its value in the dimension. */
function dealColumn({ values }: Dimension, n: number, stream: RandomStream): number[] {
  const shares = values.map(({ share }) => share);
  const column = quotas(shares, n).flatMap((quota, value) => Array<number>(quota).fill(value));
  return shuffled(column, stream);
}

function sample([low, high]: Range, stream: RandomStream): number {
  if (Number.isInteger(low) && Number.isInteger(high)) return low + stream.below(high - low + 1);
  return Math.min(high, Math.max(low, Math.round((low + stream.fraction() * (high - low)) * 100) / 100));
}

/** The same profile, n and seed always give the same cards, with each value's quota met exactly. */
export function dealProfile(profile: Profile, { n, seed, idPrefix }: Deal): Card[] {
  const stream = randomStream(seed);
  const columns = profile.dimensions.map((dimension) => dealColumn(dimension, n, stream));
  avoidExclusions(profile, columns, randomStream(`${seed}:exclude`));
  const hasNotes = profile.dimensions.map(({ values }) => values.some(({ note }) => note));
  return Array.from({ length: n }, (_, k) => {
    const card: Card = { id: unitId(idPrefix, k, n) };
    const sampleAll = (ranges: Record<string, Range> = {}): void => {
      for (const [name, range] of Object.entries(ranges)) card[name] = sample(range, stream);
    };
    for (const [d, { name, values }] of profile.dimensions.entries()) {
      const held = columns[d]?.[k] ?? 0;
      const { value, ranges, note = "" } = values[held] as Dimension["values"][number];
      card[name] = value;
      sampleAll(ranges);
      if (hasNotes[d]) card[`${name}_note`] = note;
    }
    sampleAll(profile.ranges);
    for (const [name, pool] of Object.entries(profile.pools ?? {})) card[name] = pick(pool, stream);
    return card;
  });
}
