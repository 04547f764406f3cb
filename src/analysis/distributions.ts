/// <reference path="./jstat.d.ts" />
import jStat from "jstat";

export const ALPHA = 0.05;

/** The two-sided critical value of the normal distribution. */
export const zCritical = (alpha = ALPHA): number => jStat.normal.inv(1 - alpha / 2, 0, 1);

/** The two-sided p-value of a z statistic. */
export const normalTail = (z: number): number => Math.min(1, 2 * jStat.normal.cdf(-Math.abs(z), 0, 1));

export const tCritical = (degrees: number, alpha = ALPHA): number => jStat.studentt.inv(1 - alpha / 2, degrees);

/** The two-sided p-value of a t statistic. */
export const tTail = (t: number, degrees: number): number => jStat.ibeta(degrees / (degrees + t * t), degrees / 2, 0.5);

/** The chance of k or more successes in n trials. */
export const binomialTail = (k: number, n: number, chance: number): number =>
  k === 0 ? 1 : jStat.ibeta(chance, k, n - k + 1);

/** The chance of exactly k heads in m tosses of a fair coin, worked in logs so that a large m does not overflow. */
export const coinChance = (k: number, m: number): number =>
  Math.exp(jStat.gammaln(m + 1) - jStat.gammaln(k + 1) - jStat.gammaln(m - k + 1) - m * Math.LN2);
