import { messageOf } from "../error.ts";
import { findSyntaxProblem } from "../spec/json.ts";
import { check, placeOf } from "../spec/problems.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import { clip, quoted } from "../text/words.ts";
import { type AnswerSchema, storedName, validatorOf } from "./answer-schema.ts";
import type { Reply } from "./call.ts";
import { applyConditions } from "./conditions.ts";
import type { Answer } from "./fields/field-type.ts";
import { scanObjects } from "./scan.ts";

const SHOWN_PROBLEMS = 10;
const MAX_OBJECTS = 1000;
const FENCED = /^[`~]{3,9} ?\w{0,10}(\s*\{.*[^`~])[`~]{3,9}$/s;

export type ParsedAnswer =
  { answer: Answer; problems?: undefined } | { answer?: undefined; problems: string[]; truncated?: true };

/** Whose answer it is. What a host hands in must carry the id, since it can be misfiled; a backend's reply cannot. */
interface Addressee {
  unit: string;
  needsId: boolean;
}

function idProblems(id: unknown, { unit, needsId }: Addressee): string[] {
  if (id === unit || (id == null && !needsId)) return [];
  if (id === undefined) return [`field "id" is missing: expected "${unit}".`];
  return [`field "id" must be "${unit}", not ${quoted(id)}.`];
}

function validateAnswer(schema: AnswerSchema, data: object, addressee: Addressee): ParsedAnswer {
  const { id, ...fields } = data as Record<string, unknown>;
  for (const [asked, stored] of Object.entries(schema.storedAs ?? {})) fields[asked] ??= fields[stored];
  const skipped = applyConditions(schema, fields);
  const { value, problems: found = [] } = check(validatorOf(schema), fields);
  const problems = schema.lenient ? [] : idProblems(id, addressee);
  for (const { path, message } of found.slice(0, SHOWN_PROBLEMS))
    problems.push(`${path.length ? `field "${placeOf(path)}"` : "the answer"} ${message}`);
  for (const field of skipped)
    problems.push(`field "${field}" is missing: your other answers mean that it is asked of you.`);
  if (problems.length === 0) problems.push(...(schema.problemsOf?.(value as Answer) ?? []));
  if (problems.length) return { problems };
  const given = Object.entries(value as Answer).filter(([, field]) => field != null);
  return { answer: Object.fromEntries(given.map(([name, field]) => [storedName(schema, name), field])) };
}

const invalid = (problem: string): ParsedAnswer => ({ problems: [problem] });

function readObject(schema: AnswerSchema, json: string, addressee: Addressee): ParsedAnswer {
  const problem = findSyntaxProblem(json);
  if (problem?.repeatedKey !== undefined)
    return invalid(`ambiguous: the key ${quoted(problem.repeatedKey)} is given twice.`);
  if (problem) return invalid(`not valid JSON: ${problem.cause}.`);
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    return invalid(`not valid JSON: ${messageOf(error)}.`);
  }
  if (typeof data !== "object" || data === null || Array.isArray(data))
    return invalid("the file must hold one JSON object.");
  return validateAnswer(schema, data, addressee);
}

/** Finds the one answer in a reply. Nothing is patched up, and two different answers are no answer. */
export function parseReply(schema: AnswerSchema, { text, stop, category }: Reply, addressee: Addressee): ParsedAnswer {
  const why = category ? ` (category: ${clip(String(category), 60)})` : "";
  if (stop === "refused") return invalid(`refused: the model declined to answer${why}.`);
  if (stop) return { problems: ["truncated: the reply was cut off at the output limit."], truncated: true };
  if (text.length > MAX_REPLY_BYTES) return invalid("the reply is longer than 1 MiB.");
  if (!text.trim()) return invalid("empty reply.");
  const objects = scanObjects(text);
  if (objects.length > MAX_OBJECTS) return invalid(`ambiguous: the reply holds ${objects.length} JSON objects.`);
  const readings = objects.map((json) => readObject(schema, json, addressee));
  const valid = readings.filter(({ answer }) => answer);
  if (valid.length > 1 && new Set(valid.map(({ answer }) => JSON.stringify(answer))).size > 1) {
    return invalid("ambiguous: the reply holds two different answers.");
  }
  return valid[0] ?? readings.at(-1) ?? invalid("no complete JSON object with fields was found.");
}

/** An answer file holds one JSON object and nothing else, though a Markdown fence may surround it. */
export function parseAnswerFile(schema: AnswerSchema, text: string, unit: string): ParsedAnswer {
  if (text.trim() && !/[{[]/.test(text)) return invalid("the file holds no JSON object.");
  const fenced = FENCED.exec(text.trim());
  return readObject(schema, fenced?.[1] ?? text, { unit, needsId: true });
}
