import { sum } from "../../../analysis/describe.ts";
import type { Measure, Scores } from "../../../analysis/pairs.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import type { AnswerValue, Counting } from "../../../engine/fields/field-type.ts";
import { COUNTINGS, type Field, optionsOf, typeOf } from "../../../engine/fields/index.ts";
import type { Definition } from "../definition.ts";
import { given, type VariantAnswers, valuesOf } from "./answers.ts";

/** A field that the tally counts, and how. */
export interface CountedField {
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
export function countedField({ answer }: Definition, name: string): CountedField | undefined {
  const field = answer.fields[name];
  const counting = field && typeOf(field).counting;
  return counting && { name, field, counting };
}

/** In the order of the definition's `tally`. */
export function countedFields(definition: Definition): CountedField[] {
  const lists = Object.entries(definition.tally).filter(([key]) => COUNTINGS.has(key));
  const names = lists.flatMap(([, listed]) => (listed ?? []) as string | string[]);
  return names.flatMap((name) => countedField(definition, name) ?? []);
}

/** Every counted field, the one that leads first: the primary, then the rate, the numbers and the rest. */
export function testedFields(definition: Definition): TestedField[] {
  const { primary, rate, numbers } = definition.tally;
  const names = new Set(given([primary, rate, ...numbers, ...countedFields(definition).map(({ name }) => name)]));
  return [...names].map((field) => ({ field, measure: measureOf(definition, field) }));
}

/** The field that a verdict is about. */
export const leadingField = (definition: Definition): TestedField | undefined => testedFields(definition)[0];

/** Whether the definition singles out a field. Its p-values are then not corrected for the other fields' tests. */
export const hasPrimary = ({ tally }: Definition): boolean => (tally.primary ?? tally.rate) !== undefined;

export const measureOf = (definition: Definition, name: string): Measure =>
  countedField(definition, name)?.counting.measure as Measure;

/** The options whose shares are tested. Of two options, the first is enough. A field without options is tested once. */
export function testedOptions({ answer }: Definition, name: string): (string | undefined)[] {
  const options = optionsOf(answer.fields[name]) ?? [];
  return options.length > 2 ? options : [options[0]];
}

/** How many tests the leading field is corrected for, with two variants. */
export function testsPerPair(definition: Definition): number {
  const tested = testedFields(definition).slice(0, hasPrimary(definition) ? 1 : undefined);
  return Math.max(1, sum(tested.map(({ field }) => testedOptions(definition, field).length)));
}

/** One field's score for each card. */
export function scoresOf(definition: Definition, variant: VariantAnswers, name: string, option?: string): Scores {
  const { score } = (countedField(definition, name) as CountedField).counting;
  return valuesOf(variant, name).map((value) => (value === undefined ? undefined : score(value, option)));
}

/** Sums up answers to a yes/no field, be they votes or shares. */
export function rateIn(
  definition: Definition,
  name: string,
  values: (AnswerValue | undefined)[],
  isSample: boolean,
): Rate {
  const { counting, field } = countedField(definition, name) as CountedField;
  return counting.summarize(values, field, isSample) as Rate;
}

/** The text fields in which units give their reasons. */
export function proseFields({ tally, answer }: Definition): string[] {
  const quoted = Object.keys(tally.quotes);
  const texts = Object.entries(answer.fields).filter(([, field]) => typeOf(field).isText);
  return quoted.length ? quoted : texts.map(([name]) => name);
}
