import * as z from "zod";
import { booleanType } from "./boolean.ts";
import { type EnumField, enumType } from "./enum.ts";
import type { DeclaredType, FieldType } from "./field-type.ts";
import { listType } from "./list.ts";
import { integerType, numberType } from "./number.ts";
import { type OptionSharesField, optionSharesType } from "./option-shares.ts";
import { multiSharesType, multiType, rankType, type SeveralField } from "./several.ts";
import { type ShareField, shareType } from "./share.ts";
import { stringType } from "./string.ts";

/** The types of answer field that a definition may declare, by name. */
const FIELD_TYPES = {
  boolean: booleanType,
  integer: integerType,
  number: numberType,
  string: stringType,
  enum: enumType,
  list: listType,
};

/** With those that stand in for them under shares, and those that only a survey asks for. */
const ALL_TYPES = {
  ...FIELD_TYPES,
  share: shareType,
  "option-shares": optionSharesType,
  multi: multiType,
  rank: rankType,
  "multi-shares": multiSharesType,
};

type DeclaredField = z.infer<(typeof FIELD_TYPES)[keyof typeof FIELD_TYPES]["declaration"]>;

/** An answer field, as a run holds it. */
export type Field = DeclaredField | ShareField | OptionSharesField | EnumField | SeveralField;

const types = Object.entries(FIELD_TYPES) as [string, DeclaredType][];

const declarations = types.map(([, type]) => type.declaration);

export const fieldSchema = z.discriminatedUnion("type", declarations as never) as z.ZodType<Field, DeclaredField>;

export const typeOf = ({ type }: Pick<Field, "type">): FieldType<Field> => ALL_TYPES[type] as FieldType<Field>;

export const optionsOf = (field: Field | undefined): string[] | undefined => field && typeOf(field).options?.(field);

export const typeNames = (test: (type: FieldType) => unknown): string[] =>
  types.filter(([, type]) => test(type)).map(([name]) => name);
