import { mean, tidied } from "../../analysis/describe.ts";
import { gapSize, type Pair, type Scores, testFields } from "../../analysis/pairs.ts";
import { given } from "../poll/tally/answers.ts";
import { LEAST_MARGIN } from "../poll/tally/audits.ts";
import type { Product } from "./definition.ts";

/** Wordings tie unless one is surely ahead of another by more than this. */
export const TIE_MARGIN = 0.1;

export interface Control {
  product: string;
  check: "absurd" | "dearer" | "budget" | "rewording";
  passed: boolean;
  /** The share that should be the lower one, and the other. For wordings, the two that are farthest apart. Null if unanswered. */
  low: number | null;
  high: number | null;
}

function compare(sides: Scores[], margin: number): Pair[] {
  const named = sides.map((scores, i) => ({ name: String(i), scores }));
  return testFields([{ sides: named, measure: "share", margin }]).flat();
}

/** Decided as a tally decides a winner. */
function loses(low: Scores, high: Scores): Omit<Control, "product" | "check"> {
  const { verdict, valueA, valueB } = compare([low, high], LEAST_MARGIN)[0] as Pair;
  return { passed: verdict === "b", low: valueA, high: valueB };
}

function tie(wordings: Scores[]): Omit<Control, "product" | "check"> {
  const pairs = compare(wordings, TIE_MARGIN);
  const { valueA, valueB } = pairs.toSorted((x, y) => gapSize(y) - gapSize(x))[0] as Pair;
  const [low = null, high = null] = [valueA, valueB].sort((a, b) => (a ?? 0) - (b ?? 0));
  // A wording that too few answered shows no gap, which is not a tie.
  return { passed: pairs.every(({ verdict, interval }) => interval && verdict === "too-close"), low, high };
}

/** `sharesFor` gives each control card's share for a variant. */
export function controlsOf(product: Product, sharesFor: (variant: number) => Scores): Control[] {
  const wordings = product.wordings.map(sharesFor);
  // Each card's mean over the wordings, so that no lucky one decides.
  const plain = (wordings[0] ?? []).map((_, card) => {
    const shares = given(wordings.map((scores) => scores[card]));
    return shares.length ? tidied(mean(shares)) : undefined;
  });
  const withBudget = (place: number): Scores =>
    wordings.flatMap((scores) => scores.filter((_, card) => card % 2 === place));
  return [
    { product: product.name, check: "absurd", ...loses(sharesFor(product.absurd), plain) },
    { product: product.name, check: "dearer", ...loses(sharesFor(product.dearer), plain) },
    { product: product.name, check: "budget", ...loses(withBudget(0), withBudget(1)) },
    { product: product.name, check: "rewording", ...tie(wordings) },
  ];
}

/** The part of all pairs of wordings whose gap the rewording effect covers. So at most 5% of them could give a winner. */
const COVERED = 0.95;

export function rewordingEffect(products: Product[], sharesFor: (variant: number) => Scores): number {
  const pairs = products.flatMap(({ wordings }) => compare(wordings.map(sharesFor), 0)).filter(({ n }) => n > 0);
  const gaps = pairs.map(gapSize).sort((a, b) => a - b);
  return gaps[Math.ceil(COVERED * gaps.length) - 1] ?? 0;
}
