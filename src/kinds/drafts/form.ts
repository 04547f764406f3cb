import * as z from "zod";
import { METHODS } from "../../engine/shares.ts";
import { portablePath } from "../../spec/scope.ts";
import { QUESTION_TYPES } from "../poll/survey/question.ts";

// A study as its editor holds it. Whatever can be typed fits, so that an unfinished study can be kept.

const text = z.string();

/** Pasted words, or else a file, relative to the study. */
const piece = z.strictObject({ label: text, text, file: portablePath.optional() });

/** Conditions name an option by its key, so that they survive its rewording. */
const option = z.strictObject({ key: text, text, isLast: z.boolean(), isTop: z.boolean() });

const question = z.strictObject({
  id: text,
  ask: text,
  type: z.enum(QUESTION_TYPES),
  options: z.array(option).max(1000),
  min: text,
  max: text,
  conditions: z.array(z.strictObject({ id: text, keys: z.array(text) })).max(100),
});

export const listSchema = z.strictObject({ file: portablePath, columns: z.array(text), weight: text });

const surveyForm = z.strictObject({
  kind: z.literal("survey"),
  title: text,
  material: z.array(z.strictObject({ name: text, versions: z.array(piece).min(1) })),
  priceName: text,
  prices: z.array(text),
  audience: text,
  list: listSchema.optional(),
  n: text,
  seed: z.int().optional(),
  method: z.enum(METHODS),
  language: text,
  primary: text,
  questions: z.array(question).max(100),
});

const councilForm = z.strictObject({
  kind: z.literal("council"),
  topic: text,
  agents: z.array(text).max(100),
  docs: z.array(piece),
  decision: text,
  goal: text,
  rounds: z.int(),
  resolve: z.enum(["off", "orchestrator"]).optional(),
});

export const formSchema = z.discriminatedUnion("kind", [surveyForm, councilForm]);

export type FormPiece = z.infer<typeof piece>;
export type FormOption = z.infer<typeof option>;
export type FormQuestion = z.infer<typeof question>;
export type FormList = z.infer<typeof listSchema>;
export type SurveyForm = z.infer<typeof surveyForm>;
export type CouncilForm = z.infer<typeof councilForm>;
export type StudyForm = SurveyForm | CouncilForm;

/** For a study that names no seed. Two runs with the same audience then have the same cards, and can be compared. */
export const USUAL_SEED = 1;

/** The files that a form names. */
export function filesOf(form: StudyForm): string[] {
  const named = form.kind === "council" ? form.docs : [...form.material.flatMap(({ versions }) => versions), form.list];
  return [...new Set(named.flatMap((part) => part?.file ?? []))];
}
