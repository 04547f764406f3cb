import * as z from "zod";
import { byKey, frequencies, sum, tidied } from "../../analysis/describe.ts";
import type { Measure } from "../../analysis/pairs.ts";
import { saying } from "../../render/behind.ts";
import { type Chart, COLOURS } from "../../render/chart.ts";
import { type Doc, heading, table, traced } from "../../render/doc.ts";
import { levelAmong } from "../../render/figures.ts";
import { count, either, inQuotes } from "../../text/words.ts";
import { type CountedRows, type DeclaredType, description } from "./field-type.ts";

/** By option: how many chose it. */
export type OptionCounts = Record<string, number>;

const OPTIONS_IN_HEADLINE = 5;

const optionTexts = z.array(z.string().min(1).max(200)).min(1).max(50);

const declaration = z.strictObject({
  type: z.literal("enum"),
  values: optionTexts.refine((values) => new Set(values).size === values.length, "must not list a value twice"),
  ordered: z.boolean().optional().describe("True for a scale, whose values every card sees in this order."),
  description,
});

export type EnumField = z.infer<typeof declaration> & {
  /** In a survey: the values that stay at the end while the others rotate. */
  last?: string[];
};

/** A number that loses nothing by being read as one, as 007 would. */
const PLAIN_NUMBER = /^[+-]?(0|[1-9]\d{0,14})(\.\d+)?$/;

/** By option: its number, on a scale whose points are all numbers. Any other field has none. */
export function scaleNumbers({ ordered, values = [], last = [] }: Partial<EnumField>): Map<unknown, number> {
  const points = ordered ? values.filter((value) => !last.includes(value)) : [];
  const areNumbers = points.every((point) => PLAIN_NUMBER.test(point));
  return new Map(areNumbers ? points.map((point) => [point, Number(point)]) : []);
}

export const optionList = (values: readonly string[]): string =>
  values.map((value) => JSON.stringify(value)).join(", ");

/** The options in a type's description. A backend gets them with each job, in that job's own order. */
export const optionsText = (options?: readonly string[]): string =>
  options ? optionList(options) : "the options that come with your task";

const plainly = (text: string): string =>
  text
    .trim()
    .replace(/[.。]$/, "")
    .replace(/[‘’]/g, "'");

/** The option that a reply means. It may differ in letter case and, where `lenient`, in a full stop or an apostrophe's shape. */
export function optionMeant(said: unknown, values: readonly string[], lenient: boolean): unknown {
  if (typeof said !== "string" || values.includes(said)) return said;
  const key = (value: string): string => (lenient ? plainly(value) : value).toLowerCase();
  const alike = values.filter((listed) => key(listed) === key(said));
  return alike.length === 1 ? alike[0] : said;
}

export const optionValidator = (values: string[], lenient: boolean): z.ZodType<string> =>
  z.preprocess((said) => optionMeant(said, values, lenient), z.enum(values));

function summarize(chosen: readonly unknown[], { values }: EnumField): OptionCounts {
  const counts = frequencies(chosen);
  return byKey(values, (option) => counts.get(option) ?? 0);
}

export const totalOf = (counts: OptionCounts): number => tidied(sum(Object.values(counts)));

/** The options that were chosen, the commonest first, each after its count as `show` writes that: 3 chose “A” and 1 “B”. */
export function commonest(counts: OptionCounts, show: (times: number) => string): string {
  const chosen = Object.entries(counts).filter(([, times]) => times > 0);
  const shown = chosen
    .sort((a, b) => b[1] - a[1])
    .map(([option, times], i) => `${show(times)} ${i ? "" : "chose "}${inQuotes(option)}`);
  if (shown.length > OPTIONS_IN_HEADLINE)
    shown.push(`the rest chose among ${shown.splice(OPTIONS_IN_HEADLINE - 1).length} other options`);
  return either(shown, "and");
}

const headline = (ask: string, counts: OptionCounts, who: string): string | undefined =>
  totalOf(counts) ? `Of ${count(totalOf(counts), who)} asked ${ask}, ${commonest(counts, String)}` : undefined;

/** A bar for each option. Variants get a stacked bar each, if there are colours enough. */
export function optionCharts({ rows, byVariant }: CountedRows<OptionCounts>, measure: Measure): Chart[] {
  const first = rows[0]?.[1] ?? {};
  const caption = measure === "share" ? "The estimated share of each option." : "The share that chose each option.";
  if (!byVariant) {
    const of = totalOf(first);
    const bars = Object.entries(first).map(([label, times]) => {
      const share = of && times / of;
      return { label, note: levelAmong(share, of, measure), shares: [share], behind: saying(rows[0]?.[2], label) };
    });
    return [{ type: "bars", rows: bars, caption }];
  }
  const stacks = rows.map(([label, counts, behind]) => {
    const of = totalOf(counts);
    const pieces = Object.keys(counts).map((option) => saying(behind, option));
    const shares = Object.values(counts).map((times) => of && times / of);
    return { label, note: `of ${Math.round(of)}`, shares, behind, pieces };
  });
  const legend = Object.keys(first);
  return legend.length > COLOURS + 1 ? [] : [{ type: "bars", rows: stacks, caption, legend }];
}

function view(counted: CountedRows<OptionCounts>): Doc {
  const { ask, rows, labelHead } = counted;
  const first = rows[0]?.[1] ?? {};
  const cells = rows.map(([label, counts, behind]) => [
    label,
    ...Object.entries(counts).map(([option, times]) => traced(times, saying(behind, option))),
    traced(totalOf(counts), behind),
  ]);
  const head = [labelHead, ...Object.keys(first), "of"];
  return [heading(2, ask), table(head, cells, { charts: optionCharts(counted, "rate") })];
}

export const enumType: DeclaredType<EnumField, OptionCounts> = {
  declaration,
  jsonSchema: ({ values }) => ({ type: "string", enum: values }),
  validator: ({ values }, lenient) => optionValidator(values, lenient),
  describe: (_field, options) => `one of ${optionsText(options)}`,
  options: ({ values }) => values,
  underShares: "option-shares",
  counting: {
    key: "counts",
    measure: "rate",
    score: (value, option) => Number(value === option),
    summarize,
    headline,
    view,
  },
};
