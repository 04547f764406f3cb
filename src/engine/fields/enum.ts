import * as z from "zod";
import { frequencies, sum } from "../../analysis/describe.ts";
import { type Chart, COLOURS } from "../../render/chart.ts";
import { type Doc, heading, table } from "../../render/doc.ts";
import { outOf } from "../../render/figures.ts";
import { either } from "../../text/words.ts";
import { type CountedRows, description, type FieldType } from "./field-type.ts";

/** By option: how many chose it. */
export type OptionCounts = Record<string, number>;

const OPTIONS_IN_HEADLINE = 5;

const optionTexts = z.array(z.string().min(1).max(200)).min(1).max(50);

const declaration = z.strictObject({
  type: z.literal("enum"),
  values: optionTexts.refine((values) => new Set(values).size === values.length, "must not list a value twice"),
  description,
});

type EnumField = z.infer<typeof declaration>;

export const optionList = (values: readonly string[]): string =>
  values.map((value) => JSON.stringify(value)).join(", ");

/** An option may differ in letter case and, where `lenient`, end in a full stop. */
function validator({ values }: EnumField, lenient: boolean): z.ZodType {
  const key = (value: string): string => (lenient ? value.trim().replace(/[.。]$/, "") : value).toLowerCase();
  return z.preprocess((value) => {
    if (typeof value !== "string" || values.includes(value)) return value;
    const alike = values.filter((listed) => key(listed) === key(value));
    return alike.length === 1 ? alike[0] : value;
  }, z.enum(values));
}

function summarize(chosen: readonly unknown[], { values }: EnumField): OptionCounts {
  const counts = frequencies(chosen);
  return Object.fromEntries(values.map((option) => [option, counts.get(option) ?? 0]));
}

const totalOf = (counts: OptionCounts): number => sum(Object.values(counts));

function headline(name: string, counts: OptionCounts, who: string): string | undefined {
  const chosen = Object.entries(counts).filter(([, times]) => times > 0);
  if (chosen.length === 0) return undefined;
  const shown = chosen.sort((a, b) => b[1] - a[1]).map(([option, times]) => `${times} ${option}`);
  if (shown.length > OPTIONS_IN_HEADLINE) shown.push(`${shown.splice(OPTIONS_IN_HEADLINE - 1).length} other options`);
  return `${name}, among ${totalOf(counts)} ${who}: ${either(shown, "and")}.`;
}

/** A bar for each option. Variants get a stacked bar each, if there are colours enough. */
function chartsOf({ rows, byVariant }: CountedRows<OptionCounts>, first: OptionCounts): Chart[] {
  const caption = "The share that chose each option.";
  if (!byVariant) {
    const of = totalOf(first);
    const bar = (label: string, yes: number) => ({ label, note: outOf({ yes, of }), shares: [of && yes / of] });
    return [{ type: "bars", rows: Object.entries(first).map(([label, yes]) => bar(label, yes)), caption }];
  }
  const stacks = rows.map(([label, counts]) => {
    const of = totalOf(counts);
    return { label, note: `of ${of}`, shares: Object.values(counts).map((times) => of && times / of) };
  });
  const legend = Object.keys(first);
  return legend.length > COLOURS + 1 ? [] : [{ type: "bars", rows: stacks, caption, legend }];
}

function view(counted: CountedRows<OptionCounts>): Doc {
  const { name, rows, labelHead } = counted;
  const first = rows[0]?.[1] ?? {};
  const cells = rows.map(([label, counts]) => [label, ...Object.values(counts), totalOf(counts)]);
  const head = [labelHead, ...Object.keys(first), "of"];
  return [heading(2, `Counts: ${name}`), table(head, cells, { charts: chartsOf(counted, first) })];
}

export const enumType: FieldType<EnumField, OptionCounts> = {
  declaration,
  jsonSchema: ({ values }) => ({ type: "string", enum: values }),
  validator,
  describe: (_field, options) =>
    options ? `one of ${optionList(options)}` : "one of the options that come with your task",
  options: ({ values }) => values,
  counting: {
    key: "counts",
    about: "Enum fields.",
    measure: "rate",
    score: (value, option) => Number(value === option),
    summarize,
    headline,
    view,
  },
};
