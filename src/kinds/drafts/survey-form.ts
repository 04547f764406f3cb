import { optionCalled } from "../../engine/conditions.ts";
import { UNTITLED } from "../../engine/study.ts";
import type { Survey, WrittenQuestion } from "../poll/survey/file.ts";
import type { SurveyQuestion } from "../poll/survey/question.ts";
import { answersOf, hasOptions, leadOf, plainOption } from "./editing.ts";
import type { FormPiece, FormQuestion, SurveyForm } from "./form.ts";

// From a survey file to its form, and back.

type AnyQuestion = Pick<FormQuestion, "id" | "ask" | "type"> &
  Partial<Pick<SurveyQuestion, "options" | "last" | "top" | "min" | "max">>;
type Shown = string | Partial<FormPiece>;

const pieceOf = (shown: Shown): FormPiece => ({
  label: "",
  text: "",
  ...(typeof shown === "string" ? { file: shown } : shown),
});

function formQuestion(written: WrittenQuestion, earlier: FormQuestion[]): FormQuestion {
  const { id, ask, type, options = [], last, top, min, max }: AnyQuestion = written;
  const conditions = Object.entries(written.if ?? {}).map(([other, wanted]) => {
    const answers = earlier.filter((question) => question.id === other).flatMap(answersOf);
    const keys = answers.map(({ key }) => key);
    return { id: other, keys: [wanted].flat().flatMap((typed) => optionCalled(typed, keys) ?? []) };
  });
  const marked = (text: string) => ({
    ...plainOption(text),
    isLast: !!last?.includes(text),
    isTop: !!top?.includes(text),
  });
  return { id, ask, type, options: options.map(marked), min: String(min ?? ""), max: String(max ?? ""), conditions };
}

export function formOf(survey: Survey): SurveyForm {
  const fixed = Object.entries(survey.show).map(([name, shown]): [string, Shown[]] => [name, [shown]]);
  const material = new Map([...fixed, ...Object.entries(survey.variants ?? {})]);
  const [priceName, prices] = Object.entries(survey.ladder ?? {})[0] ?? ["price", []];
  if (prices.length) material.delete(priceName);
  const questions: FormQuestion[] = [];
  for (const written of survey.questions) questions.push(formQuestion(written, questions));
  return {
    kind: "survey",
    title: survey.title === UNTITLED ? "" : survey.title,
    material: [...material].map(([name, versions]) => ({ name, versions: versions.map(pieceOf) })),
    priceName,
    prices,
    audience: survey.audience ?? "",
    list: survey.population && { ...survey.population, weight: survey.population.weight ?? "" },
    n: String(survey.n ?? ""),
    seed: survey.seed,
    method: survey.method,
    language: survey.language ?? "",
    primary: survey.primary ?? "",
    questions,
  };
}

const given = (text: string): string | undefined => (text.trim() ? text : undefined);
const listed = <T>(items: T[]): T[] | undefined => (items.length ? items : undefined);
const keyed = <T>(entries: [string, T][]) => listed(entries) && Object.fromEntries(entries);

/** What is no number stays as it was typed, for the survey's own check to refuse. */
const numberOf = (typed: string): unknown => given(typed) && (Number.isFinite(Number(typed)) ? Number(typed) : typed);

function writtenQuestion(question: FormQuestion, all: FormQuestion[]): object {
  const { id, ask, type, options, min, max } = question;
  const texts = (chosen: typeof options): string[] => chosen.map(({ text }) => text);
  const conditions = question.conditions.map(({ id: other, keys }): [string, string[]] => {
    const answers = all.filter((earlier) => earlier.id === other).flatMap(answersOf);
    return [other, texts(answers.filter(({ key }) => keys.includes(key)))];
  });
  const asked = { id, ask, type };
  if (type === "number") return { ...asked, min: numberOf(min), max: numberOf(max), if: keyed(conditions) };
  if (!hasOptions(question)) return { ...asked, if: keyed(conditions) };
  const last = listed(texts(options.filter(({ isLast }) => isLast)));
  const top = listed(texts(options.filter(({ isTop }) => isTop && type === "scale")));
  return { ...asked, options: texts(options), last, top, if: keyed(conditions) };
}

function writtenVersion({ label, text, file }: FormPiece): Shown {
  if (file === undefined) return { label, text };
  return given(label) ? { label, file } : file;
}

/** The data of the survey file that a form stands for. It is not checked. */
export function surveyOf(form: SurveyForm): Record<string, unknown> {
  const { material, list, prices, questions } = form;
  const fixed = material.flatMap(({ name, versions: [only, other] }): [string, Shown][] =>
    only && !other ? [[name, only.file ?? { text: only.text }]] : [],
  );
  const varied = material.filter(({ versions }) => versions.length > 1);
  const survey = {
    title: given(form.title),
    audience: given(form.audience),
    population: list && { ...list, weight: given(list.weight) },
    n: numberOf(form.n),
    seed: form.seed,
    method: form.method,
    language: given(form.language),
    show: keyed(fixed),
    variants: keyed(varied.map(({ name, versions }) => [name, versions.map(writtenVersion)])),
    ladder: listed(prices) && { [form.priceName]: prices },
    primary: leadOf(form)?.id === form.primary ? form.primary : undefined,
    questions: questions.map((question) => writtenQuestion(question, questions)),
  };
  // This leaves out what is undefined.
  return JSON.parse(JSON.stringify(survey));
}
