import { sortedSubject } from "../../../engine/added/piles.ts";
import type { AnswerValue } from "../../../engine/fields/field-type.ts";
import type { State } from "../../../engine/state.ts";
import { capitalized } from "../../../text/words.ts";
import { valueLines } from "../../told.ts";
import type { Definition, Poll } from "../definition.ts";
import { type OpenField, openFields, themeNames } from "../open/fields.ts";
import { answeredFollowUps } from "../open/follow-up.ts";
import { type SurveyQuestion, shareOf } from "../survey/question.ts";
import { type Observer, observerOf, weigher } from "../survey/weights.ts";
import { questionsIn } from "../tally/fields.ts";
import { REASON_HEADS, UNTHEMED } from "../view/themes.ts";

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
  observe: Observer;
  lines(value: AnswerValue): string[];
  /** The part of an answer that gives an option. */
  shareOf?(value: AnswerValue, option: string): number;
  /** Empty until the answer is sorted. */
  themesOf?(value: AnswerValue): string[];
}

function closed(question: SurveyQuestion, { method = "votes" }: Definition, observe: Observer): Readable {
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
    observe,
    lines: (value) => valueLines({ type: method === "shares" && options.length ? inShares : inVotes }, value),
    shareOf: (value, option) => shareOf(question, method, value, option),
  };
}

function open({ id, ask, reasonsOf, observe }: OpenField, state: State): Readable {
  const sorted = sortedSubject(state, id);
  return {
    id,
    ask,
    label: reasonsOf ? REASON_HEADS[reasonsOf].title : capitalized(ask),
    options: [],
    themes: sorted ? [...sorted.themes.map(({ name }) => name), UNTHEMED] : [],
    observe,
    lines: (texts) => texts as string[],
    themesOf: (texts) => (sorted ? themeNames(sorted, texts as string[], UNTHEMED) : []),
  };
}

export function readablesOf({ definition }: Poll, state: State): Readable[] {
  const questions = questionsIn(definition);
  const followUps = answeredFollowUps(state);
  const first = questions.map((question) => {
    const observe = observerOf(question.id, weigher(question, questions, definition.method));
    return closed(question, definition, observe);
  });
  const later = followUps.map(({ id, question, replies }) =>
    closed({ ...question, id }, definition, (job) => replies.get(job)),
  );
  const inWords = openFields(definition, followUps).map((field) => open(field, state));
  // A question in words is among both. It keeps its place, and is read as an open one.
  return [...new Map([...first, ...inWords, ...later, ...inWords].map((own) => [own.id, own])).values()];
}
