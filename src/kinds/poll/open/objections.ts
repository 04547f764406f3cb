import { sortedSubject } from "../../../engine/added/piles.ts";
import type { State } from "../../../engine/state.ts";
import type { VariantAnswers } from "../tally/answers.ts";
import type { Frame } from "../tally/groups.ts";
import { offersOf } from "../tally/offers.ts";
import { openFields } from "./fields.ts";
import { type ThemeCounts, themeCounts } from "./themes.ts";

/** The reasons against one version at one price, by theme. */
export interface Objections extends ThemeCounts {
  version: string;
  price: string;
  question: string;
}

/** Nothing until the reasons against are sorted. */
export function objectionsOf(frame: Frame, state: State, all: VariantAnswers[]): Objections[] | undefined {
  const question = openFields(frame.definition, []).find(({ reasonsOf }) => reasonsOf === "no");
  const subject = question && sortedSubject(state, question.id);
  if (!question || !subject) return undefined;
  return offersOf(frame, all).map(({ offer: { version, price }, answers }) => {
    return { version, price, question: question.id, ...themeCounts(frame, question, subject, answers) };
  });
}
