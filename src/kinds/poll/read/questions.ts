import { sortedSubject } from "../../../engine/added/piles.ts";
import { YES_NO } from "../../../engine/conditions.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import { optionsOf, typeOf } from "../../../engine/fields/index.ts";
import type { JobState, State } from "../../../engine/state.ts";
import { capitalized } from "../../../text/words.ts";
import { valueLines } from "../../told.ts";
import type { Definition, Poll } from "../definition.ts";
import { type OpenField, openFields } from "../open/fields.ts";
import { answeredFollowUps } from "../open/follow-up.ts";
import { type QuestionType, type SurveyQuestion, shareOf } from "../survey/question.ts";
import { weigher } from "../survey/weights.ts";
import { askOf } from "../tally/words.ts";
import { REASON_HEADS, UNTHEMED } from "../view/themes.ts";

/** What a card said to one question, and how much of the card was asked. */
export interface Utterance {
  value: AnswerValue;
  weight: number;
}

/** Anything that a poll's cards answered: a field, a survey's question, the reasons of one side or a follow-up. */
export interface Readable {
  id: string;
  /** Reasons have the question that they explain. */
  ask: string;
  label: string;
  options: string[];
  themes: string[];
  /** One answer may give several options, so their shares cannot be added. */
  isMultiple?: boolean;
  read(job: JobState | undefined): Utterance | undefined;
  lines(value: AnswerValue): string[];
  /** The part of an answer that gives an option. */
  shareOf?(value: AnswerValue, option: string): number;
  /** Empty until the answer is sorted. */
  themesOf?(value: AnswerValue): string[];
}

/** A definition's fields, as a survey would have asked them. */
function fieldQuestions(definition: Definition): SurveyQuestion[] {
  return Object.entries(definition.answer.fields).flatMap(([id, field]) => {
    const { counting } = typeOf(field);
    const ask = askOf(definition, id);
    const asked = (type: QuestionType, options: string[]) => [{ id, ask, type, options, last: [] }];
    if (!counting) return [];
    if (counting.measure === "mean") return asked("number", []);
    const options = optionsOf(field);
    return options ? asked("choice", options) : asked("yesno", YES_NO);
  });
}

function closed(question: SurveyQuestion, { method = "votes" }: Definition, read: Readable["read"]): Readable {
  const { id, ask, type, options } = question;
  const inShares = type === "yesno" ? "share" : "option-shares";
  const inVotes = type === "rank" ? "rank" : "string";
  return {
    id,
    ask,
    label: capitalized(ask),
    options,
    themes: [],
    isMultiple: type === "multi",
    read,
    lines: (value) => valueLines({ type: method === "shares" && options.length ? inShares : inVotes }, value),
    shareOf: (value, option) => shareOf(question, method, value, option),
  };
}

function open({ id, ask, reasonsOf, saidIn }: OpenField, state: State): Readable {
  const sorted = sortedSubject(state, id);
  const names = sorted?.themes.map(({ name }) => name) ?? [];
  function themesOf(text: string): string[] {
    const places = sorted?.placesOf.get(text);
    return places?.length === 0 ? [UNTHEMED] : (places?.map((place) => names[place] as string) ?? []);
  }
  return {
    id,
    ask,
    label: reasonsOf ? REASON_HEADS[reasonsOf].title : capitalized(ask),
    options: [],
    themes: sorted ? [...names, UNTHEMED] : [],
    read(job) {
      const said = saidIn(job);
      return said && { value: said.texts, weight: said.weight };
    },
    lines: (texts) => texts as string[],
    themesOf: (texts) => [...new Set((texts as string[]).flatMap(themesOf))],
  };
}

export function readablesOf({ definition }: Poll, state: State): Readable[] {
  const questions = definition.questions ?? fieldQuestions(definition);
  const followUps = answeredFollowUps(state);
  const first = questions.map((question) => {
    const weightOf = weigher(question, questions, definition.method ?? "votes");
    return closed(question, definition, (job) => {
      const value = job?.answer?.[question.id];
      const weight = job?.answer && value !== undefined ? weightOf(job.answer) : 0;
      return weight > 0 ? { value: value as AnswerValue, weight } : undefined;
    });
  });
  const later = followUps.map(({ id, question, replies }) =>
    closed({ ...question, id }, definition, (job) => {
      const reply = replies.get(job);
      return reply?.value === undefined ? undefined : (reply as Utterance);
    }),
  );
  const inWords = openFields(definition, followUps).map((field) => open(field, state));
  // A question in words is among both. It keeps its place, and is read as an open one.
  return [...new Map([...first, ...inWords, ...later, ...inWords].map((own) => [own.id, own])).values()];
}
