import type { Interval } from "./describe.ts";

/** The critical value for 95%. It is written out, so that the answer types load no statistics library. */
const Z_95 = 1.9599639845400545;

export interface YesCount {
  yes: number;
  of: number;
}

/** Wilson's score interval. Neither count need be whole. */
export function wilson({ yes, of }: YesCount, z = Z_95): Interval {
  const rate = yes / of;
  const pull = (z * z) / of;
  const centre = (rate + pull / 2) / (1 + pull);
  const half = (z * Math.sqrt((rate * (1 - rate)) / of + pull / (4 * of))) / (1 + pull);
  return [yes === 0 ? 0 : centre - half, yes === of ? 1 : centre + half];
}
