import * as z from "zod";
import { byKey, mapValues, sum, tidied } from "../../analysis/describe.ts";
import { saying } from "../../render/behind.ts";
import { type Doc, heading, table, traced } from "../../render/doc.ts";
import { quoted, wholePercent } from "../../text/words.ts";
import type { JsonSchema } from "../call.ts";
import {
  commonest,
  type EnumField,
  type OptionCounts,
  optionCharts,
  optionList,
  optionMeant,
  optionsText,
  totalOf,
} from "./enum.ts";
import type { AnswerValue, CountedRows, FieldType } from "./field-type.ts";
import { PEOPLE, peopleSchema, peopleValidator } from "./share.ts";

/** An enum field, asked for as shares: how many of 100 would choose each option. */
export type OptionSharesField = Omit<EnumField, "type"> & { type: "option-shares" };

/** A total may miss 100 by this much, as one of rounded numbers does. */
const LEEWAY = 5;

/** A record would lose an option that is named __proto__. */
function asMap(said: unknown): unknown {
  const isObject = typeof said === "object" && said !== null && !Array.isArray(said);
  return isObject ? new Map(Object.entries(said)) : said;
}

export function peopleSchemaByOption(values: string[]): JsonSchema {
  const properties = byKey(values, () => peopleSchema);
  return { type: "object", properties, required: values, additionalProperties: false };
}

/** Gives every option its people. One that is left out has nobody. */
export function peopleByOption(values: string[], lenient: boolean): z.ZodType<OptionCounts> {
  const shape = z.map(
    z.string(),
    peopleValidator(),
    `must give each option a number, as in {${optionList(values.slice(0, 1))}: 40, …}`,
  );
  return z.preprocess(asMap, shape).transform((said, context) => {
    const refuse = (message: string): void => context.addIssue({ code: "custom", message });
    const people = new Map<unknown, number>();
    for (const [key, number] of said) {
      const option = optionMeant(key, values, lenient) as string;
      if (!values.includes(option)) refuse(`has ${quoted(key)}, which is not one of ${optionList(values)}`);
      if (people.has(option)) refuse(`gives ${quoted(option)} twice`);
      people.set(option, number);
    }
    return byKey(values, (option) => people.get(option) ?? 0);
  });
}

/** Scales the people to a total of 100. */
function validator({ values }: OptionSharesField, lenient: boolean): z.ZodType {
  return peopleByOption(values, lenient).transform((people, context) => {
    const total = totalOf(people);
    if (Math.abs(total - PEOPLE) > LEEWAY)
      context.addIssue({ code: "custom", message: `has numbers that add up to ${total}, not ${PEOPLE}` });
    return mapValues(people, (number) => tidied((number * PEOPLE) / total));
  });
}

const score = (value: AnswerValue, option = ""): number => ((value as OptionCounts)[option] ?? 0) / PEOPLE;

/** Each option's shares, added up over the cards. So all of them together are the number of cards, as votes are. */
function summarize(values: (AnswerValue | undefined)[], field: OptionSharesField): OptionCounts {
  const said = values.filter((value) => value !== undefined);
  return byKey(field.values, (option) => tidied(sum(said.map((value) => score(value, option)))));
}

const cardsIn = (counts: OptionCounts): number => Math.round(totalOf(counts));

function headline(ask: string, counts: OptionCounts): string | undefined {
  const cards = cardsIn(counts);
  const shares = commonest(counts, (total) => wholePercent(total / cards));
  return cards ? `Asked ${ask}, an estimated ${shares}` : undefined;
}

function view(counted: CountedRows<OptionCounts>): Doc {
  const { ask, rows, labelHead } = counted;
  const cells = rows.map(([label, counts, behind]) => {
    const cards = cardsIn(counts);
    const shares = Object.entries(counts).map(([option, total]) =>
      traced(wholePercent(cards ? total / cards : null), saying(behind, option)),
    );
    return [label, traced(cards, behind), ...shares];
  });
  const head = [labelHead, "profiles", ...Object.keys(rows[0]?.[1] ?? {})];
  return [heading(2, ask), table(head, cells, { charts: optionCharts(counted, "share") })];
}

export const optionSharesType: FieldType<OptionSharesField, OptionCounts> = {
  jsonSchema: ({ values }) => peopleSchemaByOption(values),
  validator,
  describe: (_field, options) =>
    `an object whose keys are ${optionsText(options)}, each with how many of the ${PEOPLE} would choose it: whole numbers that add up to ${PEOPLE}`,
  options: ({ values }) => values,
  counting: { key: "counts", measure: "share", score, summarize, headline, view },
};
