import * as z from "zod";
import { either, quoted } from "../text/words.ts";
import { matching, plainName, sentence } from "./card.ts";
import { parseSource } from "./document.ts";
import { check, type Problem } from "./problems.ts";
import type { Source } from "./source.ts";

const MAX_TEXT = 20_000;
const MAX_ITEMS = 200;

const questionId = matching(/^[a-z][a-z0-9_]{0,63}$/, "snake_case, such as target_reader").refine(
  (id) => !(id in Object.prototype),
  "is a reserved word: choose another id",
);
const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())], {
  error: ({ input }) => `must be text, a number, true or false, or a list of texts, not ${quoted(input)}`,
});

const questionSchema = z.strictObject({
  id: questionId,
  ask: sentence(2000),
  kind: z.enum(["text", "choice", "number", "boolean", "list"]),
  choices: z
    .array(z.union([sentence(200), z.number()], "must be text or a number"))
    .min(1)
    .max(MAX_ITEMS)
    .optional()
    .describe("What a choice, or each item of a list, may be."),
  min: z.number().optional().describe("The least of a number, of a text's length, or of a list's items."),
  max: z.number().optional().describe("The most of a number, of a text's length, or of a list's items."),
  default: value.optional().describe("Proposed where the user has no answer. Never for a must-have."),
  must_have: z.boolean().optional().describe("The intake is not ready until this is answered or recorded as unknown."),
  risk_if_unknown: sentence(2000).optional().describe("What goes wrong without an answer. A must-have needs it."),
  feeds: z
    .union([sentence(500), z.array(sentence(500)).max(50)], "must be text or a list of texts")
    .optional()
    .describe("Where the answer is used."),
});

/** The questions to ask before work starts. */
export const intakeSchema = z.strictObject({
  $schema: z.string().optional(),
  schema_version: z.literal(1),
  id: plainName,
  pack: plainName.optional(),
  title: sentence(200),
  language: sentence(35).optional().describe("The language that the questions are written in."),
  max_per_message: z.int().min(1).max(20).default(6).describe("How many questions are put at a time."),
  sections: z
    .array(z.strictObject({ id: plainName, title: sentence(200), questions: z.array(questionSchema).min(1).max(100) }))
    .min(1)
    .max(50),
});

/** An intake's questions, as they are written. */
export interface IntakeInput extends z.input<typeof intakeSchema> {}

/** What the user has said so far. */
export const intakeAnswersSchema = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  intake: plainName.describe("The id of the intake that is answered."),
  answers: z.record(
    questionId,
    z.discriminatedUnion("status", [
      z.strictObject({ status: z.enum(["answered", "defaulted"]), value }),
      z.strictObject({ status: z.literal("unknown"), risk: z.string().nullish() }),
    ]),
  ),
});

/** An intake's answers, as they are written. */
export interface IntakeAnswersInput extends z.input<typeof intakeAnswersSchema> {}

export type Intake = z.infer<typeof intakeSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Value = z.infer<typeof value>;
export type AnswersFile = z.infer<typeof intakeAnswersSchema>;
export type Answers = AnswersFile["answers"];

export const questionsOf = ({ sections }: Intake): Question[] => sections.flatMap(({ questions }) => questions);

function valueSchema({ kind, choices, min, max }: Question): z.ZodType {
  const item = choices ? z.literal(choices) : sentence(MAX_TEXT);
  if (kind === "text") return sentence(max ?? MAX_TEXT).min(min ?? 0);
  if (kind === "choice") return item;
  if (kind === "boolean") return z.boolean();
  if (kind === "number") return z.number().check(z.gte(min ?? -Infinity), z.lte(max ?? Infinity));
  const list = z.array(choices ? z.literal(choices.map(String)) : item);
  return list.min(min ?? 0).max(max ?? MAX_ITEMS);
}

/** Why a value does not answer a question. Each message follows the name of its place. */
export const valueProblems = (question: Question, given: unknown): string[] =>
  (check(valueSchema(question), given).problems ?? []).map(({ message }) => message);

/** Each rule that is broken, as the key that it concerns and what is wrong with it. */
function* brokenRules(question: Question): Generator<[keyof Question, string]> {
  const { kind, choices, min, max, must_have: mustHave, default: proposed } = question;
  const onlyFor = (kinds: string[]): string => `is for a question of kind ${either(kinds)}. Remove it.`;
  if (kind === "choice" && !choices) yield ["choices", "is missing: a choice needs its list."];
  if (choices && kind !== "choice" && kind !== "list") yield ["choices", onlyFor(["choice", "list"])];
  if (choices && new Set(choices.map(String)).size < choices.length) yield ["choices", "must not list a value twice."];
  if ((min ?? max) !== undefined && (kind === "choice" || kind === "boolean"))
    yield [min === undefined ? "max" : "min", onlyFor(["number", "text", "list"])];
  if ((min ?? -Infinity) > (max ?? Infinity)) yield ["min", `is above max (${max}). Swap them.`];
  if (mustHave && !question.risk_if_unknown)
    yield ["risk_if_unknown", "is missing: a must-have says what goes wrong without an answer."];
  if (proposed === undefined) return;
  if (mustHave) yield ["default", "is not allowed: only the user can answer a must-have. Remove it."];
  else for (const message of valueProblems(question, proposed)) yield ["default", message];
}

const itemsOf = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.map(Object) : []);

/** These rules run even where another part is malformed, so that every problem is reported at once. */
function* crossProblems(data: { sections?: unknown }): Generator<Problem> {
  const seen = { section: new Set<unknown>(), question: new Set<unknown>() };
  function* repeated(noun: keyof typeof seen, id: unknown, path: Problem["path"]): Generator<Problem> {
    if (id && seen[noun].has(id)) yield { path, message: `repeats ${quoted(id)}. Give each ${noun} its own id.` };
    seen[noun].add(id);
  }
  for (const [s, section] of itemsOf(data.sections).entries()) {
    yield* repeated("section", section.id, ["sections", s, "id"]);
    for (const [q, written] of itemsOf(section.questions).entries()) {
      const path = ["sections", s, "questions", q];
      yield* repeated("question", written.id, [...path, "id"]);
      const question = questionSchema.strip().safeParse(written).data;
      for (const [key, message] of question ? brokenRules(question) : []) yield { path: [...path, key], message };
    }
  }
}

export const parseIntake = (source: Source): Intake => parseSource(source, intakeSchema, crossProblems);
