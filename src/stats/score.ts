import { mean, summary, variance } from "./describe.ts";

/**
 * Score intervals, as Wilson's is one: each limit is tested against the variance that would hold if it were the truth.
 * That variance grows by a `slope` for each unit between the estimate and the limit, since a population with another
 * mean holds answers that the sample missed. The constants were chosen by simulation: see bench/coverage.ts.
 */

/** The slope for a mean, in standard deviations, where its sample is not skewed. */
const BASE_SLOPE = 0.7;
/** A sample that misses a long tail understates its skew too, so up to this much skewness is added to what it shows. */
const MISSED_SKEW = 1.5;
/** How far a twin may be wrong although none was seen to be: in standard deviations, plus some for a skewed panel. */
const MISSED_ERROR = { spread: 1.5, skew: 0.7 };
/** With no more than this many answers, and this share, apart from the rest, the sample says little of the spread. */
const FEW_APART = { answers: 5, share: 0.25 };

/** The lowest and highest answers that a field allows. */
export interface Bounds {
  min?: number;
  max?: number;
}

export interface Sample {
  real: readonly number[];
  /** Each real answer, less `weight` times its twin's. */
  residuals: readonly number[];
  /** Every simulated answer, and their variance. */
  panel: readonly number[];
  panelVariance: number;
  weight: number;
}

type Slopes = [down: number, up: number];

/** The slope if the missed answers lie `distance` from the mean. For a rate, this gives Wilson's limit. */
const slopeTo = (distance: number, spread: number): number => (distance > 0 ? distance - spread / distance : 0);

const plainVariance = (values: readonly number[]): number => (variance(values) * (values.length - 1)) / values.length;

/** The skewness times the standard deviation: the slope that the values themselves show. */
function leanOf(values: readonly number[]): number {
  const centre = mean(values);
  let [squares, cubes] = [0, 0];
  for (const value of values) {
    const offset = value - centre;
    squares += offset * offset;
    cubes += offset * offset * offset;
  }
  return squares && cubes / squares;
}

/** The person missed may be a no whose twin says yes, or a yes whose twin says no. */
export function rateSlopes({ residuals, weight }: Sample): Slopes {
  const [centre, spread] = [mean(residuals), plainVariance(residuals)];
  return [slopeTo(centre + weight, spread), slopeTo(1 - centre, spread)];
}

function isNearlyConstant(values: readonly number[]): boolean {
  const { median } = summary(values);
  const apart = values.filter((value) => value !== median).length;
  return apart <= Math.min(FEW_APART.answers, FEW_APART.share * values.length);
}

/** The steepest of what the residuals' skew, a missed error of the panel and a missed kind of answer each call for. */
export function skewedSlopes({ real, residuals, panel, panelVariance, weight }: Sample, bounds: Bounds): Slopes {
  const [centre, spread, lean] = [mean(real), variance(residuals), leanOf(residuals)];
  const sd = Math.sqrt(spread);
  const panelLean = weight && Math.abs(leanOf(panel));
  const panelError = MISSED_ERROR.spread * Math.sqrt(panelVariance) + MISSED_ERROR.skew * panelLean;
  const missedError = slopeTo(weight * panelError, spread);
  const slopeToward = (sign: number, bound: number | undefined): number => {
    const ownLean = sign * lean;
    const skewed = BASE_SLOPE * sd + ownLean + MISSED_SKEW * Math.min(ownLean, sd);
    // No tail reaches past the end of the scale.
    const toBound = bound === undefined ? Infinity : slopeTo(sign * (bound - centre), spread);
    const tail = Math.min(skewed, Math.max(toBound, ownLean));
    if (!isNearlyConstant(real)) return Math.max(0, tail, missedError);
    const extreme = bound ?? summary([...real, ...panel])[sign < 0 ? "min" : "max"] ?? centre;
    return Math.max(0, tail, missedError, slopeTo(sign * (extreme - centre), spread));
  };
  return [slopeToward(-1, bounds.min), slopeToward(1, bounds.max)];
}

/** The distance d to a limit, from n·d² = critical²·(variance + slope·d). A rate's variance also loses d². */
export function scoreReach(values: readonly number[], slope: number, critical: number, isRate: boolean): number {
  const spread = isRate ? plainVariance(values) : variance(values);
  const size = values.length / critical ** 2 + (isRate ? 1 : 0);
  return (slope + Math.sqrt(slope ** 2 + 4 * size * spread)) / (2 * size);
}
