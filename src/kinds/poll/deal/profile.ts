import { quotas, repeated, seededQuotas } from "../../../analysis/quotas.ts";
import { pick, type RandomStream, randomStream, shuffled } from "../../../analysis/random.ts";
import { type Card, unitId } from "../../../spec/card.ts";
import type { Dimension, Profile, Range } from "../../../spec/profile.ts";
import { type DealtDimension, dealByCases } from "./cases.ts";
import { avoidExclusions } from "./exclusions.ts";

export interface Deal {
  n: number;
  seed: number;
  idPrefix: string;
}

/** For each dimension and card, the position of the card's value. */
function dealColumns({ dimensions, rounding }: Profile, n: number, stream: RandomStream): number[][] {
  const dealt: DealtDimension[] = [];
  for (const dimension of dimensions) {
    const shares = dimension.values.map(({ share }) => share);
    const counts = rounding === "seeded" ? seededQuotas(shares, n, stream) : quotas(shares, n);
    const column = dimension.cases ? dealByCases(dimension, counts, dealt, stream) : shuffled(repeated(counts), stream);
    dealt.push({ dimension, column });
  }
  return dealt.map(({ column }) => column);
}

function sample([low, high]: Range, stream: RandomStream): number {
  if (Number.isInteger(low) && Number.isInteger(high)) return low + stream.below(high - low + 1);
  return Math.min(high, Math.max(low, Math.round((low + stream.fraction() * (high - low)) * 100) / 100));
}

/** The same profile, n and seed always give the same cards. */
export function dealProfile(profile: Profile, { n, seed, idPrefix }: Deal): Card[] {
  const stream = randomStream(seed);
  const columns = dealColumns(profile, n, stream);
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
