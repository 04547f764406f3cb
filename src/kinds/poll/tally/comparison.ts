import { mean, tidied } from "../../../analysis/describe.ts";
import { completePairs, type Pair, type Scores, testFields, type VariantScores } from "../../../analysis/pairs.ts";
import { decidingPair, type Ranking, rankOptions, rankSides } from "../../../analysis/ranking.ts";
import { given, mixedCards, type VariantAnswers } from "./answers.ts";
import {
  hasPrimary,
  proseFields,
  scoresOf,
  scoringOf,
  type TestedField,
  testedFields,
  testedOptions,
} from "./fields.ts";
import { byGroup, type Frame, type Groups } from "./groups.ts";

const SWITCHES_KEPT = 5;

/** A card that answered the deciding pair differently, with its own words on each side. */
export interface Switch {
  unit: string;
  toward: "a" | "b";
  /** `value` is the option chosen, the number given, or 1 for yes and 0 for no. */
  a: { value: number | string; why?: string };
  b: Switch["a"];
}

/** The deciding pair within one group. Its tests are in the tally's `segments`. */
type Segment = Pick<Pair, "n" | "valueA" | "valueB" | "difference">;

export interface FieldTests extends TestedField {
  pairs: Pair[];
}

/** Its own field, pairs and winner are those of the field that leads. */
export interface Comparison extends Ranking, TestedField {
  /** True where the definition singles the field out, so that its p-values are corrected for its own pairs alone. */
  primary: boolean;
  /** The gap in a rate or share that a winner's whole interval must lie beyond. */
  margin: number;
  /** Every other counted field that was answered. Their p-values are corrected for the tests of all fields. */
  others: FieldTests[];
  /** The cards that are missing from at least one pair, and owe no answer. */
  dropped: string[];
  /** The first few each way. None under shares, where a card is many people. */
  switched: Switch[];
  segments: Groups<Segment>;
  /** How many cards were answered by one model on one side and another model on another. */
  mixedModels: number;
}

type Side = VariantAnswers & VariantScores;

function switches({ definition, cards }: Frame, field: string, a: Side, b: Side): Switch[] {
  const prose = proseFields(definition);
  const said = ({ counted, scores, option }: Side, i: number): Switch["a"] => {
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

function pairByGroup({ cards, groupings }: Frame, a: Scores, b: Scores): Groups<Segment> {
  return byGroup(groupings, [...cards.keys()], (places) => {
    const within = (scores: Scores): Scores => places.map((i) => scores[i]);
    const [xs, ys] = completePairs(within(a), within(b));
    if (xs.length === 0) return { n: 0, valueA: null, valueB: null, difference: null };
    const [valueA, valueB] = [tidied(mean(xs)), tidied(mean(ys))];
    return { n: xs.length, valueA, valueB, difference: tidied(valueB - valueA) };
  });
}

/** For a number, the margin is that fraction of its declared range, or else of its typical size. */
export function marginFor({ definition, margin }: Frame, { field, measure }: TestedField, columns: Scores[]): number {
  if (measure !== "mean" || margin === 0) return margin;
  const { min, max } = scoringOf(definition, field) ?? {};
  if (min !== undefined && max !== undefined) return margin * (max - min);
  return margin * (mean(given(columns.flat()).map(Math.abs)) || 0);
}

/** Compares variants that were put to the same cards, on every counted field. Their names must differ. */
export function comparisonOf(
  frame: Frame,
  variants: VariantAnswers[],
  fields = testedFields(frame.definition),
): Comparison | undefined {
  const { definition, cards } = frame;
  if (variants.length < 2) return undefined;
  const [lead, ...rest] = fields.map((tested) => {
    const sides = testedOptions(definition, tested.field).flatMap((option) =>
      variants.map((variant) => ({ ...variant, option, scores: scoresOf(definition, variant, tested.field, option) })),
    );
    const columns = sides.map(({ scores }) => scores);
    return { ...tested, sides, margin: marginFor(frame, tested, columns) };
  });
  if (!lead) return undefined;
  const answered = rest.filter(({ sides }) => sides.some(({ scores }) => given(scores).length > 0));
  const [amongAll = [], ...otherPairs] = testFields([lead, ...answered]);
  const primary = hasPrimary(definition);
  const pairs = primary ? testFields([lead]).flat() : amongAll;
  const ranking = pairs[0]?.option === undefined ? rankSides(lead.sides, pairs) : rankOptions(pairs);
  const deciding = decidingPair(ranking);
  const sides = lead.sides.filter(({ option }) => option === deciding.option);
  const side = (name: string) => sides.find((found) => found.name === name) as Side;
  const [a, b] = [side(deciding.a), side(deciding.b)];
  const isDropped = (i: number): boolean => sides.some(({ scores, owed }) => scores[i] === undefined && !owed[i]);
  return {
    field: lead.field,
    measure: lead.measure,
    primary,
    margin: frame.margin,
    ...ranking,
    others: answered.map(({ field, measure }, i) => ({ field, measure, pairs: otherPairs[i] as Pair[] })),
    dropped: cards.filter((_, i) => isDropped(i)).map(({ id }) => id),
    switched: definition.method === "shares" ? [] : switches(frame, lead.field, a, b),
    segments: pairByGroup(frame, a.scores, b.scores),
    mixedModels: mixedCards(variants).size,
  };
}
