import { createHash } from "node:crypto";
import { sum, variance } from "../../src/analysis/describe.ts";
import { tCritical } from "../../src/analysis/distributions.ts";
import { correct } from "../../src/analysis/ppi.ts";
import { wilson } from "../../src/analysis/wilson.ts";

/** Seeded fractions, by Marsaglia's xorshift: far quicker than the stream that deals cards. */
export function fractions(seed: string): () => number {
  let state = createHash("sha256").update(seed).digest().readInt32BE() || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

type Draw = (random: () => number) => number;

export interface Population {
  draw: Draw;
  truth: number;
  isRate?: boolean;
  bounds?: { min?: number; max?: number };
}

const normal: Draw = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

export const rate = (truth: number): Population => ({
  draw: (random) => Number(random() < truth),
  truth,
  isRate: true,
});

/** Answers from 1 upwards, with these chances. */
function scale(...chances: number[]): Population {
  const limits = chances.map((_, i) => sum(chances.slice(0, i)));
  return {
    draw(random) {
      const drawn = random();
      return limits.filter((limit) => limit <= drawn).length;
    },
    truth: sum(chances.map((chance, i) => chance * (i + 1))),
    bounds: { min: 1, max: chances.length },
  };
}

export const MEANS = {
  normal: { draw: normal, truth: 0 },
  "even scale": scale(0.1, 0.2, 0.4, 0.2, 0.1),
  "polarised scale": scale(0.5, 0, 0, 0, 0, 0, 0.5),
  "skewed scale": scale(0.05, 0.03, 0.07, 0.2, 0.65),
  "nearly unanimous scale": scale(0.04, 0, 0, 0.06, 0.9),
  exponential: { draw: (random) => -Math.log(random()), truth: 1 },
  lognormal: { draw: (random) => Math.exp(normal(random)), truth: Math.exp(0.5) },
  "mostly zero": { draw: (random) => (random() < 0.8 ? 0 : 100 * random()), truth: 10, bounds: { min: 0, max: 100 } },
} satisfies Record<string, Population>;

/** What a twin says when it does not copy its person. */
const ERRORS = {
  "at random": (_, other) => other(),
  "too high": (real, other) => Math.max(real, other(), other(), other()),
  "too low": (real, other) => Math.min(real, other(), other(), other()),
  "always 1": () => 1,
  "always 0": () => 0,
} satisfies Record<string, (real: number, other: () => number) => number>;

/** How a twin that states a share words its yes (1) or no (0). `drawn` is a random fraction. */
export const SHARES = {
  bold: (said, drawn) => 0.02 + 0.8 * said + 0.16 * drawn,
  timid: (said, drawn) => 0.3 + 0.1 * said + 0.05 * drawn,
  noisy: (said, drawn) => 0.4 * said + 0.6 * drawn,
} satisfies Record<string, (said: number, drawn: number) => number>;

export const ERROR_NAMES = Object.keys(ERRORS) as (keyof typeof ERRORS)[];

export interface Case {
  people: number;
  units: number;
  /** The chance that a twin copies its person's answer. */
  agreement: number;
  errs: keyof typeof ERRORS;
  /** For a rate: the twins state shares, where people say yes or no. */
  shares?: keyof typeof SHARES;
}

/** The panel's other units are a stretch of this many twins, which is quicker than drawing them each time. */
const POOL_PER_UNIT = 40;

/** How often the corrected interval holds the truth, and its width over Wilson's or Student's for the people alone. */
export function measure(population: Population, setup: Case, draws: number): { coverage: number; width: number } {
  const { draw, truth, isRate = false, bounds } = population;
  const { people, units, agreement, errs, shares } = setup;
  const random = fractions(JSON.stringify([truth, setup, draws]));
  const person = (): number => draw(random);
  const answerOf = (real: number): number => (random() < agreement ? real : ERRORS[errs](real, person));
  const twinOf = shares ? (real: number): number => SHARES[shares](answerOf(real), random()) : answerOf;
  const pool = Array.from({ length: POOL_PER_UNIT * units }, () => twinOf(person()));
  const t = tCritical(people - 1);
  let [covered, width, plainWidth] = [0, 0, 0];
  for (let i = 0; i < draws; i++) {
    const real = Array.from({ length: people }, person);
    const start = Math.floor(random() * (pool.length - units));
    const others = pool.slice(start, start + units - people);
    const { interval } = correct({ real, simulated: real.map(twinOf), others }, isRate, bounds);
    const [low, high] = interval ?? [Infinity, Infinity];
    if (low <= truth && truth <= high) covered += 1;
    if (interval) width += high - low;
    const [plainLow, plainHigh] = wilson({ yes: sum(real), of: people });
    plainWidth += isRate ? plainHigh - plainLow : 2 * t * Math.sqrt(variance(real) / people);
  }
  return { coverage: covered / draws, width: width / plainWidth };
}
