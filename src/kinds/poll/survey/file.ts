import * as z from "zod";
import { optionCalled } from "../../../engine/conditions.ts";
import { METHODS } from "../../../engine/shares.ts";
import { UNTITLED } from "../../../engine/study.ts";
import { messageOf } from "../../../error.ts";
import { fieldName, sentence } from "../../../spec/card.ts";
import { parseSource } from "../../../spec/document.ts";
import type { Problem } from "../../../spec/problems.ts";
import { portablePath } from "../../../spec/scope.ts";
import { MAX_UNITS, type Source } from "../../../spec/source.ts";
import { MAX_VARIANTS, parsePrices } from "../../../spec/variants.ts";
import { either, quoted, suggestion } from "../../../text/words.ts";
import { MAX_SEED } from "../../kind.ts";
import { canLead, countedOptions } from "./question.ts";

export const MAX_QUESTIONS = 50;
export const MAX_SHOWN_TEXT = 100_000;

/** YAML reads some words as numbers or booleans. */
const word = z
  .union([sentence(300), z.number(), z.boolean()], "must be a text of up to 300 characters")
  .transform((value) => String(value).trim());
const words = z.array(word).min(1).max(50);
const options = z.array(word).min(2).max(50);
const last = words.optional().describe('Options that stay at the end, such as "None of these".');

const asked = {
  id: fieldName.describe("Names the answer in the results."),
  ask: sentence(2000).refine(
    (text) => !text.includes("{{"),
    'takes no placeholder. Say "at this price": a ladder states the price before the questions',
  ),
  if: z
    .record(z.string(), z.union([word, words], "must be an option or a list of options"))
    .optional()
    .describe(
      "By earlier question, of any type but `rank`, `number` and `text`: the answers of those who are asked this one. All must hold.",
    ),
};

const questionSchema = z.discriminatedUnion("type", [
  z.strictObject({ ...asked, type: z.enum(["yesno", "nps", "text"]) }),
  z.strictObject({ ...asked, type: z.enum(["choice", "multi", "rank"]), options, last }),
  z.strictObject({
    ...asked,
    type: z.literal("scale"),
    options,
    last,
    top: words.optional().describe("The options that count as yes (default: the two highest)."),
  }),
  z.strictObject({ ...asked, type: z.literal("number"), min: z.number().optional(), max: z.number().optional() }),
]);

const shownText = sentence(MAX_SHOWN_TEXT);
const material = z.union([portablePath, z.strictObject({ text: shownText })], "must be a file's name, or { text: … }");
const label = sentence(80);
const version = z.union(
  [
    portablePath,
    z.strictObject({ label: label.optional(), file: portablePath }),
    z.strictObject({ label, text: shownText }),
  ],
  "must be a file's name, { label: …, file: … } or { label: …, text: … }",
);
const hasOneKey = [(record: object) => Object.keys(record).length === 1, "must name one thing to vary"] as const;

export const surveySchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1).optional(),
  title: sentence(200).default(UNTITLED),
  audience: sentence(500).optional().describe("Who is asked, in words (default: US adults)."),
  population: z
    .strictObject({
      file: portablePath.describe("A table with one row per person, relative to the survey."),
      columns: z.array(word).min(1).describe("The only columns that a model may see."),
      weight: word.optional().describe("Rows are dealt in proportion to this column."),
    })
    .optional()
    .describe("Real rows to deal the cards from."),
  n: z.int().min(1).max(MAX_UNITS).optional().describe("How many cards (default: 12, or 24 for votes)."),
  seed: z.int().min(0).max(MAX_SEED).optional().describe("The same seed deals the same cards (default: a new one)."),
  method: z.enum(METHODS).default("shares"),
  language: sentence(60).optional().describe("The language of the answers."),
  show: z.record(fieldName, material).default({}).describe("What everyone sees. Files are relative to the survey."),
  variants: z
    .record(fieldName, z.array(version).min(2).max(MAX_VARIANTS))
    .refine(...hasOneKey)
    .optional()
    .describe("The versions of one thing that is shown."),
  ladder: z
    .record(fieldName, z.array(word).min(2).max(MAX_VARIANTS))
    .refine(...hasOneKey)
    .optional()
    .describe("Prices to try in turn. With variants, every version is tried at each."),
  primary: z.string().optional().describe("The question that leads the result (default: the first that can)."),
  questions: z.array(questionSchema).min(1).max(MAX_QUESTIONS),
});

/** A survey, as it is written. */
export interface SurveyInput extends z.input<typeof surveySchema> {}

export type Survey = z.infer<typeof surveySchema>;
export type WrittenQuestion = Survey["questions"][number];

/** A lenient schema for the rules across questions, so that one mistake does not hide the others. */
const text = z.string().optional().catch(undefined);
const list = z.array(word).max(1000).optional().catch(undefined);
const bound = z.number().optional().catch(undefined);
const conditions = z
  .record(z.string(), z.union([word, z.array(word).max(1000)]).catch([]))
  .optional()
  .catch(undefined);
