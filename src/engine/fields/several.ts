import * as z from "zod";
import type { JsonSchema } from "../call.ts";
import { type EnumField, optionsText, optionValidator } from "./enum.ts";
import type { FieldType } from "./field-type.ts";
import { peopleByOption, peopleSchemaByOption } from "./option-shares.ts";
import { PEOPLE } from "./share.ts";

// Answers that name several options. Only a survey asks for them.

type Options = Omit<EnumField, "type">;

export type SeveralField = Options & { type: "multi" | "rank" | "multi-shares" };

const listSchema = ({ values }: Options): JsonSchema => ({
  type: "array",
  items: { type: "string", enum: values },
  maxItems: values.length,
});

function listValidator({ values }: Options, lenient: boolean): z.ZodType<string[]> {
  const isDistinct = (chosen: string[]): boolean => new Set(chosen).size === chosen.length;
  return z.array(optionValidator(values, lenient)).refine(isDistinct, "must not list an option twice");
}

const options = ({ values }: Options): string[] => values;

export const multiType: FieldType<SeveralField> = {
  jsonSchema: listSchema,
  validator: listValidator,
  describe: (_field, shown) => `a list of all that apply, which may be none, from ${optionsText(shown)}`,
  options,
  underShares: "multi-shares",
};

export const rankType: FieldType<SeveralField> = {
  jsonSchema: listSchema,
  validator: (field, lenient) =>
    listValidator(field, lenient).refine(
      ({ length }) => length >= field.values.length,
      `must list all ${field.values.length} options`,
    ),
  describe: (_field, shown) =>
    `a list of every one of ${optionsText(shown)}, in your order, with the first place first`,
  options,
};

export const multiSharesType: FieldType<SeveralField> = {
  jsonSchema: ({ values }) => peopleSchemaByOption(values),
  validator: ({ values }, lenient) => peopleByOption(values, lenient),
  describe: (_field, shown) =>
    `an object whose keys are ${optionsText(shown)}, each with how many of the ${PEOPLE} would tick it: whole numbers from 0 to ${PEOPLE}. Each person may tick several or none`,
  options,
};
