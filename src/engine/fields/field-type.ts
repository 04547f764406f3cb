import * as z from "zod";
import type { Measure } from "../../analysis/pairs.ts";
import type { Bounds } from "../../analysis/score.ts";
import type { Behind } from "../../render/behind.ts";
import type { Doc } from "../../render/doc.ts";
import type { JsonSchema } from "../call.ts";

export type AnswerValue = boolean | number | string | string[] | Answer[] | { [option: string]: number };

/** A valid reply's fields, without `id`. An optional field that was left out or null is absent. */
export interface Answer {
  [field: string]: AnswerValue | undefined;
}

/** All that Moot knows of one type of answer field. `F` is the field as a definition holds it. */
export interface FieldType<F = unknown, S = unknown> {
  /** What a provider is told to produce. */
  jsonSchema(field: F): JsonSchema;
  /** Checks a value in a reply. */
  validator(field: F, lenient: boolean): z.ZodType;
  /** The type in words, since many models never see the schema. `options` is given where they are to be listed. */
  describe(field: F, options?: readonly string[]): string;
  /** What it chooses between. Each card is shown the options in its own order. */
  options?(field: F): string[];
  /** The type that takes its place when cards are asked for shares. */
  underShares?: string;
  /** It holds prose that can be quoted. */
  isText?: boolean;
  /** It holds a number with no fraction. */
  isWhole?: boolean;
  counting?: Counting<F, S>;
}

/** A type that a definition may name. */
export interface DeclaredType<F = unknown, S = unknown> extends FieldType<F, S> {
  /** How a definition declares such a field. */
  declaration: z.ZodType<F>;
}

/** How a tally counts the answers of one type. `S` is its summary of some answers. */
export interface Counting<F = unknown, S = unknown> {
  /** The key that lists such fields in a definition's `tally`, and holds their summaries in tally.json. */
  key: "rate" | "counts" | "numbers";
  /** How scores are tested between variants. */
  measure: Measure;
  /** One answer as a number. Where there are options, it is for one of them. */
  score(value: AnswerValue, option?: string): number;
  /** There is a value or a gap for each card. `isSample` says that the cards stand for people. */
  summarize(values: (AnswerValue | undefined)[], field: F, isSample: boolean): S;
  /** The result in a sentence, if anyone answered. `ask` is the question in quotes, and `who` names one card. */
  headline(ask: string, summary: S, who: string): string | undefined;
  view(counted: CountedRows<S>): Doc;
}

/** How a field's answers become numbers that can be tested. */
export interface Scoring extends Pick<Counting, "measure" | "score">, Bounds {
  /** Given where each option is scored by itself. */
  options?: string[];
  /** One may choose several options, so their shares do not add up to 1. */
  isIndependent?: boolean;
}

/** One field's summaries: for each variant, or else for all cards and then for each group. */
export interface CountedRows<S> {
  /** The question in its own words. */
  ask: string;
  /** What one card is called. */
  who: string;
  rows: [label: string, summary: S, behind?: Behind][];
  /** The heading above the labels. */
  labelHead: string;
  byVariant: boolean;
  /** The row to stress. */
  lead: string;
  /** How many cards the run has. */
  cards: number;
  isSample: boolean;
}

export const description = z.string().max(500).optional().describe("Tells whoever answers what the field is for.");

export function describeRange(min: number | undefined, max: number | undefined): string {
  if (min === undefined) return max === undefined ? "" : `, at most ${max}`;
  return max === undefined ? `, at least ${min}` : `, ${min} to ${max}`;
}

/** A check for a declaration that has `min` and `max`. */
export function minWithin(defaultMax: number) {
  return ({ min, max = defaultMax }: { min?: number; max?: number }, context: z.RefinementCtx): void => {
    if (min !== undefined && min > max)
      context.addIssue({ code: "custom", message: `has min ${min} above max ${max}` });
  };
}
