import { ALPHA, zCritical } from "./distributions.ts";

/** The normal quantile for 80% power. */
const Z_POWER = 0.841621;
/** Before a run, a fifth of the cards that the gap leaves alone are assumed to change their answer anyway. */
const ASSUMED_NOISE = 0.2;

export const pairsAmong = (variants: number): number => Math.max(1, (variants * (variants - 1)) / 2);

export interface Effect {
  /** The mean of the paired differences, and their standard deviation. */
  gap: number;
  sd: number;
  /** Differences of yes/no answers, which the exact test decides. */
  binary: boolean;
}

/**
 * Units that find an effect four times in five, at the level that Holm gives the strongest of `tests` pairs.
 * For rates this is Connor's formula with a continuity term; for numbers, Guenther's correction for t.
 */
export function unitsNeeded({ gap, sd, binary }: Effect, tests: number): number {
  const z = zCritical(ALPHA / tests);
  const size = Math.abs(gap);
  if (!binary) return Math.ceil((((z + Z_POWER) * sd) / size) ** 2 + (z * z) / 2);
  const spread = z * Math.hypot(sd, size) + Z_POWER * sd;
  const unanimous = Math.log2((2 * tests) / ALPHA);
  return Math.ceil(Math.max(unanimous, ((spread + Math.sqrt(spread ** 2 + 4 * size)) / (2 * size)) ** 2));
}

/** About the smallest gap between two rates that this many paired units detect; null if they can detect none. */
export function detectableGap(units: number, variants: number, testsPerPair = 1): number | null {
  for (let thousandths = 1; thousandths <= 1000; thousandths += thousandths < 20 ? 1 : 10) {
    const gap = thousandths / 1000;
    const sd = Math.sqrt(Math.max(0, gap + ASSUMED_NOISE * (1 - gap) - gap * gap));
    if (unitsNeeded({ gap, sd, binary: true }, pairsAmong(variants) * testsPerPair) <= units) return gap;
  }
  return null;
}

/** The same for a mean, in standard deviations of the paired differences; null if there are too few units. */
export function detectableEffect(units: number, variants: number, testsPerPair = 1): number | null {
  const z = zCritical(ALPHA / (pairsAmong(variants) * testsPerPair));
  const spare = units - (z * z) / 2;
  return spare >= 1 ? (z + Z_POWER) / Math.sqrt(spare) : null;
}
