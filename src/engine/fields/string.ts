import * as z from "zod";
import { type DeclaredType, describeRange, description, minWithin } from "./field-type.ts";

export const DEFAULT_MAX = 4000;
export const LONGEST_TEXT = 20_000;
const length = z.int().min(0).max(LONGEST_TEXT).optional();

const declaration = z
  .strictObject({ type: z.literal("string"), min: length, max: length, description })
  .superRefine(minWithin(DEFAULT_MAX));

/** Characters are code points, as JSON Schema and grammars count them. */
const characters = (text: string): number => [...text].length;

/** A minimum is there to ask for a whole thought. A Chinese character says about as much as three letters, a syllable as two. */
function lengthInLetters(text: string): number {
  const ideographs = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  const syllables = text.match(/[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu)?.length ?? 0;
  return characters(text) + 2 * ideographs + syllables;
}

export function textValidator(min: number, max: number): z.ZodType {
  const fits = (value: string): boolean => value.length <= max || characters(value) <= max;
  const isLongEnough = (value: string): boolean => min === 0 || lengthInLetters(value.trim()) >= min;
  const tooShort = min === 1 ? "must not be empty" : `must have at least ${min} characters`;
  return z.string().refine(fits, `must have at most ${max} characters`).refine(isLongEnough, tooShort);
}

export const stringType: DeclaredType<z.infer<typeof declaration>> = {
  declaration,
  jsonSchema: ({ min, max = DEFAULT_MAX }) => ({ type: "string", minLength: min, maxLength: max }),
  validator: ({ min = 0, max = DEFAULT_MAX }) => textValidator(min, max),
  describe: ({ min, max = DEFAULT_MAX }) => `text${describeRange(min, max)} characters`,
  isText: true,
};
