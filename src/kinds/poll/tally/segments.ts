import { groupsApart, MIN_ANSWERS } from "../../../analysis/apart.ts";
import { mean, sum, tidied } from "../../../analysis/describe.ts";
import { ALPHA } from "../../../analysis/distributions.ts";
import { type Pair, type Scores, testFields } from "../../../analysis/pairs.ts";
import { pairsAmong } from "../../../analysis/power.ts";
import { rankSides } from "../../../analysis/ranking.ts";
import { completeCards, given, type VariantAnswers } from "./answers.ts";
import { marginFor } from "./comparison.ts";
import { leadingField, scoresOf, type TestedField, testedOptions } from "./fields.ts";
import type { Frame } from "./groups.ts";
import type { Ladder } from "./ladder.ts";

/** Each field's largest groups are looked at. */
const GROUPS_TESTED = 12;

interface Level {
  value: string;
  n: number;
  level: number;
}

/** The two groups of one card field that are farthest apart, where that is more than chance and the margin explain. */
export interface SegmentGap {
  by: string;
  /** For a choice: the option whose share differs. */
  option?: string;
  high: Level;
  low: Level;
}

/** How one group takes the variants. */
export interface Preference {
  by: string;
  value: string;
  /** The cards that answered every variant. */
  n: number;
  /** Each variant's rate, share or mean. */
  levels: (number | null)[];
  /** The variant that beats every other in this group. On a ladder, by revenue. */
  winner: string | null;
}

/** The leading field by group. The tests are corrected for all groups of all fields. */
export interface Segments extends TestedField {
  /** With variants, on each card's mean over them. */
  gaps: SegmentGap[];
  /** With variants. */
  preferences: Preference[];
  /** Groups of one field that have different winners. */
  split?: Preference[];
}

interface Group {
  by: string;
  value: string;
  places: number[];
}

/** Groups made by the leading field itself would differ on it by definition. */
const groupsFor = ({ groupings }: Frame, lead: string): Group[][] =>
  groupings
    .filter(({ field, isAnswer }) => !(isAnswer && field === lead))
    .map(({ field: by, groups }) =>
      groups
        .toSorted((a, b) => b[1].length - a[1].length)
        .slice(0, GROUPS_TESTED)
        .map(([value, places]) => ({ by, value, places })),
    );

/** Each card's mean over the variants, if it answered them all. */
function meanScores({ definition, cards }: Frame, variants: VariantAnswers[], field: string, option?: string): Scores {
  const columns = variants.map((variant) => scoresOf(definition, variant, field, option));
  return cards.map((_, place) => {
    const own = given(columns.map((scores) => scores[place]));
    return own.length === columns.length ? mean(own) : undefined;
  });
}

function levelOf({ value, scores }: { value: string; scores: number[] }): Level {
  return { value, n: scores.length, level: tidied(mean(scores)) };
}

function gapsOf(frame: Frame, variants: VariantAnswers[], lead: TestedField): SegmentGap[] {
  const fields = groupsFor(frame, lead.field);
  const options = testedOptions(frame.definition, lead.field);
  // A mean of several votes is no vote.
  const measure = lead.measure === "rate" && variants.length > 1 ? "share" : lead.measure;
  const alpha = ALPHA / (options.length * Math.max(1, sum(fields.map((groups) => pairsAmong(groups.length)))));
  return options.flatMap((option) => {
    const scores = meanScores(frame, variants, lead.field, option);
    const margin = marginFor(frame, lead, [scores]);
    return fields.flatMap((groups) => {
      const scored = groups.map((group) => ({ ...group, scores: given(group.places.map((place) => scores[place])) }));
      const apart = groupsApart(scored, measure, alpha, margin);
      return apart ? [{ by: apart[0].by, option, high: levelOf(apart[0]), low: levelOf(apart[1]) }] : [];
    });
  });
}

function preferencesOf(frame: Frame, variants: VariantAnswers[], lead: TestedField, ladder?: Ladder): Preference[] {
  const columns = variants.map((variant) => scoresOf(frame.definition, variant, lead.field));
  const margin = marginFor(frame, lead, columns);
  const groups = groupsFor(frame, lead.field)
    .flat()
    .map(({ by, value, places }) => {
      const complete = completeCards(places, columns);
      const sides = variants.map(({ name }, k) => {
        return { name, price: ladder?.rungs[k]?.value, scores: complete.map((place) => columns[k]?.[place] as number) };
      });
      return { by, value, n: complete.length, sides, measure: lead.measure, margin };
    });
  const tested = ladder?.canPrice === false ? [] : groups.filter(({ n }) => n >= MIN_ANSWERS);
  const pairs = testFields(tested);
  return groups.map((group) => {
    const { by, value, n, sides } = group;
    const own: Pair[] | undefined = pairs[tested.indexOf(group)];
    const levels = sides.map(({ scores }) => (n ? tidied(mean(scores)) : null));
    return { by, value, n, levels, winner: own ? rankSides(sides, own).winner : null };
  });
}

function splitOf(preferences: Preference[]): Preference[] | undefined {
  const decided = preferences.filter(({ winner }) => winner !== null);
  const first = decided.find(({ by, winner }) => decided.some((other) => other.by === by && other.winner !== winner));
  return first && decided.filter(({ by }) => by === first.by);
}

/** Nothing where there are no groups, or no field to test. A choice has no winner, so with variants it has no preferences. */
export function segmentsOf(frame: Frame, variants: VariantAnswers[], ladder?: Ladder): Segments | undefined {
  const { definition, groupings, traits } = frame;
  const lead = ladder ? { field: ladder.field, measure: ladder.measure } : leadingField(definition);
  if (!lead || groupings.length === 0 || !traits.isSample) return undefined;
  const gaps = gapsOf(frame, variants, lead);
  if (variants.length === 1) return { ...lead, gaps, preferences: [] };
  const hasWinner = testedOptions(definition, lead.field)[0] === undefined;
  const preferences = hasWinner ? preferencesOf(frame, variants, lead, ladder) : [];
  return { ...lead, gaps, preferences, split: splitOf(preferences) };
}
