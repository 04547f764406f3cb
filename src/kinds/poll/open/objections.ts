import { sortedSubject } from "../../../engine/added/piles.ts";
import type { State } from "../../../engine/state.ts";
import type { VariantAnswers } from "../tally/answers.ts";
import type { Frame } from "../tally/groups.ts";
import { offersOf } from "../tally/offers.ts";
import { openFields } from "./fields.ts";
import { openFigures, type ThemeCount } from "./themes.ts";

/** The reasons against one version at one price, by theme. */
export interface Objections {
  version: string;
  price: string;
  question: string;
  /** How many answers were sorted. */
  sorted: number;
  /** The commonest first. The last has no name, and is what fits no theme. */
  themes: (ThemeCount & { name: string | null })[];
}

/** Nothing until the reasons against are sorted. */
export function objectionsOf(frame: Frame, state: State, all: VariantAnswers[]): Objections[] | undefined {
  const question = openFields(frame.definition, []).find(({ reasonsOf }) => reasonsOf === "no");
  const subject = question && sortedSubject(state, question.id);
  if (!question || !subject) return undefined;
  const ungrouped = { ...frame, groupings: [] };
  return offersOf(frame, all).map(({ offer: { version, price }, answers }) => {
    const figures = openFigures(ungrouped, question, subject, answers);
    const themes = figures.themes.map(({ name, count, share }) => ({ name, count, share }));
    return { version, price, question: question.id, sorted: figures.sorted, themes };
  });
}
