import { sortedSubject } from "../../../engine/added/piles.ts";
import type { State } from "../../../engine/state.ts";
import type { VariantAnswers } from "../tally/answers.ts";
import type { Frame } from "../tally/groups.ts";
import { offersOf } from "../tally/offers.ts";
import { openFields } from "./fields.ts";
import { openFigures, type ThemeCount } from "./themes.ts";

/** The commonest theme among the reasons against one version at one price. */
export interface Objection extends ThemeCount {
  version: string;
  price: string;
  question: string;
  /** Null where the answers that fit no theme are the most. */
  theme: string | null;
  /** How many answers were sorted. */
  sorted: number;
}

/** Nothing until the reasons against are sorted. */
export function objectionsOf(frame: Frame, state: State, all: VariantAnswers[]): Objection[] | undefined {
  const question = openFields(frame.definition, []).find(({ reasonsOf }) => reasonsOf === "no");
  const subject = question && sortedSubject(state, question.id);
  if (!question || !subject) return undefined;
  const ungrouped = { ...frame, groupings: [] };
  return offersOf(frame, all).flatMap(({ offer: { version, price }, answers }) => {
    const { themes, sorted } = openFigures(ungrouped, question, subject, answers);
    const [top] = themes.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0));
    if (!top?.count) return [];
    return [{ version, price, question: question.id, theme: top.name, count: top.count, share: top.share, sorted }];
  });
}
