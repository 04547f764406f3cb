import type { Definition } from "../spec/definition.ts";
import { mean, tidied } from "../stats/describe.ts";
import { type Arm, mixedCards, type Scores, scoresOf } from "./arms.ts";
import { type Frame, optionsOf } from "./figures.ts";
import { byGroup, type Groups } from "./groups.ts";
import { completePairs, type Measure, type Pair, type Side, testPairs } from "./pairs.ts";
import { type Ranking, rank, rankOptions } from "./ranking.ts";

const SWITCHES_KEPT = 5;

/** A card that answered the deciding pair differently, with its own words on each side. */
export interface Switch {
  unit: string;
  toward: "a" | "b";
  /** `value` is the option chosen, the number given, or 1 for yes and 0 for no. */
  a: { value: number | string; why?: string };
  b: Switch["a"];
}

/** The deciding pair within one group. Exploratory: it is never tested. */
export type Segment = Pick<Pair, "n" | "valueA" | "valueB" | "difference">;

export interface Comparison extends Ranking {
  field: string;
  measure: Measure;
  /** The cards that are missing from at least one pair. */
  dropped: string[];
  /** The first few each way. */
  switched: Switch[];
  segments: Groups<Segment>;
  /** The definition's other numbers. Exploratory: they have no say in the verdict. */
  numbers: Record<string, Pair[]>;
  /** How many cards were answered by one model on one side and another model on another. */
  mixedModels: number;
}

/** The field that a verdict is about: the rate, or else the first number, or else the first enum that is counted. */
export function outcomeOf({ tally }: Definition): { field: string; measure: Measure } | undefined {
  const field = tally.rate ?? tally.numbers[0] ?? tally.counts[0];
  return field === undefined ? undefined : { field, measure: tally.numbers.includes(field) ? "mean" : "rate" };
}

/** The text fields in which units give their reasons. */
export function proseFields({ tally, answer }: Definition): string[] {
  const quoted = Object.keys(tally.quotes);
  return quoted.length ? quoted : Object.keys(answer.fields).filter((name) => answer.fields[name]?.type === "string");
}

function switches({ definition, cards }: Frame, field: string, a: Arm & Side, b: Arm & Side): Switch[] {
  const prose = proseFields(definition);
  const said = ({ counted, scores, option }: Arm & Side, i: number): Switch["a"] => {
    const answer = counted[i]?.answer ?? {};
    const why = prose.map((name) => answer[name]).find(Boolean) as string | undefined;
    return { value: option === undefined ? (scores[i] as number) : String(answer[field]), why };
  };
  const gain = (i: number): number => (b.scores[i] ?? Number.NaN) - (a.scores[i] ?? Number.NaN);
  return (["b", "a"] as const).flatMap((toward) =>
    [...cards.keys()]
      .filter((i) => (toward === "b" ? gain(i) > 0 : gain(i) < 0))
      .slice(0, SWITCHES_KEPT)
      .map((i) => ({ unit: cards[i]?.id as string, toward, a: said(a, i), b: said(b, i) })),
  );
}

function segmentsOf({ cards, groupings }: Frame, a: Scores, b: Scores): Groups<Segment> {
  return byGroup(groupings, [...cards.keys()], (places) => {
    const within = (scores: Scores): Scores => places.map((i) => scores[i]);
    const [xs, ys] = completePairs(within(a), within(b));
    if (xs.length === 0) return { n: 0, valueA: null, valueB: null, difference: null };
    const [valueA, valueB] = [tidied(mean(xs)), tidied(mean(ys))];
    return { n: xs.length, valueA, valueB, difference: tidied(valueB - valueA) };
  });
}

/** Compares arms that were put to the same cards. Their names must differ. */
export function comparisonOf(frame: Frame, arms: Arm[]): Comparison | undefined {
  const outcome = outcomeOf(frame.definition);
  if (!outcome || arms.length < 2) return undefined;
  const sidesOf = (field: string, option?: string): (Arm & Side)[] =>
    arms.map((arm) => ({ ...arm, option, scores: scoresOf(arm, field, option) }));
  const options = optionsOf(frame.definition, outcome.field);
  // Of two options, each is the other's mirror.
  const byOption = options.slice(0, options.length === 2 ? 1 : undefined).flatMap((one) => sidesOf(outcome.field, one));
  const ranking = options.length ? rankOptions(byOption) : rank(sidesOf(outcome.field), outcome.measure);
  const deciding = ranking.pairs[ranking.deciding] as Pair;
  const sides = sidesOf(outcome.field, deciding.option);
  const side = (name: string) => sides.find((one) => one.name === name) as Arm & Side;
  const [a, b] = [side(deciding.a), side(deciding.b)];
  const others = frame.definition.tally.numbers.filter((field) => field !== outcome.field);
  return {
    ...outcome,
    ...ranking,
    dropped: frame.cards.filter((_, i) => sides.some(({ scores }) => scores[i] === undefined)).map(({ id }) => id),
    switched: switches(frame, outcome.field, a, b),
    segments: segmentsOf(frame, a.scores, b.scores),
    numbers: Object.fromEntries(others.map((field) => [field, testPairs(sidesOf(field), "mean")])),
    mixedModels: mixedCards(arms).size,
  };
}
