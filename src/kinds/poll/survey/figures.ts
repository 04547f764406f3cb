import { byKey, clipped, type Interval, mapValues, mean, sum, summary, tidied } from "../../../analysis/describe.ts";
import { type WeightedMean, weightedMean } from "../../../analysis/weighted.ts";
import type { Scoring } from "../../../engine/fields/field-type.ts";
import type { Method } from "../../../engine/shares.ts";
import { given, type VariantAnswers } from "../tally/answers.ts";
import { byGroup, type Frame, type Groups } from "../tally/groups.ts";
import { type SurveyQuestion, shareOf } from "./question.ts";
import { valuesOfPoints } from "./scale.ts";
import { questionScoring } from "./scoring.ts";
import { type Observation, type Observer, observerOf, weigher } from "./weights.ts";

const QUOTES_KEPT = 5;

type CardObservation = Observation & { unit: string };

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

/** "Don't know" and its like are no points, so those who chose them are left out. */
function meanPoint(question: SurveyQuestion, shares: Record<string, number | null>): number | null {
  const values = valuesOfPoints(question);
  const held = question.options.slice(0, values.length).map((point) => shares[point] ?? 0);
  const total = sum(held.map((share, i) => share * (values[i] as number)));
  return sum(held) ? tidied(total / sum(held)) : null;
}

function meanPlaces({ options }: SurveyQuestion, observations: Observation[]): QuestionCount["places"] {
  return byKey(options, (option) => {
    const places = observations.map(({ value }) => (value as string[]).indexOf(option) + 1);
    return places.length ? tidied(mean(places)) : null;
  });
}

function estimate(observations: Observation[], { measure, score, min, max }: Scoring): WeightedMean {
  const scores = observations.map(({ value }) => score(value));
  const weights = observations.map(({ weight }) => weight);
  const { value, interval } = weightedMean(scores, weights, measure);
  return { value, interval: measure === "mean" ? clipped(interval, min, max) : clipped(interval, 0, 1) };
}

function countOf(question: SurveyQuestion, method: Method, observations: CardObservation[]): QuestionCount {
  const { type, options } = question;
  const base = tidied(sum(observations.map(({ weight }) => weight)));
  const scoring = questionScoring(question, method);
  if (!scoring) {
    const said = observations.filter(({ value }) => /\S/.test(String(value))).slice(0, QUOTES_KEPT);
    return { base, quotes: said.map(({ unit, value }) => ({ unit, text: String(value) })) };
  }
  const { value, interval } = scoring.options ? { value: null, interval: undefined } : estimate(observations, scoring);
  if (type === "number") {
    const median = method === "votes" ? summary(observations.map((own) => Number(own.value))).median : undefined;
    return { base, mean: value, interval, median };
  }
  const measure = method === "shares" ? "share" : "rate";
  const estimates = byKey(options, (option) =>
    estimate(observations, { measure, score: (said) => shareOf(question, method, said, option) }),
  );
  const shares = mapValues(estimates, (own) => own.value);
  const counted = { base, shares, intervals: mapValues(estimates, (own) => own.interval), interval };
  if (type === "scale") return { ...counted, top2: value, mean: meanPoint(question, shares) };
  if (type === "nps") return { ...counted, nps: value, mean: meanPoint(question, shares) };
  return type === "rank" && method === "votes" ? { ...counted, places: meanPlaces(question, observations) } : counted;
}

/** For a survey's question or a follow-up. */
export function countQuestion(
  { definition: { method = "votes" }, cards, groupings }: Frame,
  { counted }: VariantAnswers,
  question: SurveyQuestion,
  observe: Observer,
): QuestionFigures {
  const { type, ask, options, top } = question;
  const observations = cards.map(({ id: unit }, i) => {
    const observed = observe(counted[i]);
    return observed && { unit, value: observed.value, weight: observed.weight };
  });
  const count = (some: typeof observations): QuestionCount => countOf(question, method, given(some));
  const groups = byGroup(groupings, observations, count);
  return { type, ask, options, top, if: question.if, ...count(observations), groups };
}

/** By question id. Nothing for a panel that is no survey. */
export function questionFigures(frame: Frame, variant: VariantAnswers): Record<string, QuestionFigures> | undefined {
  const { questions, method } = frame.definition;
  const entries = questions?.map((question) => {
    const observe = observerOf(question.id, weigher(question, questions, method));
    return [question.id, countQuestion(frame, variant, question, observe)];
  });
  return entries && Object.fromEntries(entries);
}
