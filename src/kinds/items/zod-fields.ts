import * as z from "zod";
import type { Field } from "../../engine/fields/index.ts";
import { refuseProblems } from "../../error.ts";
import { invalidInput } from "../../spec/source.ts";
import { quoted } from "../../text/words.ts";

// A program's zod is not Moot's own copy, so its schemas are read through `_zod.def`, which zod 4 offers to libraries.

/** The parts of a type's or a check's definition that are read. */
interface Def {
  type?: string;
  check?: string;
  checks?: Schema[];
  format?: string;
  shape?: Record<string, Schema>;
  innerType?: Schema;
  element?: Schema;
  entries?: Record<string, unknown>;
  values?: unknown[];
  minimum?: number;
  maximum?: number;
  value?: number;
  inclusive?: boolean;
}

interface Schema {
  _zod: { def: Def };
  description?: string;
}

interface SchemaFields {
  fields: Record<string, Field>;
  required: string[];
  /** The fields that hold null, in place of nothing, where a judge gives no value. */
  nullable: string[];
}

const SUPPORTED =
  "Use z.enum, z.boolean, z.number, z.int, z.string or z.array(z.string()), with no more than min, max, optional, nullable and describe.";

/** A format such as `z.int()` or `z.email()` is a type and a check at once. */
const checksOf = (def: Def): Def[] =>
  [def, ...(def.checks ?? []).map(({ _zod }) => _zod.def)].filter(({ check }) => check);

const hasOnly = (def: Def, ...allowed: string[]): boolean =>
  checksOf(def).every(({ check = "" }) => allowed.includes(check));

function tightest(def: Def, name: string, choose: typeof Math.max, read: (check: Def) => number | undefined) {
  const bounds = checksOf(def).flatMap((check) => (check.check === name ? (read(check) ?? []) : []));
  return bounds.length ? choose(...bounds) : undefined;
}

const maxLength = (def: Def): number | undefined => tightest(def, "max_length", Math.min, ({ maximum }) => maximum);

function numberField(def: Def): Field | undefined {
  const checks = checksOf(def);
  const isWhole = checks.some(({ format }) => format === "safeint");
  const hasOtherFormat = checks.some(({ format = "safeint" }) => format !== "safeint");
  const hasOpenBound = checks.some(({ inclusive }) => inclusive === false);
  if (!hasOnly(def, "number_format", "greater_than", "less_than") || hasOtherFormat) return undefined;
  if (hasOpenBound && !isWhole) return undefined;
  const min = tightest(def, "greater_than", Math.max, ({ value = 0, inclusive }) =>
    inclusive ? value : Math.floor(value) + 1,
  );
  const max = tightest(def, "less_than", Math.min, ({ value = 0, inclusive }) =>
    inclusive ? value : Math.ceil(value) - 1,
  );
  return { type: isWhole ? "integer" : "number", min, max };
}

/** Nothing for a type that says more than an answer field can. */
function fieldOf(def: Def): Field | undefined {
  switch (def.type) {
    case "boolean":
      return hasOnly(def) ? { type: "boolean" } : undefined;
    case "number":
      return numberField(def);
    case "enum":
    case "literal": {
      const values = def.values ?? Object.values(def.entries ?? {});
      return hasOnly(def) && values.every((value) => typeof value === "string") ? { type: "enum", values } : undefined;
    }
    case "string": {
      const min = tightest(def, "min_length", Math.max, ({ minimum }) => minimum);
      return hasOnly(def, "min_length", "max_length") ? { type: "string", min, max: maxLength(def) } : undefined;
    }
    case "array": {
      const element = def.element?._zod.def;
      const holdsTexts = element?.type === "string" && hasOnly(element);
      return holdsTexts && hasOnly(def, "max_length") ? { type: "list", maxItems: maxLength(def) } : undefined;
    }
    default:
      return undefined;
  }
}

/** A schema and those that it wraps, from the outside in. */
function layersOf(schema: Schema): Schema[] {
  const { def } = schema._zod;
  const isWrapper = (def.type === "optional" || def.type === "nullable") && hasOnly(def);
  return isWrapper && def.innerType ? [schema, ...layersOf(def.innerType)] : [schema];
}

const descriptionOf = (schema: Schema): string | undefined =>
  schema.description ?? z.globalRegistry.get(schema as z.ZodType)?.description;

/** A zod object as answer fields. Whatever they could not enforce is refused, so that every answer fits the schema's type. */
export function fieldsOfSchema(schema: unknown): SchemaFields {
  const def = (schema as Partial<Schema> | undefined)?._zod?.def;
  if (def?.type !== "object" || !hasOnly(def))
    throw invalidInput('"schema" must be a z.object({ … }) of zod 4, with no refinement or transform.');
  const result: SchemaFields = { fields: {}, required: [], nullable: [] };
  const problems: string[] = [];
  for (const [name, outer] of Object.entries(def.shape ?? {})) {
    const layers = layersOf(outer);
    const field = fieldOf((layers.at(-1) as Schema)._zod.def);
    if (field) result.fields[name] = { ...field, description: layers.map(descriptionOf).find(Boolean) };
    else problems.push(`The field ${quoted(name)} of "schema" cannot be asked of a judge. ${SUPPORTED}`);
    if (layers.length === 1) result.required.push(name);
    if (layers.some(({ _zod }) => _zod.def.type === "nullable")) result.nullable.push(name);
  }
  refuseProblems(problems);
  return result;
}
