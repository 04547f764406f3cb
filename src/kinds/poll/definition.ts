import * as z from "zod";
import type { AnswerSchema } from "../../engine/answer-schema.ts";
import type { Counting } from "../../engine/fields/field-type.ts";
import { fieldSchema, typeNames } from "../../engine/fields/index.ts";
import { METHODS } from "../../engine/shares.ts";
import type { Study } from "../../engine/study.ts";
import { type Card, fieldName, matching, scalar, sentence, unitId } from "../../spec/card.ts";
import { checkSchema, commandSchema } from "../../spec/check.ts";
import { parseSource } from "../../spec/document.ts";
import type { Problem } from "../../spec/problems.ts";
import { portablePath } from "../../spec/scope.ts";
import { MAX_UNITS, MIB, type Source } from "../../spec/source.ts";
import { quoted, suggestion } from "../../text/words.ts";
import type { SurveyQuestion } from "./survey/question.ts";

const SOURCES = { panel: "profile", jury: "list", fanout: "input" } as const;

const slug = matching(/^[a-z0-9][a-z0-9-]{0,63}$/, "1 to 64 lowercase letters, digits or -");
const idPrefix = matching(/^[A-Za-z]{1,4}$/, "1 to 4 letters");
const optionalName = z.string().optional();
const quoteCount = z.int().min(1).max(10);
const atMost = (max: number) =>
  [(record: object) => Object.keys(record).length <= max, `must have at most ${max} entries`] as const;

const givenId = matching(/^[A-Za-z0-9][\w-]{0,63}$/, "1 to 64 letters, digits, _ or -");
const juror = z.object({ id: givenId.optional(), lens: sentence(4000) }).catchall(scalar);
const jurorList = z.array(juror).min(1).max(MAX_UNITS);

const fieldNames = z.array(z.string()).max(50);

export const definitionSchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  id: slug.describe("Opens the run id."),
  kind: z.enum(["panel", "jury", "fanout"]),
  pack: slug.optional().describe("Recorded in the run."),
  title: sentence(200).describe("The heading of the tally."),
  method: z
    .enum(METHODS)
    .optional()
    .describe(
      "Panel only. `shares` asks each card how 100 people like it would answer; `votes`, the default, asks it as one person.",
    ),
  units: z.discriminatedUnion("source", [
    z.strictObject({ source: z.literal("profile"), idPrefix }),
    z.strictObject({ source: z.literal("list"), idPrefix: idPrefix.optional(), list: jurorList }),
    z.strictObject({ source: z.literal("input") }),
  ]),
  brief: z.strictObject({
    template: z
      .union([portablePath, z.strictObject({ text: z.string().max(MIB) })], "must be a path, or { text: … }")
      .describe(
        "A Markdown file, relative to the definition, or its `text`. It may use `{{card}}`, `{{card.FIELD}}`, `{{context.NAME}}`, " +
          "`{{target}}` (the audience), `{{unit.id}}`, `{{run.id}}`, `{{disclosure}}` and `{{answer.path}}` (the file that a sub-agent writes).",
      ),
    context: z.array(fieldName).max(20).default([]).describe("Contexts that every run must pass."),
    optional: z
      .record(fieldName, z.string().max(500))
      .refine(...atMost(20))
      .optional()
      .describe("Contexts that a run may leave out, each with the text that then stands in."),
  }),
  answer: z.strictObject({
    required: z.array(z.string()).max(51).default([]),
    votesOnly: fieldNames
      .optional()
      .describe("Fields that are not asked for under shares, which bring reasons of their own."),
    fields: z
      .record(fieldName, fieldSchema)
      .refine(...atMost(50))
      .refine((fields) => Object.keys(fields).length > 0, "must declare a field"),
  }),
  tally: z
    .strictObject({
      primary: optionalName.describe("The field that leads the result: the rate, or one of `counts` or `numbers`."),
      rate: optionalName.describe("A boolean field."),
      groupBy: z.array(z.string()).max(5).default([]).describe("Card fields."),
      counts: fieldNames.default([]).describe("Enum fields."),
      quotes: z.record(z.string(), quoteCount).default({}).describe("Quotes kept per group, by string field."),
      numbers: fieldNames.default([]).describe("Integer or number fields."),
    })
    .prefault({}),
  disclosure: sentence(500).describe("Printed first in every tally."),
  checks: z
    .array(checkSchema)
    .max(20)
    .optional()
    .describe(
      "Fan-out only: commands that verify each unit's work. An argument that is exactly `{{card.FIELD}}` is filled from the unit.",
    ),
  setup: commandSchema.optional().describe("Fan-out only: prepares a fresh worktree."),
});

/** A panel, jury or fan-out, as it is written. */
export interface DefinitionInput extends z.input<typeof definitionSchema> {}

type WrittenDefinition = z.infer<typeof definitionSchema>;

/** As a run holds it. */
export interface Definition extends WrittenDefinition {
  answer: WrittenDefinition["answer"] & Pick<AnswerSchema, "conditions" | "lead">;
  /** A survey's. They are counted by their own types, and are in no list of `tally`. */
  questions?: SurveyQuestion[];
}

type Entry = [key: string | number, value: unknown];

/** The entries of a list or an object, from data that may have any shape. */
function entriesOf(value: unknown): Entry[] {
  if (Array.isArray(value)) return [...value.slice(0, MAX_UNITS).entries()];
  return Object.entries(typeof value === "object" && value ? value : {});
}

