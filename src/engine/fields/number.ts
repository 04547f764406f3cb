import * as z from "zod";
import { type Interval, type NumberSummary, summary } from "../../analysis/describe.ts";
import { type Chart, type IntervalRow, numberScale } from "../../render/chart.ts";
import { type Doc, heading, table, traced } from "../../render/doc.ts";
import { count, figure } from "../../text/words.ts";
import {
  type CountedRows,
  type Counting,
  type DeclaredType,
  describeRange,
  description,
  minWithin,
} from "./field-type.ts";

export interface Numeric<T> {
  type: T;
  min?: number;
  max?: number;
  description?: string;
}

const COLUMNS = ["median", "mean", "min", "max"] as const;

function view({ ask, rows, labelHead }: CountedRows<NumberSummary>): Doc {
  const cells = rows.map(([label, own, behind]) => [
    label,
    traced(own.count, behind),
    ...COLUMNS.map((column) => figure(own[column])),
  ]);
  const ranges = rows.map(([label, { count, mean, min, max }, behind]): IntervalRow => {
    const interval: Interval | null = min === null || max === null ? null : [min, max];
    return { label, note: `${figure(mean)} (of ${count})`, value: mean, interval, isLead: label === "all", behind };
  });
  const caption = "The dot is the mean. The band runs from the lowest answer to the highest.";
  const chart: Chart = { type: "intervals", rows: ranges, scale: numberScale(ranges), caption };
  return [heading(2, ask), table([labelHead, "count", ...COLUMNS], cells, { charts: [chart] })];
}

const counting: Counting<unknown, NumberSummary> = {
  key: "numbers",
  measure: "mean",
  score: (value) => Number(value),
  summarize: (values) => summary(values.filter((value) => typeof value === "number")),
  headline: (ask, { count: answers, median }, who) =>
    answers ? `Among ${count(answers, who)}, the median answer to ${ask} is ${figure(median)}` : undefined,
  view,
};

function numeric<T extends string>(
  type: T,
  value: z.ZodNumber,
  words: string,
): DeclaredType<Numeric<T>, NumberSummary> {
  const bound = value.optional();
  return {
    declaration: z
      .strictObject({ type: z.literal(type), min: bound, max: bound, description })
      .superRefine(minWithin(Infinity)) as z.ZodType<Numeric<T>>,
    jsonSchema: ({ min, max }) => ({ type, minimum: min, maximum: max }),
    validator: ({ min = -Infinity, max = Infinity }) => value.min(min).max(max),
    describe: ({ min, max }) => words + describeRange(min, max),
    isWhole: type === "integer",
    counting,
  };
}

export const integerType = numeric("integer", z.int(), "a whole number");
export const numberType = numeric("number", z.number(), "a number");
