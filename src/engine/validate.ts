import * as z from "zod";
import { check, placeOf } from "../spec/problems.ts";
import { quoted } from "../text/words.ts";
import { type Answer, type AnswerField, type AnswerSchema, storedName } from "./answer-schema.ts";
import { DEFAULT_LIST_ITEMS, DEFAULT_STRING_MAX, LIST_ITEM_MAX } from "./fields/index.ts";

export type ParsedAnswer =
  { answer: Answer; problems?: undefined } | { answer?: undefined; problems: string[]; truncated?: true };

const SHOWN_PROBLEMS = 10;

/** Characters are code points, as JSON Schema and grammars count them. */
const characters = (text: string): number => [...text].length;

/** A minimum is there to ask for a whole thought. A Chinese character says about as much as three letters, a syllable as two. */
function lengthInLetters(text: string): number {
  const ideographs = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  const syllables = text.match(/[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu)?.length ?? 0;
  return characters(text) + 2 * ideographs + syllables;
}

const text = (min: number, max: number): z.ZodType =>
  z
    .string()
    .refine((value) => value.length <= max || characters(value) <= max, `must have at most ${max} characters`)
    .refine(
      (value) => min === 0 || lengthInLetters(value.trim()) >= min,
      min === 1 ? "must not be empty" : `must have at least ${min} characters`,
    );

function option(values: string[], lenient: boolean): z.ZodType {
  const key = (value: string): string => (lenient ? value.trim().replace(/[.。]$/, "") : value).toLowerCase();
  return z.preprocess((value) => {
    if (typeof value !== "string" || values.includes(value)) return value;
    const alike = values.filter((listed) => key(listed) === key(value));
    return alike.length === 1 ? alike[0] : value;
  }, z.enum(values));
}

function fieldValidator(field: AnswerField, lenient: boolean): z.ZodType {
  switch (field.type) {
    case "boolean":
      return z.boolean();
    case "integer":
    case "number":
      return (field.type === "integer" ? z.int() : z.number()).min(field.min ?? -Infinity).max(field.max ?? Infinity);
    case "string":
      return text(field.min ?? 0, field.max ?? DEFAULT_STRING_MAX);
    case "enum":
      return option(field.values, lenient);
    case "list":
      return z.array(text(1, LIST_ITEM_MAX)).max(field.maxItems ?? DEFAULT_LIST_ITEMS);
    case "records":
      return z.array(formValidator({ ...field, required: Object.keys(field.fields), lenient })).max(DEFAULT_LIST_ITEMS);
  }
}

function formValidator({ fields, required, lenient = false }: AnswerSchema): z.ZodType {
  const shape = Object.entries(fields).map(([name, field]) => {
    const validator = fieldValidator(field, lenient);
    return [name, required.includes(name) ? validator : validator.nullish()];
  });
  return (lenient ? z.object : z.strictObject)(Object.fromEntries(shape));
}

const validators = new WeakMap<AnswerSchema, z.ZodType>();

/** Whose answer it is. What a host hands in must carry the id, since it can be misfiled; a backend's reply cannot. */
export interface Addressee {
  unit: string;
  needsId: boolean;
}

function idProblems(id: unknown, { unit, needsId }: Addressee): string[] {
  if (id === unit || (id == null && !needsId)) return [];
  return [
    id === undefined
      ? `field "id" is missing: expected "${unit}".`
      : `field "id" must be "${unit}", not ${quoted(id)}.`,
  ];
}

export function validateAnswer(form: AnswerSchema, data: Record<string, unknown>, addressee: Addressee): ParsedAnswer {
  const validator = validators.get(form) ?? formValidator(form);
  validators.set(form, validator);
  const { id, ...fields } = data;
  for (const [asked, stored] of Object.entries(form.storedAs ?? {})) fields[asked] ??= fields[stored];
  const { value, problems: found = [] } = check(validator, fields);
  const problems = [
    ...(form.lenient ? [] : idProblems(id, addressee)),
    ...found
      .slice(0, SHOWN_PROBLEMS)
      .map(({ path, message }) => `${path.length ? `field "${placeOf(path)}"` : "the answer"} ${message}`),
  ];
  if (problems.length) return { problems };
  const given = Object.entries(value as Answer).filter(([, field]) => field != null);
  return { answer: Object.fromEntries(given.map(([name, field]) => [storedName(form, name), field])) };
}
