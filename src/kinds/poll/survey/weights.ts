import { sum, tidied } from "../../../analysis/describe.ts";
import type { Answer, AnswerValue } from "../../../engine/fields/field-type.ts";
import type { Method } from "../../../engine/shares.ts";
import type { JobState } from "../../../engine/state.ts";
import { type SurveyQuestion, shareOf } from "./question.ts";

/** All that someone must have answered to be asked a question: its own conditions, and those of the questions that they name. */
function conditionsOf(question: SurveyQuestion, all: SurveyQuestion[]): [SurveyQuestion, string[]][] {
  const found = new Map<SurveyQuestion, string[][]>([[question, []]]);
  // A condition names only earlier questions, so one pass from the end finds them all.
  for (const later of all.toReversed().filter((own) => own.if)) {
    if (!found.has(later)) continue;
    for (const [id, options] of Object.entries(later.if ?? {})) {
      const earlier = all.find((other) => other.id === id) as SurveyQuestion;
      found.set(earlier, [...(found.get(earlier) ?? []), options]);
    }
  }
  found.delete(question);
  return [...found].flatMap(([earlier, lists]): [SurveyQuestion, string[]][] => {
    if (earlier.type === "multi") return lists.map((options) => [earlier, options]);
    return [[earlier, earlier.options.filter((option) => lists.every((options) => options.includes(option)))]];
  });
}

/** Ticks of different options are taken to be independent. */
function shareOfAny(question: SurveyQuestion, answer: Answer, options: string[]): number {
  const shares = options.map((option) => shareOf(question, "shares", answer[question.id] ?? 0, option));
  return question.type === "multi" ? 1 - shares.reduce((none, share) => none * (1 - share), 1) : sum(shares);
}

/**
 * How much of a card was asked a question. Under votes that is all of it, since an answer holds only what was asked.
 * Under shares it is the part that meets the conditions, with different questions taken to be independent.
 */
export function weigher(question: SurveyQuestion, all: SurveyQuestion[], method?: Method): (answer: Answer) => number {
  const conditions = method === "shares" ? conditionsOf(question, all) : [];
  return (answer) =>
    tidied(conditions.reduce((weight, [earlier, options]) => weight * shareOfAny(earlier, answer, options), 1));
}

/** What a card said to one question, and how much of the card was asked. */
export interface Observation {
  value: AnswerValue;
  weight: number;
}

/** Finds it from the job of the card's first answer. Nothing for a card that was not asked, or did not say. */
export type Observer = (job: JobState | undefined) => Observation | undefined;

/** Reads one field of an answer. */
export function observerOf(field: string, weightOf: (answer: Answer) => number = () => 1): Observer {
  return (job) => {
    const value = job?.answer?.[field];
    if (!job?.answer || value === undefined) return undefined;
    const weight = weightOf(job.answer);
    return weight > 0 ? { value, weight } : undefined;
  };
}
