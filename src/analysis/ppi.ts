import { covariance, type Interval, mean, variance } from "./describe.ts";
import { type Bounds, meanMargins, rateMargins, type Sample } from "./score.ts";

/** Fitting the weight leaves n - 2 degrees of freedom. */
export const MIN_REAL_ANSWERS = 3;

export interface CalibrationData {
  /** The real answers, and the simulated ones of the same people in the same order. */
  real: readonly number[];
  simulated: readonly number[];
  /** The simulated answers of everyone else. */
  others: readonly number[];
}

interface Corrected {
  estimate: number;
  /** Null for a mean whose real answers do not vary, where nothing says how far an answer could lie. */
  interval: Interval | null;
  /** The same method's interval for the real answers alone. */
  alone: Interval | null;
  /** How far the simulated answers were trusted, from 0 to 1. */
  weight: number;
  /** The number of real people who alone would give this precision. */
  effective: number;
}

/** The interval around an estimate: the error of the residuals' mean, and that of the panel's mean of `rest` units. */
function intervalOf(estimate: number, sample: Sample, rest: number, isRate: boolean, bounds: Bounds): Interval | null {
  const { weight, panelVariance } = sample;
  const margins = isRate ? rateMargins(sample) : meanMargins(sample, bounds);
  const panelError = weight && margins.critical * weight * Math.sqrt(panelVariance / rest);
  const [down, up] = [Math.hypot(margins.down, panelError), Math.hypot(margins.up, panelError)];
  return down + up > 0 ? [within(bounds, estimate - down), within(bounds, estimate + up)] : null;
}

const within = ({ min = -Infinity, max = Infinity }: Bounds, value: number): number =>
  Math.min(max, Math.max(min, value));

const widthOf = (interval: Interval | null): number => (interval ? interval[1] - interval[0] : 0);

/**
 * Prediction-powered inference (PPI++), with a score interval. The textbook interval takes the panel's errors to be
 * no larger than those seen, and so is far too narrow whenever a small sample happens to hold none.
 */
export function correct(data: CalibrationData, isRate: boolean, declared: Bounds = {}): Corrected {
  const { real, simulated, others } = data;
  const [n, rest] = [real.length, others.length];
  const panel = simulated.concat(others);
  const panelVariance = variance(panel);
  const spread = rest < 2 ? 0 : (1 + n / rest) * panelVariance;
  const weight = spread ? Math.min(1, Math.max(0, covariance(real, simulated) / spread)) : 0;
  const bounds = isRate ? { min: 0, max: 1 } : declared;
  const residuals = real.map((value, i) => value - weight * (simulated[i] as number));
  const estimate = within(bounds, mean(residuals) + (weight && weight * mean(others)));
  const sample = { real, residuals, panel, panelVariance, weight };
  const interval = intervalOf(estimate, sample, rest, isRate, bounds);
  const alone = intervalOf(mean(real), { ...sample, residuals: real, weight: 0 }, rest, isRate, bounds);
  const effective = widthOf(interval) ? n * (widthOf(alone) / widthOf(interval)) ** 2 : n;
  return { estimate, interval, alone, weight, effective };
}
