import * as z from "zod";
import { mapValues } from "../analysis/describe.ts";
import type { JsonSchema } from "./call.ts";
import type { Answer, FieldType } from "./fields/field-type.ts";
import { type Field, optionsOf, typeOf } from "./fields/index.ts";
import { DEFAULT_MAX_ITEMS } from "./fields/list.ts";

/** A list of small objects with every field required. Only Moot's own schemas have it. */
interface RecordsField {
  type: "records";
  fields: Record<string, Field>;
  maxItems?: number;
  description?: string;
}

/** For each of `count` numbered things: a number from 0 to `max`, or a list of up to `most` from 1. Only Moot's own schemas have it. */
interface NumberedField {
  type: "numbered";
  count: number;
  max: number;
  most?: number;
  description?: string;
}

export type AnswerField = Field | RecordsField | NumberedField;

/** By field: the options, of which the answer must hold one. Those of a boolean are "yes" and "no". */
export type Condition = Record<string, string[]>;

/** What an answer must look like. Keep one object for each: what is built from it is cached. */
export interface AnswerSchema {
  fields: Record<string, AnswerField>;
  required: readonly string[];
  /** How to answer, said before the fields are listed. */
  guidance?: string;
  /** Under shares: the field whose two sides give their reasons. */
  lead?: string;
  /** Where the lead is a scale: an answer on its yes side, and one on the other. */
  sides?: string[];
  /** By field, in order: the earlier answers without which it is not asked. Such a field is not among `required`. */
  conditions?: Record<string, Condition>;
  /** Other keys, `id` among them, are ignored, and an enum value may end in a full stop. */
  lenient?: boolean;
  /** By field: the other name under which an answer keeps it. A reply may use either. */
  storedAs?: Record<string, string>;
  /** What is wrong across the fields of an answer whose fields are each valid. */
  problemsOf?(answer: Answer): string[];
}

export const storedName = ({ storedAs }: AnswerSchema, field: string): string => storedAs?.[field] ?? field;

const recordOf = ({ fields }: RecordsField): AnswerSchema => ({ fields, required: Object.keys(fields) });

const recordsType: FieldType<RecordsField> = {
  jsonSchema: (field) => ({
    type: "array",
    items: buildJsonSchema(recordOf(field)),
    maxItems: field.maxItems ?? DEFAULT_MAX_ITEMS,
  }),
  validator: (field, lenient) =>
    z.array(buildValidator({ ...recordOf(field), lenient })).max(field.maxItems ?? DEFAULT_MAX_ITEMS),
  describe({ fields }) {
    const describe = (field: Field): string => typeOf(field).describe(field, optionsOf(field));
    const parts = Object.entries(fields).map(([name, field]) => `"${name}" (${describe(field)})`);
    return `a list of objects, each with ${parts.join(", ")}`;
  },
};

const byNumber = <T>({ count }: NumberedField, value: T): Record<string, T> =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [i + 1, value]));

const numberedType: FieldType<NumberedField> = {
  jsonSchema(field) {
    const { max: maximum, most: maxItems } = field;
    const number = { type: "integer", minimum: maxItems ? 1 : 0, maximum };
    const properties = byNumber<JsonSchema>(field, maxItems ? { type: "array", items: number, maxItems } : number);
    return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
  },
  validator(field) {
    const { max, most } = field;
    return z.strictObject(byNumber(field, most ? z.array(z.int().min(1).max(max)).max(most) : z.int().min(0).max(max)));
  },
  describe({ count, most }) {
    const value = most ? `a list of up to ${most} whole numbers` : "a whole number";
    return `an object with every key from "1" to "${count}", and ${value} under each`;
  },
};

export function answerTypeOf(field: AnswerField): FieldType<AnswerField> {
  if (field.type === "records") return recordsType as FieldType<AnswerField>;
  return (field.type === "numbered" ? numberedType : typeOf(field)) as FieldType<AnswerField>;
}

const nullable = (schema: JsonSchema): JsonSchema => ({
  ...schema,
  type: [schema.type, "null"].flat(),
  enum: schema.enum && [...schema.enum, null],
});

function buildJsonSchema({ fields, required }: AnswerSchema): JsonSchema {
  const properties = mapValues(fields, (field, name) => {
    const schema = answerTypeOf(field).jsonSchema(field);
    return required.includes(name) ? schema : nullable(schema);
  });
  const schema = { type: "object", properties, required: Object.keys(fields), additionalProperties: false };
  // The round trip drops the bounds that are undefined.
  return JSON.parse(JSON.stringify(schema));
}

function buildValidator({ fields, required, lenient = false }: AnswerSchema): z.ZodType {
  const shape = mapValues(fields, (field, name) => {
    const validator = answerTypeOf(field).validator(field, lenient);
    return required.includes(name) ? validator : validator.nullish();
  });
  return (lenient ? z.object : z.strictObject)(shape);
}

function cached<T>(build: (schema: AnswerSchema) => T): (schema: AnswerSchema) => T {
  const cache = new WeakMap<AnswerSchema, T>();
  return (schema) => {
    if (!cache.has(schema)) cache.set(schema, build(schema));
    return cache.get(schema) as T;
  };
}

/** The schema as a provider is given it. It has no `id`, so it is the same for every job. */
export const jsonSchemaOf = cached(buildJsonSchema);

export const validatorOf = cached(buildValidator);

/** The schema in words. A field's options are listed only if they are given. */
export function describeFields({ fields, required }: AnswerSchema, options: Record<string, string[]> = {}): string {
  const lines = Object.entries(fields).map(([name, field]) => {
    const type = answerTypeOf(field).describe(field, options[name]);
    const optional = required.includes(name) ? "" : ", or null";
    return `- "${name}": ${type}${optional}.${field.description ? ` ${field.description}` : ""}`;
  });
  return lines.join("\n");
}
