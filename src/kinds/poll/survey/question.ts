import type { Condition } from "../../../engine/answer-schema.ts";
import { optionOf, YES_NO } from "../../../engine/conditions.ts";
import type { OptionCounts } from "../../../engine/fields/enum.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import { PEOPLE } from "../../../engine/fields/share.ts";
import type { Method } from "../../../engine/shares.ts";

export const QUESTION_TYPES = ["yesno", "choice", "multi", "scale", "nps", "rank", "number", "text"] as const;

export type QuestionType = (typeof QUESTION_TYPES)[number];

/** A question as a run holds it. */
export interface SurveyQuestion {
  id: string;
  ask: string;
  type: QuestionType;
  /** What is counted. A number and a text have none. */
  options: string[];
  /** Options that stay at the end, and that are no points of a scale. */
  last: string[];
  /** For a scale: the options that count as yes. */
  top?: string[];
  min?: number;
  max?: number;
  if?: Condition;
}

const NPS_OPTIONS = Array.from({ length: 11 }, (_, score) => String(score));

/** By option of an NPS question: a promoter counts 100, and a detractor -100. */
export const netValue = (option: string): number => 100 * (Number(Number(option) >= 9) - Number(Number(option) <= 6));

const firstNamed = (vote: AnswerValue): string => optionOf(Array.isArray(vote) ? vote[0] : vote);

/** The part of a card that gives this option. A vote is all or nothing, and a ranking counts for its first. */
export function shareOf({ type }: SurveyQuestion, method: Method, value: AnswerValue, option: string): number {
  if (method === "votes")
    return Number(type === "multi" ? (value as string[]).includes(option) : firstNamed(value) === option);
  if (type === "yesno") return (option === "yes" ? Number(value) : PEOPLE - Number(value)) / PEOPLE;
  return ((value as OptionCounts)[option] ?? 0) / PEOPLE;
}

/** The options that a question counts, with its `last` ones at the end. */
export function countedOptions(question: { type?: string; options?: string[]; last?: string[] }): string[] {
  const { type, options = [], last = [] } = question;
  if (type === "yesno") return YES_NO;
  if (type === "nps") return NPS_OPTIONS;
  return [...options.filter((option) => !last.includes(option)), ...options.filter((option) => last.includes(option))];
}

/** A text is not counted, and a question that only some are asked cannot be compared. */
export const canLead = (question: { type?: string; if?: object }): boolean => question.type !== "text" && !question.if;
