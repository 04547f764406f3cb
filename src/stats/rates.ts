import type { Interval } from "./describe.ts";
import { coinChance, zCritical } from "./distributions.ts";

export interface Count {
  yes: number;
  of: number;
}

/** Wilson's score interval. Neither count need be whole. */
export function wilson({ yes, of }: Count, z = zCritical()): Interval {
  const rate = yes / of;
  const pull = (z * z) / of;
  const centre = (rate + pull / 2) / (1 + pull);
  const half = (z * Math.sqrt((rate * (1 - rate)) / of + pull / (4 * of))) / (1 + pull);
  return [yes === 0 ? 0 : centre - half, yes === of ? 1 : centre + half];
}

/** Newcombe's interval for the first rate minus the second. `phi` is their correlation: 0 for separate panels. */
export function rateDifference(first: Count, second: Count, { phi = 0, z = zCritical() } = {}): Interval {
  const [p, q] = [first.yes / first.of, second.yes / second.of];
  const [[pLow, pHigh], [qLow, qHigh]] = [wilson(first, z), wilson(second, z)];
  const reach = (x: number, y: number): number => Math.sqrt(Math.max(0, x * x - 2 * phi * x * y + y * y));
  return [p - q - reach(p - pLow, qHigh - q), p - q + reach(pHigh - p, q - qLow)];
}

/** How the same cards answered twice: yes both times, to one version only, or to neither. */
export interface PairedCounts {
  both: number;
  onlyA: number;
  onlyB: number;
  neither: number;
}

/** B minus A, by method 10 of Newcombe (1998), Statistics in Medicine 17:2635. */
export function pairedRateDifference({ both, onlyA, onlyB, neither }: PairedCounts): Interval {
  const of = both + onlyA + onlyB + neither;
  const cross = both * neither - onlyA * onlyB;
  const margins = (both + onlyA) * (onlyB + neither) * (both + onlyB) * (onlyA + neither);
  const phi = margins === 0 ? 0 : (cross > 0 ? Math.max(0, cross - of / 2) : cross) / Math.sqrt(margins);
  return rateDifference({ yes: both + onlyB, of }, { yes: both + onlyA, of }, { phi });
}

/** McNemar's exact two-sided p-value, from the cards that switched each way. */
export function mcNemar(oneWay: number, otherWay: number): number {
  if (Math.abs(oneWay - otherWay) <= 1) return 1;
  let tail = 0;
  for (let k = 0; k <= Math.min(oneWay, otherWay); k++) tail += coinChance(k, oneWay + otherWay);
  return Math.min(1, 2 * tail);
}