const questionOutline = z
  .object({ id: text, type: text, options: list, last: list, top: list, min: bound, max: bound, if: conditions })
  .catch({});
const outlineSchema = z.object({ primary: text, questions: z.array(questionOutline).max(1000).catch([]) });

type Outline = z.infer<typeof questionOutline>;

function unknown(typed: string, noun: string, known: string[]): string {
  const advice = known.length ? ` Use ${either(known.map(quoted))}.` : "";
  return `names ${quoted(typed)}, which is ${noun}.${suggestion(typed, known) || advice}`;
}

const idsOf = (questions: Outline[]): string[] => questions.flatMap(({ id }) => id ?? []);

function* optionProblems({ options = [], min = -Infinity, max = Infinity, ...named }: Outline): Generator<Problem> {
  const lowered = options.map((option) => option.toLowerCase());
  for (const [i, option] of lowered.entries())
    if (lowered.indexOf(option) < i)
      yield { path: ["options"], message: `repeats ${quoted(options[i])}. List each option once.` };
  for (const key of ["last", "top"] as const)
    for (const [i, option] of (named[key] ?? []).entries())
      if (options.length && !options.includes(option))
        yield { path: [key, i], message: unknown(option, "not among the options", options) };
  if (options.length > 1 && options.filter((option) => !named.last?.includes(option)).length < 2)
    yield { path: ["last"], message: "must leave two options or more before it." };
  if (min > max) yield { path: ["min"], message: `is above max, ${max}.` };
}

const CAN_BRANCH = ["yesno", "choice", "multi", "scale", "nps"];
const CANNOT_BRANCH = ["rank", "number", "text"];

function* conditionProblems(question: Outline, earlier: Outline[]): Generator<Problem> {
  for (const [id, wanted] of Object.entries(question.if ?? {})) {
    const path = ["if", id];
    const other = earlier.find((before) => before.id === id);
    const options = other ? countedOptions(other) : [];
    if (!other) yield { path, message: unknown(id, "no earlier question", idsOf(earlier)) };
    else if (CANNOT_BRANCH.includes(other.type ?? ""))
      yield { path, message: `is a ${other.type} question. Name one of type ${either(CAN_BRANCH)}.` };
    else
      for (const typed of [wanted].flat())
        if (options.length && !optionCalled(typed, options))
          yield { path, message: unknown(typed, "none of its options", options) };
  }
}

function* ladderProblems(ladder: unknown): Generator<Problem> {
  for (const [name, prices] of Object.entries(surveySchema.shape.ladder.safeParse(ladder).data ?? {})) {
    try {
      parsePrices(prices);
    } catch (error) {
      yield { path: ["ladder", name], message: `cannot be used: ${messageOf(error).replace(/^--ladder: /, "")}` };
    }
  }
}

/** In a YAML list, the comma of an unquoted $1,000 starts another entry. */
function* splitAmounts({ options = [] }: Outline, { text }: Source): Generator<Problem> {
  for (const [i, option] of options.entries()) {
    const before = options[i - 1] ?? "";
    const isPlainNumbers = /^\d+$/.test(before) && /^[1-9]\d*$/.test(option);
    const joined = `${before},${option}`;
    if (/\d$/.test(before) && /^\d{3}(?!\d)/.test(option) && !isPlainNumbers && text.includes(joined))
      yield { path: ["options"], message: `splits ${quoted(joined)} at its comma. Put quotes around it.` };
  }
}

function* crossProblems(data: unknown, source: Source): Generator<Problem> {
  const { primary, questions = [] } = outlineSchema.safeParse(data).data ?? {};
  for (const [at, question] of questions.entries()) {
    const earlier = questions.slice(0, at);
    const problems = [
      ...optionProblems(question),
      ...splitAmounts(question, source),
      ...conditionProblems(question, earlier),
    ];
    if (question.id === "id") problems.push({ path: ["id"], message: "is reserved. Choose another." });
    if (question.id && earlier.some(({ id }) => id === question.id))
      problems.push({ path: ["id"], message: `repeats ${quoted(question.id)}. Give each question its own.` });
    for (const { path, message } of problems) yield { path: ["questions", at, ...path], message };
  }
  const { variants, ladder } = Object(data);
  yield* ladderProblems(ladder);
  for (const name of Object.keys(Object(ladder)))
    if (Object.hasOwn(Object(variants), name))
      yield { path: ["ladder", name], message: "is also under variants. Give the prices a name of their own." };
  const leading = questions.find(({ id }) => id === primary);
  if (primary && !leading) yield { path: ["primary"], message: unknown(primary, "no question", idsOf(questions)) };
  if (primary && leading && !canLead(leading))
    yield { path: ["primary"], message: "must be a question that everyone is asked, and not a text." };
}

export const parseSurvey = (source: Source): Survey =>
  parseSource(source, surveySchema, (data) => crossProblems(data, source));
