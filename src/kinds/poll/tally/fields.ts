import { sum } from "../../../analysis/describe.ts";
import type { Measure, Scores } from "../../../analysis/pairs.ts";
import type { Bounds } from "../../../analysis/score.ts";
import { YES_NO } from "../../../engine/conditions.ts";
import { type Rate, rateOf } from "../../../engine/fields/boolean.ts";
import type { Counting, Scoring } from "../../../engine/fields/field-type.ts";
import { type Field, optionsOf, typeOf } from "../../../engine/fields/index.ts";
import { meanShare } from "../../../engine/fields/share.ts";
import type { Definition } from "../definition.ts";
import type { SurveyQuestion } from "../survey/question.ts";
import { questionScoring } from "../survey/scoring.ts";
import { given, type VariantAnswers, valuesOf } from "./answers.ts";
import { askOf } from "./words.ts";

/** A field that the tally counts, and how. */
interface CountedField {
  name: string;
  field: Field;
  counting: Counting;
}

/** A counted field, as a comparison names it. */
export interface TestedField {
  field: string;
  measure: Measure;
}

/** Nothing for a field whose type is not counted. */
function countedField({ answer }: Definition, name: string): CountedField | undefined {
  const field = answer.fields[name];
  const counting = field && typeOf(field).counting;
  return counting && { name, field, counting };
}

/** In the order of the definition's `tally`. */
export function countedFields(definition: Definition): CountedField[] {
  const { rate, counts, numbers } = definition.tally;
  return given([rate, ...counts, ...numbers]).flatMap((name) => countedField(definition, name) ?? []);
}

/** Nothing for a field that cannot be tested: a text, or a question that only some were asked. */
export function scoringOf(definition: Definition, name: string): Scoring | undefined {
  const question = definition.questions?.find(({ id }) => id === name);
  if (question) return question.if ? undefined : questionScoring(question, definition.method ?? "votes");
  const { field, counting } = countedField(definition, name) ?? {};
  const { min, max } = (field ?? {}) as Bounds;
  return counting && { measure: counting.measure, score: counting.score, options: optionsOf(field), min, max };
}

/** The counted fields and the questions that can be tested, each with its scoring. */
export function scoredFields(definition: Definition): (Scoring & { name: string })[] {
  const counted = countedFields(definition).map(({ name }) => name);
  const names = [...counted, ...(definition.questions ?? []).map(({ id }) => id)];
  return names.flatMap((name) => {
    const scoring = scoringOf(definition, name);
    return scoring ? [{ name, ...scoring }] : [];
  });
}

/** Every field that is tested, the one that leads first: the primary, then the rate, the numbers and the rest. */
export function testedFields(definition: Definition): TestedField[] {
  const { primary, rate, numbers } = definition.tally;
  const names = new Set(given([primary, rate, ...numbers, ...scoredFields(definition).map(({ name }) => name)]));
  return [...names].map((field) => ({ field, measure: measureOf(definition, field) }));
}

/** The field whose yeses are demand: the rate, or a survey's leading yes/no question or scale. */
export function rateField(definition: Definition): string | undefined {
  const { rate, primary = "" } = definition.tally;
  const scoring = scoringOf(definition, primary);
  return rate ?? (scoring && scoring.measure !== "mean" && !scoring.options ? primary : undefined);
}

/** The field that a verdict is about. */
export const leadingField = (definition: Definition): TestedField | undefined => testedFields(definition)[0];

/** Whether the definition singles out a field. Its p-values are then not corrected for the other fields' tests. */
export const hasPrimary = ({ tally }: Definition): boolean => (tally.primary ?? tally.rate) !== undefined;

export const measureOf = (definition: Definition, name: string): Measure =>
  scoringOf(definition, name)?.measure as Measure;

/** The options whose shares are tested. Of two options, the first is enough. A field without options is tested once. */
export function testedOptions(definition: Definition, name: string): (string | undefined)[] {
  const { options = [], isIndependent } = scoringOf(definition, name) ?? {};
  return options.length > 2 || isIndependent ? options : [options[0]];
}

/** How many tests the leading field is corrected for, with two variants. */
export function testsPerPair(definition: Definition): number {
  const tested = testedFields(definition).slice(0, hasPrimary(definition) ? 1 : undefined);
  return Math.max(1, sum(tested.map(({ field }) => testedOptions(definition, field).length)));
}

/** One field's score for each card. */
export function scoresOf(definition: Definition, variant: VariantAnswers, name: string, option?: string): Scores {
  const { score } = scoringOf(definition, name) as Scoring;
  return valuesOf(variant, name).map((value) => (value === undefined ? undefined : score(value, option)));
}

/** A survey's questions, or else a definition's yes/no fields, choices and numbers as a survey would have asked them. */
export function questionsIn(definition: Definition): SurveyQuestion[] {
  if (definition.questions) return definition.questions;
  return Object.keys(definition.answer.fields).flatMap((id): SurveyQuestion[] => {
    const scoring = scoringOf(definition, id);
    if (!scoring) return [];
    const { measure, options } = scoring;
    const question = { id, ask: askOf(definition, id), last: [] };
    if (measure === "mean") return [{ ...question, type: "number", options: [] }];
    return [options ? { ...question, type: "choice", options } : { ...question, type: "yesno", options: YES_NO }];
  });
}

/** Sums up answers to a yes/no field, be they votes or shares. */
export const rateFrom = (scores: Scores, measure: Measure, isSample: boolean): Rate =>
  measure === "share" ? meanShare(scores) : rateOf(scores, isSample);

/** The text fields in which units give their reasons. */
export function proseFields({ tally, answer }: Definition): string[] {
  const quoted = Object.keys(tally.quotes);
  const texts = Object.entries(answer.fields).filter(([, field]) => typeOf(field).isText);
  return quoted.length ? quoted : texts.map(([name]) => name);
}
