import { clipped, type Interval, mean, sum, summary, tidied } from "../../../analysis/describe.ts";
import { weightedMean } from "../../../analysis/weighted.ts";
import type { AnswerValue, Scoring } from "../../../engine/fields/field-type.ts";
import type { Method } from "../../../engine/shares.ts";
import type { Poll } from "../definition.ts";
import { given, type VariantAnswers } from "../tally/answers.ts";
import { byGroup, type Grouping, type Groups } from "../tally/groups.ts";
import { type SurveyQuestion, shareOf } from "./question.ts";
import { valuesOfPoints } from "./scale.ts";
import { questionScoring } from "./scoring.ts";
import { weigher } from "./weights.ts";

const QUOTES_KEPT = 5;

/** One card's answer, and how much of the card was asked. */
export interface Observation {
  unit: string;
  value: AnswerValue;
  weight: number;
}

/** The count of one question. A figure is null where nobody was asked, and an interval also where it cannot be told. */
export interface QuestionCount {
  /** How many were asked, after any `if`. Under shares it is a sum of parts of cards. */
  base: number;
  /** By option. For a ranking, those who put it first. */
  shares?: Record<string, number | null>;
  intervals?: Record<string, Interval | null>;
  /** For a scale: the share of its `top` options. */
  top2?: number | null;
  /** From -100 to 100. */
  nps?: number | null;
  /** Of a number, of an NPS question's 0 to 10, or of a scale's points: its own numbers, or else 1, 2, 3… */
  mean?: number | null;
  /** Of the figure that sums the question up: the share of yes, `top2`, `nps` or a number's mean. */
  interval?: Interval | null;
  /** For a number under votes. */
  median?: number | null;
  /** For a ranking under votes: each option's mean place, from 1. */
  places?: Record<string, number | null>;
  quotes?: { unit: string; text: string }[];
}

export interface QuestionFigures extends QuestionCount, Pick<SurveyQuestion, "type" | "ask" | "top" | "if"> {
  /** In the order of the survey, which an object's keys cannot keep for numbers. */
  options: string[];
  groups: Groups<QuestionCount>;
}

const byOption = <T>(options: string[], values: T[]): Record<string, T> =>
  Object.fromEntries(options.map((option, i) => [option, values[i] as T]));

/** "Don't know" and its like are no points, so those who chose them are left out. */
function meanPoint(question: SurveyQuestion, shares: (number | null)[]): number | null {
  const values = valuesOfPoints(question);
  const held = values.map((_, i) => shares[i] ?? 0);
  const total = sum(held.map((share, i) => share * (values[i] as number)));
  return sum(held) ? tidied(total / sum(held)) : null;
}

function meanPlaces({ options }: SurveyQuestion, observations: Observation[]): QuestionCount["places"] {
  const placesOf = (option: string): number[] =>
    observations.map(({ value }) => (value as string[]).indexOf(option) + 1);
  return byOption(
    options,
    options.map((option) => (observations.length ? tidied(mean(placesOf(option))) : null)),
  );
}

function countOf(question: SurveyQuestion, method: Method, observations: Observation[]): QuestionCount {
  const { type, options } = question;
  const weights = observations.map(({ weight }) => weight);
  const base = tidied(sum(weights));
  const scoring = questionScoring(question, method);
  if (!scoring) {
    const said = observations.filter(({ value }) => /\S/.test(String(value))).slice(0, QUOTES_KEPT);
    return { base, quotes: said.map(({ unit, value }) => ({ unit, text: String(value) })) };
  }
  const estimate = ({ measure, score, min, max }: Scoring) => {
    const { value, interval } = weightedMean(
      observations.map((own) => score(own.value)),
      weights,
      measure,
    );
    return { value, interval: measure === "mean" ? clipped(interval, min, max) : clipped(interval, 0, 1) };
  };
  const { value, interval } = scoring.options ? { value: null, interval: undefined } : estimate(scoring);
  if (type === "number") {
    const median = method === "votes" ? summary(observations.map((own) => Number(own.value))).median : undefined;
    return { base, mean: value, interval, median };
  }
  const measure = method === "shares" ? "share" : "rate";
  const each = options.map((option) => estimate({ measure, score: (said) => shareOf(question, method, said, option) }));
  const shares = each.map((own) => own.value);
  const counted = {
    base,
    shares: byOption(options, shares),
    intervals: byOption(
      options,
      each.map((own) => own.interval),
    ),
    interval,
  };
  if (type === "scale") return { ...counted, top2: value, mean: meanPoint(question, shares) };
  if (type === "nps") return { ...counted, nps: value, mean: meanPoint(question, shares) };
  return type === "rank" && method === "votes" ? { ...counted, places: meanPlaces(question, observations) } : counted;
}

/** `observations` has an entry or a gap for each card. */
export function countQuestion(
  question: SurveyQuestion,
  method: Method,
  groupings: Grouping[],
  observations: (Observation | undefined)[],
): QuestionFigures {
  const { type, ask, options, top } = question;
  const count = (some: (Observation | undefined)[]): QuestionCount => countOf(question, method, given(some));
  const groups = byGroup(groupings, observations, count);
  return { type, ask, options, top, if: question.if, ...count(observations), groups };
}

/** By question id. Nothing for a panel that is no survey. */
export function questionFigures(
  { definition, cards }: Poll,
  groupings: Grouping[],
  { counted }: VariantAnswers,
): Record<string, QuestionFigures> | undefined {
  const { questions, method = "votes" } = definition;
  const entries = questions?.map((question): [string, QuestionFigures] => {
    const weightOf = weigher(question, questions, method);
    const observations = cards.map(({ id: unit }, i): Observation | undefined => {
      const answer = counted[i]?.answer;
      const value = answer?.[question.id];
      const weight = answer && value !== undefined ? weightOf(answer) : 0;
      return weight > 0 ? { unit, value: value as AnswerValue, weight } : undefined;
    });
    return [question.id, countQuestion(question, method, groupings, observations)];
  });
  return entries && Object.fromEntries(entries);
}
