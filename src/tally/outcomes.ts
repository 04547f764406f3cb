import type { Definition } from "../spec/definition.ts";
import { sum } from "../stats/describe.ts";
import { given } from "./arms.ts";
import { optionsOf } from "./figures.ts";
import type { Measure } from "./pairs.ts";

/** A counted field, and how it is compared. */
export interface Outcome {
  field: string;
  measure: Measure;
}

/** Every counted field, the one that leads first: the primary, then the rate, the numbers and the enums. */
export function outcomesOf({ tally }: Definition): Outcome[] {
  const fields = new Set(given([tally.primary, tally.rate, ...tally.numbers, ...tally.counts]));
  return [...fields].map((field) => ({ field, measure: tally.numbers.includes(field) ? "mean" : "rate" }));
}

/** The field that a verdict is about. */
export const outcomeOf = (definition: Definition): Outcome | undefined => outcomesOf(definition)[0];

/** Whether the definition singles out a field. Chosen before the run, it need not pay for the tests of the others. */
export const hasPrimary = ({ tally }: Definition): boolean => (tally.primary ?? tally.rate) !== undefined;

/** The options whose shares are tested. Of two, each is the other's mirror. A field without options is tested once. */
export function testedOptions(definition: Definition, field: string): (string | undefined)[] {
  const options = optionsOf(definition, field);
  return options.length > 2 ? options : [options[0]];
}

/** How many tests the leading field is corrected for, with two variants. */
export function testsPerPair(definition: Definition): number {
  const outcomes = outcomesOf(definition).slice(0, hasPrimary(definition) ? 1 : undefined);
  return Math.max(1, sum(outcomes.map(({ field }) => testedOptions(definition, field).length)));
}
