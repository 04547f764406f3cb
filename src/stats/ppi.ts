import { covariance, type Interval, mean, variance } from "./describe.ts";
import { tCritical } from "./distributions.ts";
import { wilson } from "./rates.ts";

/** The small-sample form has n - 2 degrees of freedom. */
export const MIN_REAL_ANSWERS = 3;

export interface Twins {
  /** The real answers, and the simulated ones of the same people in the same order. */
  real: readonly number[];
  simulated: readonly number[];
  /** The simulated answers of everyone else. */
  others: readonly number[];
}

export interface Corrected {
  estimate: number;
  /** Null for a mean whose real answers do not vary. */
  interval: Interval | null;
  /** How far the simulated answers were trusted, from 0 to 1. */
  weight: number;
  /** The number of real people who alone would give this precision. */
  effective: number;
}

/**
 * Prediction-powered inference (PPI++). One more degree of freedom pays for fitting the weight, and a rate takes
 * Wilson's interval at the effective size: the textbook form covers too seldom with few people or a rate near 0.
 */
export function correct({ real, simulated, others }: Twins, isRate: boolean): Corrected {
  const [n, rest] = [real.length, others.length];
  const spread = rest < 2 ? 0 : (1 + n / rest) * variance([...simulated, ...others]);
  const weight = spread ? Math.min(1, Math.max(0, covariance(real, simulated) / spread)) : 0;
  const residuals = real.map((value, i) => value - weight * (simulated[i] as number));
  const estimate = mean(residuals) + (weight && weight * mean(others));
  const error = (variance(residuals) * (n - 1)) / ((n - 2) * n) + (weight && (weight ** 2 * variance(others)) / rest);
  const effective = error && variance(real) ? variance(real) / error : n;
  const t = tCritical(n - 2);
  if (isRate) {
    const rate = Math.min(1, Math.max(0, estimate));
    return { estimate: rate, interval: wilson({ yes: rate * effective, of: effective }, t), weight, effective };
  }
  const half = t * Math.sqrt(error);
  return { estimate, interval: half ? [estimate - half, estimate + half] : null, weight, effective };
}
