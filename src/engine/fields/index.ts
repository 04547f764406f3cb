import * as z from "zod";
import { booleanType } from "./boolean.ts";
import { enumType } from "./enum.ts";
import type { FieldType } from "./field-type.ts";
import { listType } from "./list.ts";
import { integerType, numberType } from "./number.ts";
import { stringType } from "./string.ts";

/** The types of answer field that a definition may declare, by name. */
export const FIELD_TYPES = {
  boolean: booleanType,
  integer: integerType,
  number: numberType,
  string: stringType,
  enum: enumType,
  list: listType,
};

/** An answer field, as a definition declares it. */
export type Field = z.infer<(typeof FIELD_TYPES)[keyof typeof FIELD_TYPES]["declaration"]>;

const types = Object.entries(FIELD_TYPES) as [string, FieldType][];

const declarations = types.map(([, type]) => type.declaration);

export const fieldSchema = z.discriminatedUnion("type", declarations as never) as z.ZodType<Field>;

export const typeOf = ({ type }: Field): FieldType<Field> => FIELD_TYPES[type] as FieldType<Field>;

export const optionsOf = (field: Field | undefined): string[] | undefined => field && typeOf(field).options?.(field);

/** By the key that a definition's `tally` lists such fields under. */
export const COUNTINGS = new Map(types.flatMap(([, { counting }]) => (counting ? [[counting.key, counting]] : [])));

export const typeNames = (test: (type: FieldType) => unknown): string[] =>
  types.filter(([, type]) => test(type)).map(([name]) => name);
