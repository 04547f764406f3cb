import type { JsonSchema } from "./call.ts";
import { DEFAULT_LIST_ITEMS, DEFAULT_STRING_MAX, type Field, LIST_ITEM_MAX } from "./fields/index.ts";

/** `records` is a list of small objects with every field required. Only Moot's own forms use it. */
export type AnswerField = Field | { type: "records"; fields: Record<string, Field>; description?: string };

/** What an answer must look like. Keep one object per form: its validator is built once and cached. */
export interface AnswerSchema {
  fields: Record<string, AnswerField>;
  required: readonly string[];
  /** For a council: other keys, `id` among them, are ignored, and an enum value may end in a full stop. */
  lenient?: boolean;
  /** By field: the other name under which an answer keeps it. A reply may use either. */
  storedAs?: Record<string, string>;
}

export type AnswerValue = boolean | number | string | string[] | Answer[];

/** A valid reply's fields, without `id`. An optional field that was left out or null is absent. */
export interface Answer {
  [field: string]: AnswerValue | undefined;
}

export const storedName = ({ storedAs }: AnswerSchema, field: string): string => storedAs?.[field] ?? field;

function fieldJsonSchema(field: AnswerField): JsonSchema {
  switch (field.type) {
    case "boolean":
      return { type: "boolean" };
    case "integer":
    case "number":
      return { type: field.type, minimum: field.min, maximum: field.max };
    case "string":
      return { type: "string", minLength: field.min, maxLength: field.max ?? DEFAULT_STRING_MAX };
    case "enum":
      return { type: "string", enum: field.values };
    case "list": {
      const items = { type: "string", minLength: 1, maxLength: LIST_ITEM_MAX };
      return { type: "array", items, maxItems: field.maxItems ?? DEFAULT_LIST_ITEMS };
    }
    case "records": {
      const items = jsonSchemaOf({ fields: field.fields, required: Object.keys(field.fields) });
      return { type: "array", items, maxItems: DEFAULT_LIST_ITEMS };
    }
  }
}

const nullable = (schema: JsonSchema): JsonSchema => ({
  ...schema,
  type: [schema.type, "null"].flat(),
  enum: schema.enum && [...schema.enum, null],
});

const jsonSchemas = new WeakMap<AnswerSchema, JsonSchema>();

function buildJsonSchema({ fields, required }: AnswerSchema): JsonSchema {
  const properties = Object.entries(fields).map(([name, field]) => {
    const schema = fieldJsonSchema(field);
    return [name, required.includes(name) ? schema : nullable(schema)];
  });
  const schema = { type: "object", properties: Object.fromEntries(properties), required: Object.keys(fields) };
  // The round trip drops the bounds that are undefined.
  return JSON.parse(JSON.stringify({ ...schema, additionalProperties: false }));
}

/** The schema as a provider is given it. It has no `id`, so it is the same for every job. */
export function jsonSchemaOf(schema: AnswerSchema): JsonSchema {
  const json = jsonSchemas.get(schema) ?? buildJsonSchema(schema);
  jsonSchemas.set(schema, json);
  return json;
}
