import * as z from "zod";
import { either, quoted, suggestion } from "../text/words.ts";
import { fieldName } from "./card.ts";
import { parseSource } from "./document.ts";
import type { Problem } from "./problems.ts";
import type { Source } from "./source.ts";

/** Card fields that mean something to Moot itself. */
export const RESERVED_FIELDS = ["id", "scope", "lens"];
const SHARE_TOLERANCE = 1e-6;

const bound = z.number().min(-1e15).max(1e15);
const range = z
  .tuple([bound, bound], { error: "must be a range of two numbers, such as [24, 38]" })
  .refine(([low, high]) => low <= high, "must give the lower bound first");

const named = <T extends z.ZodType>(entry: T) =>
  z
    .record(fieldName, entry)
    .refine((entries) => Object.keys(entries).length <= 20, "must have at most 20 entries")
    .meta({ maxProperties: 20 });

const label = z.string().min(1).max(200);
const sentence = z.string().min(1).max(2000);

const valueSchema = z.strictObject({
  value: label,
  share: z.number().min(0).max(1).describe("A fraction of the panel. A dimension's shares add up to 1."),
  ranges: named(range).optional().describe("Sampled for each card that holds this value."),
  note: z.string().max(2000).optional().describe("Becomes the card field DIMENSION_note."),
});

/** Who a panel is dealt from. */
export const profileSchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  subject: sentence.optional().describe("What is being judged. A note for readers of the file: it is not sent."),
  target: sentence.optional().describe("Who judges it. It is printed as the audience, and sent as {{target}}."),
  dimensions: z
    .array(z.strictObject({ name: fieldName, values: z.array(valueSchema).min(1).max(50) }))
    .min(1)
    .max(10),
  ranges: named(range).optional().describe("Sampled once per card. Whole bounds deal whole numbers."),
  pools: named(z.array(sentence).min(1).max(200)).optional().describe("Each card gets one entry of each pool."),
  exclude: z
    .array(z.record(z.string(), z.union([label, z.array(label).min(1)], "must be a value or a list of values")))
    .max(100)
    .optional()
    .describe("Combinations that no card holds. Each names values of two or more dimensions."),
});

export type Profile = z.infer<typeof profileSchema>;
export type Dimension = Profile["dimensions"][number];
export type Range = z.infer<typeof range>;

/** A lenient schema for the rules across fields, so that one mistake does not hide the others. */
const keys = z.record(z.string(), z.unknown()).transform(Object.keys).catch([]);
const text = z.string().optional().catch(undefined);
const listOf = <T extends z.ZodType>(entry: T) => z.array(entry).max(1000).catch([]);
const valueOutline = z.object({ value: text, share: z.number().catch(Number.NaN), ranges: keys, note: text });
const outlineSchema = z.object({
  dimensions: listOf(z.object({ name: text, values: listOf(valueOutline) })),
  ranges: keys,
  pools: keys,
  exclude: listOf(z.record(z.string(), z.unknown())),
});
type Outline = z.infer<typeof outlineSchema>;

function* dimensionProblems({ name, values }: Outline["dimensions"][number], at: number): Generator<Problem> {
  const path = ["dimensions", at, "values"];
  const total = values.reduce((sum, { share }) => sum + share, 0);
  if (values.length > 0 && Math.abs(total - 1) > SHARE_TOLERANCE) {
    const advice = Math.abs(total - 100) < 1 ? "Write 45% as 0.45" : "Adjust one share";
    yield { path, message: `has shares of ${quoted(name)} that total ${Number(total.toFixed(6))}, not 1. ${advice}.` };
  }
  const rangeNames = (i: number): string => values[i]?.ranges.toSorted().join(", ") || "none";
  for (const [i, { value }] of values.slice(0, 50).entries()) {
    if (value !== undefined && values.findIndex((other) => other.value === value) < i)
      yield { path: [...path, i, "value"], message: `repeats ${quoted(value)}. List each value once.` };
    if (rangeNames(i) !== rangeNames(0)) {
      const message = `must declare the same ranges as the first value (${rangeNames(0)}), not ${rangeNames(i)}.`;
      yield { path: [...path, i], message };
    }
  }
}

function* nameProblems({ dimensions, ranges, pools }: Outline): Generator<Problem> {
  const fields = [
    ...dimensions.flatMap(({ name, values }, at) => [
      { name, path: ["dimensions", at, "name"] },
      ...(values[0]?.ranges ?? []).map((key) => ({ name: key, path: ["dimensions", at, "values", 0, "ranges", key] })),
      ...(name && values.some(({ note }) => note) ? [{ name: `${name}_note`, path: ["dimensions", at] }] : []),
    ]),
    ...ranges.map((name) => ({ name, path: ["ranges", name] })),
    ...pools.map((name) => ({ name, path: ["pools", name] })),
  ];
  const taken = new Set(RESERVED_FIELDS);
  for (const { name, path } of fields) {
    if (name === undefined) continue;
    const state = RESERVED_FIELDS.includes(name) ? "is reserved" : "is already in use";
    if (taken.has(name))
      yield { path, message: `makes the card field "${name}", which ${state}. Choose another name.` };
    taken.add(name);
  }
}

function* exclusionProblems(rule: Record<string, unknown>, at: number, { dimensions }: Outline): Generator<Problem> {
  const unknown = (word: string, noun: string, names: (string | undefined)[]): string => {
    const known = names.filter((name) => name !== undefined);
    return `names the unknown ${noun} ${quoted(word)}.${suggestion(word, known) || ` Use ${either(known)}.`}`;
  };
  if (Object.keys(rule).length < 2)
    yield { path: ["exclude", at], message: "must name two or more dimensions. To drop a value, remove it." };
  for (const [name, listed] of Object.entries(rule)) {
    const path = ["exclude", at, name];
    const values = dimensions.find((dimension) => dimension.name === name)?.values.map(({ value }) => value);
    const names = dimensions.map((dimension) => dimension.name);
    if (!values) yield { path, message: unknown(name, "dimension", names) };
    for (const value of [listed].flat())
      if (typeof value === "string" && values?.includes(value) === false)
        yield { path, message: unknown(value, "value", values) };
  }
}

function* crossProblems(data: unknown): Generator<Problem> {
  const outline = outlineSchema.safeParse(data).data;
  if (!outline) return;
  for (const [at, dimension] of outline.dimensions.entries()) yield* dimensionProblems(dimension, at);
  yield* nameProblems(outline);
  for (const [at, rule] of outline.exclude.entries()) yield* exclusionProblems(rule, at, outline);
}

export const parseProfile = (source: Source): Profile => parseSource(source, profileSchema, crossProblems);
