import { mean, summary, variance } from "./describe.ts";
import { tCritical, zCritical } from "./distributions.ts";

// Score intervals, as Wilson's is one: each limit is tested against the variance that would hold if it were the truth.
// For a mean, it grows by a "slope" for each unit between the estimate and the limit. No limit is nearer than a kind
// of answer that the sample missed altogether could put it. The constants were chosen with bench/coverage.ts.

/** Yeses come in whole steps. Without this share of a step, a rate's interval covers 92% for some rates. */
const CONTINUITY = 0.25;
const BISECTIONS = 30;
/** The slope for a mean, in standard deviations, where its sample is not skewed. */
const BASE_SLOPE = 0.8;
/** A sample that misses a long tail understates its skew too, so up to this much skewness is added to what it shows. */
const MISSED_SKEW = 1.5;
/** A scale that ends within this many standard deviations has less room for a tail, and both of those shrink. */
const LONG_TAIL = 5;
/** How far a simulated answer may be wrong although none was seen to be: in standard deviations, plus some for a skewed panel. */
const MISSED_ERROR = { spread: 1.7, skew: 0.7 };
/** With no more than this many answers, and this share, apart from the rest, the sample says little of the spread. */
const FEW_APART = { answers: 5, share: 0.25 };

/** The lowest and highest answers that a field allows. */
export interface Bounds {
  min?: number;
  max?: number;
}

export interface Sample {
  real: readonly number[];
  /** Each real answer, less `weight` times the same person's simulated one. */
  residuals: readonly number[];
  /** Every simulated answer, and their variance. */
  panel: readonly number[];
  panelVariance: number;
  weight: number;
}

/** How far the limits lie below and above the residuals' mean, and the critical value behind them. */
interface Margins {
  down: number;
  up: number;
  critical: number;
}

/** The distance d to a limit, from size·d² = spread + slope·d. */
const marginAt = (size: number, spread: number, slope: number): number =>
  (slope + Math.sqrt(slope ** 2 + 4 * size * spread)) / (2 * size);

/** Wilson's upper limit for the share of something that n people never showed. */
const missedShare = (n: number, critical: number): number => critical ** 2 / (n + critical ** 2);

/** The skewness times the standard deviation: the slope that the values themselves show. */
function skewSlope(values: readonly number[]): number {
  const centre = mean(values);
  let [squares, cubes] = [0, 0];
  for (const value of values) {
    const offset = value - centre;
    squares += offset * offset;
    cubes += offset * offset * offset;
  }
  return squares && cubes / squares;
}

/**
 * The score limit above the mean of `offsets`, which is 0, for a population that may also hold the value `farthest`.
 * It is where the likeliest population with that mean is just rejected. `pull` is the squared critical value over n.
 */
function scoreLimit(offsets: readonly number[], farthest: number, pull: number): number {
  let [near, far] = [(farthest * pull) / (1 + pull), farthest];
  for (let step = 0; step < BISECTIONS && far > 0; step++) {
    const limit = (near + far) / 2;
    let balance = 0;
    for (const offset of offsets) balance += (offset - limit) / (limit - pull * (offset - limit));
    if (balance > 0) near = limit;
    else far = limit;
  }
  return far;
}

/** With no weight on the panel, these are Wilson's limits and the continuity term. */
export function rateMargins({ residuals, weight }: Sample): Margins {
  const [n, centre, critical] = [residuals.length, mean(residuals), zCritical()];
  // Fitting a weight costs a degree of freedom.
  const pull = critical ** 2 / (weight ? n - 1 : n);
  const toward = (sign: number, farthest: number): number => {
    const offsets = residuals.map((residual) => sign * (residual - centre));
    return scoreLimit(offsets, sign * (farthest - centre), pull) + CONTINUITY / n;
  };
  // The farthest residuals are a real no that was simulated as yes, and the reverse.
  return { down: toward(-1, -weight), up: toward(1, 1), critical };
}

function isNearlyConstant(values: readonly number[]): boolean {
  const { median } = summary(values);
  const apart = values.filter((value) => value !== median).length;
  return apart <= Math.min(FEW_APART.answers, FEW_APART.share * values.length);
}

/** For a mean, whose answers may have any shape. */
export function meanMargins({ real, residuals, panel, panelVariance, weight }: Sample, bounds: Bounds): Margins {
  const [n, critical] = [real.length, tCritical(real.length - 2)];
  const [centre, spread, skew] = [mean(real), variance(residuals), skewSlope(residuals)];
  const sd = Math.sqrt(spread);
  const tailLength = LONG_TAIL * Math.sqrt(variance(real));
  const panelSkew = weight && Math.abs(skewSlope(panel));
  const missedError = weight * (MISSED_ERROR.spread * Math.sqrt(panelVariance) + MISSED_ERROR.skew * panelSkew);
  const seen = isNearlyConstant(real) ? summary([...real, ...panel]) : undefined;
  const toward = (sign: number, end: keyof Bounds): number => {
    const ownSkew = sign * skew;
    const room = sign * ((bounds[end] ?? sign * Infinity) - centre);
    const openness = room > 0 ? Math.min(1, room / tailLength) : 0;
    const missedTail = openness * (BASE_SLOPE * sd + MISSED_SKEW * Math.min(ownSkew, sd));
    const slope = Math.max(0, ownSkew + missedTail);
    const missedAnswer = seen ? sign * ((bounds[end] ?? seen[end] ?? centre) - centre) : 0;
    const missed = Math.max(missedError, missedAnswer) * missedShare(n, critical);
    return Math.max(marginAt(n / critical ** 2, spread, slope), missed);
  };
  return { down: toward(-1, "min"), up: toward(1, "max"), critical };
}
