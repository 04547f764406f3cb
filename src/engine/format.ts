import type { AnswerField, AnswerSchema } from "./answer-schema.ts";
import { DEFAULT_LIST_ITEMS, DEFAULT_STRING_MAX } from "./fields/index.ts";

function range(min: number | undefined, max: number | undefined): string {
  if (min === undefined) return max === undefined ? "" : `, at most ${max}`;
  return max === undefined ? `, at least ${min}` : `, ${min} to ${max}`;
}

export const optionList = (values: readonly string[]): string =>
  values.map((value) => JSON.stringify(value)).join(", ");

function describeType(field: AnswerField, options?: readonly string[]): string {
  switch (field.type) {
    case "boolean":
      return "true or false";
    case "integer":
      return `a whole number${range(field.min, field.max)}`;
    case "number":
      return `a number${range(field.min, field.max)}`;
    case "string":
      return `text${range(field.min, field.max ?? DEFAULT_STRING_MAX)} characters`;
    case "enum":
      return options ? `one of ${optionList(options)}` : "one of the options that come with your task";
    case "list":
      return `a list of up to ${field.maxItems ?? DEFAULT_LIST_ITEMS} short texts`;
    case "records": {
      const parts = Object.entries(field.fields).map(
        ([name, inner]) => `"${name}" (${describeType(inner, inner.type === "enum" ? inner.values : undefined)})`,
      );
      return `a list of objects, each with ${parts.join(", ")}`;
    }
  }
}

/** The form in words, since many models never see the schema. An enum's options are listed only if given. */
export function describeFields(
  { fields, required }: AnswerSchema,
  options: Record<string, readonly string[]> = {},
): string {
  const lines = Object.entries(fields).map(([name, field]) => {
    const optional = required.includes(name) ? "" : ", or null";
    return `- "${name}": ${describeType(field, options[name])}${optional}.${field.description ? ` ${field.description}` : ""}`;
  });
  return lines.join("\n");
}
