import type { Interval } from "./describe.ts";
import { coinChance, normalTail, zCritical } from "./distributions.ts";
import { wilson, type YesCount } from "./wilson.ts";

/** A rate, times `price` where there is one. */
type Scaled = YesCount & { price?: number };

/** Newcombe's interval for the first rate minus the second. `phi` is their correlation: 0 for separate panels. */
export function rateDifference(first: Scaled, second: Scaled, { phi = 0, z = zCritical() } = {}): Interval {
  const limits = (side: Scaled) =>
    [side.yes / side.of, ...wilson(side, z)].map((rate) => rate * (side.price ?? 1)) as [number, number, number];
  const [[p, pLow, pHigh], [q, qLow, qHigh]] = [limits(first), limits(second)];
  const reach = (x: number, y: number): number => Math.sqrt(Math.max(0, x * x - 2 * phi * x * y + y * y));
  return [p - q - reach(p - pLow, qHigh - q), p - q + reach(pHigh - p, q - qLow)];
}

/** How the same cards answered twice: yes both times, to one version only, or to neither. */
interface PairedCounts {
  both: number;
  onlyA: number;
  onlyB: number;
  neither: number;
}

/** B minus A, by method 10 of Newcombe (1998), Statistics in Medicine 17:2635. */
export function pairedRateDifference({ both, onlyA, onlyB, neither }: PairedCounts, priceA = 1, priceB = 1): Interval {
  const of = both + onlyA + onlyB + neither;
  const cross = both * neither - onlyA * onlyB;
  const margins = (both + onlyA) * (onlyB + neither) * (both + onlyB) * (onlyA + neither);
  const corrected = cross > 0 ? Math.max(0, cross - of / 2) : cross;
  const phi = margins === 0 ? 0 : corrected / Math.sqrt(margins);
  return rateDifference({ yes: both + onlyB, of, price: priceB }, { yes: both + onlyA, of, price: priceA }, { phi });
}

/** McNemar's exact two-sided p-value, from the cards that switched each way. */
export function mcNemar(oneWay: number, otherWay: number): number {
  if (Math.abs(oneWay - otherWay) <= 1) return 1;
  let tail = 0;
  for (let k = 0; k <= Math.min(oneWay, otherWay); k++) tail += coinChance(k, oneWay + otherWay);
  return Math.min(1, 2 * tail);
}

/**
 * Whether two prices bring in the same: the score test for a ratio of paired rates (Tang, Tang and Chan 2003), with
 * a continuity term. `sd` is that of a card's difference in spending if they do. A t-test would take the spread from
 * the cards seen, and so favour the higher price whenever a small panel happens to lose nobody to it.
 */
export function equalRevenue(counts: PairedCounts, priceA: number, priceB: number): { p: number; sd: number } {
  const { both, onlyA, onlyB, neither } = counts;
  const [ratio, buyers] = [priceB / priceA, both + onlyA + onlyB];
  if (buyers === 0) return { p: 1, sd: 0 };
  const n = buyers + neither;
  const a = n * (1 + ratio);
  const b = (both + onlyB) * ratio ** 2 - (buyers + onlyB);
  const c = (onlyB * (1 - ratio) * buyers) / n;
  const spread = Math.sqrt((Math.sqrt(b * b - 4 * a * c) - b) / 2 + buyers * (ratio - 1));
  const gap = Math.abs(both + onlyA - ratio * (both + onlyB));
  return { p: normalTail(Math.max(0, gap - (1 + ratio) / 4) / spread), sd: (priceA * spread) / Math.sqrt(n) };
}
