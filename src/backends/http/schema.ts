import type { JsonSchema } from "../../engine/call.ts";

/** What a provider accepts of the portable schema. Whatever is cut is still checked when the reply arrives. */
export interface Dialect {
  /** Numeric bounds and `maxItems`. */
  bounds: boolean;
  /** The largest `maxLength` to send. Grammars grow with it, and llama.cpp refuses long repetitions. */
  longestString: number;
  /** True where "or null" has to be spelt with `anyOf`. */
  anyOf: boolean;
}

/** What every provider with structured output takes. */
export const PLAINEST: Dialect = { bounds: false, longestString: 0, anyOf: true };

const LONGEST_SCALE = 20;

/** A short range of integers as an enum, which holds where bounds are refused. */
function scale({ type, minimum, maximum }: JsonSchema): number[] | undefined {
  if (type !== "integer" || minimum === undefined || maximum === undefined) return undefined;
  const first = Math.ceil(minimum);
  const length = Math.floor(maximum) - first + 1;
  return length > 0 && length <= LONGEST_SCALE ? Array.from({ length }, (_, i) => first + i) : undefined;
}

function cut(schema: JsonSchema, dialect: Dialect): Record<string, unknown> {
  if (dialect.anyOf && Array.isArray(schema.type)) {
    const values = schema.enum?.filter((value) => value !== null);
    const branch = (type: string) => (type === "null" ? { type } : cut({ ...schema, type, enum: values }, dialect));
    return { anyOf: schema.type.map(branch) };
  }
  const { properties, items, minimum, maximum, maxItems, minLength, maxLength, ...kept } = schema;
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, cut(field, dialect)]);
  return {
    ...kept,
    properties: properties && Object.fromEntries(fields),
    items: items && cut(items, dialect),
    ...(dialect.bounds ? { minimum, maximum, maxItems } : { enum: schema.enum ?? scale(schema) }),
    ...((maxLength ?? 1) <= dialect.longestString && { minLength, maxLength }),
  };
}

/** A run sends the same schema with every call, so the last cut is kept. */
const lastCuts = new WeakMap<JsonSchema, { dialect: Dialect; result: Record<string, unknown> }>();

export function cutSchema(schema: JsonSchema, dialect: Dialect): Record<string, unknown> {
  const last = lastCuts.get(schema);
  if (last?.dialect === dialect) return last.result;
  const result = cut(schema, dialect);
  lastCuts.set(schema, { dialect, result });
  return result;
}

/** How many fields may be null, at any depth. */
export function countUnions({ type, properties = {}, items }: JsonSchema): number {
  const inner = [...Object.values(properties), ...(items ? [items] : [])];
  return inner.reduce((sum, field) => sum + countUnions(field), Array.isArray(type) ? 1 : 0);
}