/** A definition before it is checked: any part may be missing or of another type. */
interface Unchecked {
  kind?: keyof typeof SOURCES;
  units?: { source?: string; idPrefix?: string; list?: unknown };
  brief?: { context?: unknown; optional?: unknown };
  method?: unknown;
  answer?: { required?: unknown; votesOnly?: unknown; fields?: Record<string, { type?: string } | undefined> };
  tally?: Record<string, unknown>;
  checks?: unknown;
  setup?: unknown;
}

function* repeats(path: PropertyKey[], names: Entry[]): Generator<Problem> {
  const seen = new Set<string>();
  for (const [at, name] of names) {
    if (typeof name !== "string") continue;
    if (seen.has(name.toLowerCase()))
      yield { path: [...path, at], message: `repeats ${quoted(name)}. Use each name once.` };
    seen.add(name.toLowerCase());
  }
}

const TEXT_TYPES = typeNames(({ isText }) => isText);

const countedAs = (key: Counting["key"]): string[] => typeNames(({ counting }) => counting?.key === key);

function* fieldReferences({ answer, tally }: Unchecked): Generator<Problem> {
  if (!answer?.fields) return;
  const known = Object.keys(answer.fields);
  const uses = (path: string[], names: unknown, types?: string[]) =>
    entriesOf(names).map(([at, name]) => ({ path: [...path, at], name: typeof at === "string" ? at : name, types }));
  const references = [
    ...uses(["answer", "required"], answer.required).filter(({ name }) => name !== "id"),
    ...uses(["answer", "votesOnly"], answer.votesOnly),
    { path: ["tally", "rate"], name: tally?.rate, types: countedAs("rate") },
    ...uses(["tally", "counts"], tally?.counts, countedAs("counts")),
    ...uses(["tally", "quotes"], tally?.quotes, TEXT_TYPES),
    ...uses(["tally", "numbers"], tally?.numbers, countedAs("numbers")),
  ];
  if (known.includes("id")) yield { path: ["answer", "fields", "id"], message: "is implicit. Remove it." };
  for (const { path, name, types } of references) {
    if (typeof name !== "string") continue;
    const type = answer.fields[name]?.type;
    if (!Object.hasOwn(Object(answer.fields), name)) {
      yield { path, message: `names ${quoted(name)}, which answer.fields does not declare.${suggestion(name, known)}` };
    } else if (types && typeof type === "string" && !types.includes(type)) {
      yield { path, message: `must name a field of type ${types.join(" or ")}; ${quoted(name)} is ${type}.` };
    }
  }
}

function* primaryProblems({ tally }: Unchecked): Generator<Problem> {
  if (typeof tally?.primary !== "string") return;
  const listed = [tally.counts, tally.numbers].flatMap(entriesOf).map(([, name]) => name);
  const counted = [tally.rate, ...listed].filter((name) => typeof name === "string");
  if (counted.includes(tally.primary)) return;
  const advice = suggestion(tally.primary, counted) || " Add it to rate, counts or numbers.";
  yield { path: ["tally", "primary"], message: `names ${quoted(tally.primary)}, which is not counted.${advice}` };
}

const jurorId = (id: unknown, prefix: unknown, index: number, n: number): string =>
  typeof id === "string" ? id : unitId(typeof prefix === "string" ? prefix : "J", index, n);

/** The rules that tie one part to another. They run even where the shape is wrong, so one pass finds everything. */
function* relations(data: Unchecked): Generator<Problem> {
  const { kind, units, brief, tally } = data;
  const source = typeof kind === "string" && Object.hasOwn(SOURCES, kind) ? SOURCES[kind] : undefined;
  if (source && units?.source !== source && Object.values<unknown>(SOURCES).includes(units?.source)) {
    yield { path: ["units", "source"], message: `must be "${source}" for a ${kind}, not "${units?.source}".` };
  }
  for (const key of ["checks", "setup"] as const) {
    if (source && kind !== "fanout" && data[key]) yield { path: [key], message: "is for a fanout only. Remove it." };
  }
  if (source && kind !== "panel" && data.method === "shares") {
    yield {
      path: ["method"],
      message: `is for a panel only: the units of a ${kind} answer for themselves. Remove it.`,
    };
  }
  const jurors = entriesOf(units?.list);
  const ids = jurors.map(([, entry], i) => jurorId(Object(entry).id, units?.idPrefix, i, jurors.length));
  yield* repeats(["units", "list"], entriesOf(ids));
  const optional = entriesOf(brief?.optional).map(([name]): Entry => ["optional", String(name)]);
  yield* repeats(["brief", "context"], [...entriesOf(brief?.context), ...optional]);
  yield* repeats(["tally", "groupBy"], entriesOf(tally?.groupBy));
  yield* repeats(["checks"], entriesOf(entriesOf(data.checks).map(([, check]) => Object(check).id)));
  yield* fieldReferences(data);
  yield* primaryProblems(data);
}

export const parseDefinition = (source: Source): Definition =>
  parseSource(source, definitionSchema, (data) => relations(data as Unchecked));

/** A jury's cards, in the order of its list. */
export function listedCards({ units }: Definition): Card[] {
  if (units.source !== "list") return [];
  const { list, idPrefix } = units;
  return list.map(({ id, ...fields }, i) => ({ id: jurorId(id, idPrefix, i, list.length), ...fields }));
}

export const declaredContexts = ({ brief }: Pick<Definition, "brief">): string[] =>
  brief.context.concat(Object.keys(brief.optional ?? {}));

/** A panel, a jury or a fan-out: one template, put to every card. */
export type Poll = Study<Definition>;
