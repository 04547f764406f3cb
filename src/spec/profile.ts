import * as z from "zod";
import { sum } from "../analysis/describe.ts";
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

/** By dimension: one of its values, or any of several. */
const condition = z.record(z.string(), z.union([label, z.array(label).min(1)], "must be a value or a list of values"));

const caseSchema = z.strictObject({
  when: condition.describe("Values of earlier dimensions."),
  weights: z
    .array(z.number().min(0).max(1e9))
    .refine((weights) => weights.some(Boolean), "must have a weight above 0")
    .describe("How common each of the dimension's values is among such cards, in order. 0 means never."),
});

const dimensionSchema = z.strictObject({
  name: fieldName.describe("Becomes a card field. `id`, `scope` and `lens` are reserved."),
  values: z.array(valueSchema).min(1).max(50),
  cases: z
    .array(caseSchema)
    .max(50)
    .optional()
    .describe("Which cards get which values. The first case that fits a card applies."),
});

/** Who a panel is dealt from. */
export const profileSchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  subject: sentence.optional().describe("What is being judged. A note for readers of the file: it is not sent."),
  target: sentence.optional().describe("Who judges it. It is printed as the audience, and sent as {{target}}."),
  rounding: z
    .enum(["nearest", "seeded"])
    .optional()
    .describe("How shares become whole cards. With `seeded`, a share of less than one card is dealt by some seeds."),
  dimensions: z.array(dimensionSchema).min(1).max(10),
  ranges: named(range).optional().describe("Sampled once per card. Whole bounds deal whole numbers."),
  pools: named(z.array(sentence).min(1).max(200))
    .optional()
    .describe("Lists of up to 200 texts. Each card gets one entry of each pool."),
  exclude: z
    .array(condition)
    .max(100)
    .optional()
    .describe("Combinations that no card holds. Each names values of two or more dimensions."),
});

/** An audience, as it is written. */
export interface ProfileInput extends z.input<typeof profileSchema> {}

export type Profile = z.infer<typeof profileSchema>;
export type Dimension = Profile["dimensions"][number];
export type Range = z.infer<typeof range>;

/** A lenient schema for the rules across fields, so that one mistake does not hide the others. */
const keys = z.record(z.string(), z.unknown()).transform(Object.keys).catch([]);
const text = z.string().optional().catch(undefined);
const listOf = <T extends z.ZodType>(entry: T) => z.array(entry).max(1000).catch([]);
const valueOutline = z.object({ value: text, share: z.number().catch(Number.NaN), ranges: keys, note: text });
const conditionOutline = z.record(z.string(), z.unknown());
const caseOutline = z.object({ when: conditionOutline.catch({}), weights: listOf(z.unknown()) });
const outlineSchema = z.object({
  dimensions: listOf(z.object({ name: text, values: listOf(valueOutline), cases: listOf(caseOutline) })),
  ranges: keys,
  pools: keys,
  exclude: listOf(conditionOutline),
});
type Outline = z.infer<typeof outlineSchema>;
type DimensionOutline = Outline["dimensions"][number];

function* dimensionProblems({ name, values }: DimensionOutline, at: number): Generator<Problem> {
  const path = ["dimensions", at, "values"];
  const total = sum(values.map(({ share }) => share));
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

function unknown(word: string, noun: string, names: (string | undefined)[]): string {
  const known = names.filter((name) => name !== undefined);
  return `names the unknown ${noun} ${quoted(word)}.${suggestion(word, known) || ` Use ${either(known)}.`}`;
}

function* conditionProblems(rule: object, at: Problem["path"], { dimensions }: Outline): Generator<Problem> {
  for (const [name, listed] of Object.entries(rule)) {
    const path = [...at, name];
    const values = dimensions.find((dimension) => dimension.name === name)?.values.map(({ value }) => value);
    const names = dimensions.map((dimension) => dimension.name);
    if (!values) yield { path, message: unknown(name, "dimension", names) };
    for (const value of [listed].flat())
      if (typeof value === "string" && values?.includes(value) === false)
        yield { path, message: unknown(value, "value", values) };
  }
}

function* caseProblems({ values, cases }: DimensionOutline, at: number, outline: Outline): Generator<Problem> {
  const place = ["dimensions", at, "cases"];
  const notYetDealt = outline.dimensions.slice(at).map(({ name }) => name);
  if (cases.length > 0 && outline.exclude.length > 0)
    yield { path: place, message: "cannot go with exclude. Write each exclusion as a weight of 0." };
  for (const [i, { when, weights }] of cases.entries()) {
    const path = [...place, i];
    yield* conditionProblems(when, [...path, "when"], outline);
    for (const name of Object.keys(when).filter((name) => notYetDealt.includes(name)))
      yield { path: [...path, "when", name], message: "must name a dimension that is listed above this one." };
    if (weights.length !== values.length) {
      const message = `must hold one weight for each value: ${values.length}, not ${weights.length}.`;
      yield { path: [...path, "weights"], message };
    }
  }
}

function* crossProblems(data: unknown): Generator<Problem> {
  const outline = outlineSchema.safeParse(data).data;
  if (!outline) return;
  for (const [at, dimension] of outline.dimensions.entries()) {
    yield* dimensionProblems(dimension, at);
    yield* caseProblems(dimension, at, outline);
  }
  yield* nameProblems(outline);
  for (const [at, rule] of outline.exclude.entries()) {
    const path = ["exclude", at];
    if (Object.keys(rule).length < 2)
      yield { path, message: "must name two or more dimensions. To drop a value, remove it." };
    yield* conditionProblems(rule, path, outline);
  }
}

export const parseProfile = (source: Source): Profile => parseSource(source, profileSchema, crossProblems);
