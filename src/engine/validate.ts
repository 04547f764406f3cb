import { check, placeOf } from "../spec/problems.ts";
import { quoted } from "../text/words.ts";
import { type AnswerSchema, storedName, validatorOf } from "./answer-schema.ts";
import type { Answer } from "./fields/field-type.ts";

export type ParsedAnswer =
  { answer: Answer; problems?: undefined } | { answer?: undefined; problems: string[]; truncated?: true };

const SHOWN_PROBLEMS = 10;

/** Whose answer it is. What a host hands in must carry the id, since it can be misfiled; a backend's reply cannot. */
export interface Addressee {
  unit: string;
  needsId: boolean;
}

function idProblems(id: unknown, { unit, needsId }: Addressee): string[] {
  if (id === unit || (id == null && !needsId)) return [];
  if (id === undefined) return [`field "id" is missing: expected "${unit}".`];
  return [`field "id" must be "${unit}", not ${quoted(id)}.`];
}

export function validateAnswer(schema: AnswerSchema, data: object, addressee: Addressee): ParsedAnswer {
  const { id, ...fields } = data as Record<string, unknown>;
  for (const [asked, stored] of Object.entries(schema.storedAs ?? {})) fields[asked] ??= fields[stored];
  const { value, problems: found = [] } = check(validatorOf(schema), fields);
  const problems = schema.lenient ? [] : idProblems(id, addressee);
  for (const { path, message } of found.slice(0, SHOWN_PROBLEMS))
    problems.push(`${path.length ? `field "${placeOf(path)}"` : "the answer"} ${message}`);
  if (problems.length) return { problems };
  const given = Object.entries(value as Answer).filter(([, field]) => field != null);
  return { answer: Object.fromEntries(given.map(([name, field]) => [storedName(schema, name), field])) };
}
