import { sum } from "../../../analysis/describe.ts";
import type { Measure } from "../../../analysis/pairs.ts";
import type { Definition } from "../definition.ts";
import { given } from "./answers.ts";
import { optionsOf } from "./figures.ts";

/** A counted field, and how it is compared. */
export interface TestedField {
  field: string;
  measure: Measure;
}

/** Every counted field, the one that leads first: the primary, then the rate, the numbers and the enums. */
export function testedFields({ tally }: Definition): TestedField[] {
  const fields = new Set(given([tally.primary, tally.rate, ...tally.numbers, ...tally.counts]));
  return [...fields].map((field) => ({ field, measure: tally.numbers.includes(field) ? "mean" : "rate" }));
}

/** The field that a verdict is about. */
export const leadingField = (definition: Definition): TestedField | undefined => testedFields(definition)[0];

/** Whether the definition singles out a field. Chosen before the run, it need not pay for the tests of the others. */
export const hasPrimary = ({ tally }: Definition): boolean => (tally.primary ?? tally.rate) !== undefined;

/** The options whose shares are tested. Of two, each is the other's shadow. A field without options is tested once. */
export function testedOptions(definition: Definition, field: string): (string | undefined)[] {
  const options = optionsOf(definition, field);
  return options.length > 2 ? options : [options[0]];
}

/** How many tests the leading field is corrected for, with two variants. */
export function testsPerPair(definition: Definition): number {
  const outcomes = testedFields(definition).slice(0, hasPrimary(definition) ? 1 : undefined);
  return Math.max(1, sum(outcomes.map(({ field }) => testedOptions(definition, field).length)));
}
