import { openingOf } from "../../text/words.ts";
import type { FormOption, FormQuestion, StudyForm, SurveyForm } from "./form.ts";

// What both the server and the page need to know of a form. The page imports this file, so it imports only types.

const FIXED_ANSWERS: Partial<Record<FormQuestion["type"], string[]>> = {
  yesno: ["yes", "no"],
  nps: Array.from({ length: 11 }, (_, score) => String(score)),
};

export const plainOption = (text: string, key = text): FormOption => ({ key, text, isLast: false, isTop: false });

export const hasOptions = ({ type }: FormQuestion): boolean => ["choice", "multi", "scale", "rank"].includes(type);

/** The answers that a later question can depend on. */
export function answersOf(question: FormQuestion): FormOption[] {
  if (hasOptions(question)) return question.type === "rank" ? [] : question.options;
  return (FIXED_ANSWERS[question.type] ?? []).map((text) => plainOption(text));
}

export const mayLead = ({ type, conditions }: FormQuestion): boolean => type !== "text" && conditions.length === 0;

export function leadOf({ questions, primary }: SurveyForm): FormQuestion | undefined {
  const able = questions.filter(mayLead);
  return able.find(({ id }) => id === primary) ?? able[0];
}

/** The first of STEM1, STEM2… that is not taken. */
export function unusedName(stem: string, taken: string[], from = 1): string {
  return taken.includes(stem + from) ? unusedName(stem, taken, from + 1) : stem + from;
}

/** For its owner, a study without a title goes by the start of what it shows. A report's reader may not see that. */
export function titleOf(form: StudyForm): string {
  const shown = form.kind === "survey" ? form.material[0]?.versions[0] : undefined;
  const given = form.kind === "survey" ? form.title : form.topic;
  if (given.trim()) return given.trim().slice(0, 200);
  return openingOf(shown?.file ?? shown?.text ?? "");
}
