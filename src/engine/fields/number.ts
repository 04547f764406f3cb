import * as z from "zod";
import type { Interval, NumberSummary } from "../../analysis/describe.ts";
import { summary } from "../../analysis/describe.ts";
import type { Chart, IntervalRow } from "../../render/chart.ts";
import { numberScale } from "../../render/chart.ts";
import type { Doc } from "../../render/doc.ts";
import { heading, table } from "../../render/doc.ts";
import { figure } from "../../text/words.ts";
import type { CountedRows, Counting, FieldType } from "./field-type.ts";
import { describeRange, description, minWithin } from "./field-type.ts";

export interface NumberField<T> {
  type: T;
  min?: number;
  max?: number;
  description?: string;
}

function view({ name, rows, labelHead }: CountedRows<NumberSummary>): Doc {
  const cells = rows.map(([label, { count, median, mean, min, max }]) => [
    label,
    count,
    ...[median, mean, min, max].map(figure),
  ]);
  const ranges = rows.map(([label, { count, mean, min, max }]): IntervalRow => {
    const interval: Interval | null = min === null || max === null ? null : [min, max];
    return { label, note: `${figure(mean)} (n = ${count})`, value: mean, interval, isLead: label === "all" };
  });
  const caption = "The dot is the mean. The band runs from the lowest answer to the highest.";
  const chart: Chart = { type: "intervals", rows: ranges, scale: numberScale(ranges), caption };
  const head = [labelHead, "count", "median", "mean", "min", "max"];
  return [heading(2, `Numbers: ${name}`), table(head, cells, { charts: [chart] })];
}

const counting: Counting<unknown, NumberSummary> = {
  key: "numbers",
  about: "Integer or number fields.",
  measure: "mean",
  score: (value) => Number(value),
  summarize: (values) => summary(values.filter((value) => typeof value === "number")),
  headline: (name, { count, median }, who) =>
    count ? `${name}: a median of ${figure(median)} among ${count} ${who}.` : undefined,
  view,
};

function numeric<T extends string>(
  type: T,
  value: z.ZodNumber,
  words: string,
): FieldType<NumberField<T>, NumberSummary> {
  const bound = value.optional();
  return {
    declaration: z
      .strictObject({ type: z.literal(type), min: bound, max: bound, description })
      .superRefine(minWithin(Infinity)) as z.ZodType<NumberField<T>>,
    jsonSchema: ({ min, max }) => ({ type, minimum: min, maximum: max }),
    validator: ({ min = -Infinity, max = Infinity }) => value.min(min).max(max),
    describe: ({ min, max }) => words + describeRange(min, max),
    counting,
  };
}

export const integerType = numeric("integer", z.int(), "a whole number");
export const numberType = numeric("number", z.number(), "a number");
