import type * as z from "zod";
import { refuseProblems } from "../error.ts";
import { either, quoted, suggestion } from "../text/words.ts";
import { flagName } from "./option.ts";

type Issue = z.core.$ZodRawIssue;

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
};

function outOfRange(issue: Issue, word: string, limit: unknown): string {
  const { input } = issue;
  if (input === "" && issue.code === "too_small") return "must not be empty";
  if (typeof input === "string") return `must have ${word} ${limit} characters, not ${input.length}`;
  if (Array.isArray(input)) return `must have ${word} ${limit} entries, not ${input.length}`;
  return `must be ${word} ${limit}, not ${quoted(input)}`;
}

function mismatch(expected: string, input: unknown): string {
  if (input === undefined) return `is missing: expected ${expected}`;
  if (input === null) return `has no value: expected ${expected}`;
  return `must be ${expected}, not ${quoted(input)}`;
}

/** The fix, where a value has the wrong type only for how it was written. */
function typingAdvice(expected: string, input: unknown): string {
  if (expected === "string" && ["number", "boolean"].includes(typeof input)) return ". Put quotes around it";
  if (expected === "string" && input?.constructor === Object) return '. Put quotes around a text that holds ": "';
  if (expected === "array" && typeof input === "string") return ". Write a list as [a, b]";
  if (expected !== "number" || typeof input !== "string" || !/\d/.test(input)) return "";
  return ". Write it in digits alone, with no quotes, unit, thousands separator or percent sign";
}

function notOneOf(values: readonly unknown[], input: unknown): string {
  const words = values.filter((value) => typeof value === "string");
  const hint = typeof input === "string" ? suggestion(input, words) : "";
  return mismatch(either(values.map(quoted)), input) + (hint && `.${hint}`);
}

function unknownKeys(issue: Issue, keys: string[]): string {
  const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  const advice = (key: string): string => suggestion(key, known) || ` Known keys: ${known.join(", ")}.`;
  return keys
    .slice(0, 20)
    .map((key) => `has the unknown key ${quoted(key)}.${advice(key)}`)
    .join("\n");
}

/** Zod's findings in plain words. Each follows the name of its place: `must be text, not 3`. */
function explain(issue: Issue): string | undefined {
  const { input } = issue;
  switch (issue.code) {
    case "invalid_type":
      return mismatch(TYPE_NAMES[issue.expected] ?? issue.expected, input) + typingAdvice(issue.expected, input);
    case "too_small":
      return outOfRange(issue, issue.inclusive === false ? "more than" : "at least", issue.minimum);
    case "too_big":
      return outOfRange(issue, issue.inclusive === false ? "less than" : "at most", issue.maximum);
    case "invalid_value":
      return notOneOf(issue.values, input);
    case "unrecognized_keys":
      return unknownKeys(issue, issue.keys);
    case "invalid_key":
      return issue.issues[0]?.message;
    case "invalid_union": {
      const { options, discriminator } = issue as { options?: unknown[]; discriminator?: string };
      return options && discriminator ? notOneOf(options, Object(input)[discriminator]) : undefined;
    }
    default:
      return undefined;
  }
}

export interface Problem {
  path: readonly PropertyKey[];
  message: string;
  /** The unknown key that it is about. */
  key?: string;
}

type Checked<T> = { value: T; problems?: undefined } | { value?: undefined; problems: Problem[] };

export function check<T>(schema: z.ZodType<T>, data: unknown): Checked<T> {
  const result = schema.safeParse(data, { error: explain });
  if (result.success) return { value: result.data };
  const problems = result.error.issues.flatMap((issue) =>
    issue.message.split("\n").map((line, i): Problem => {
      const key = issue.code === "unrecognized_keys" ? issue.keys[i] : undefined;
      return { path: issue.path, message: /[.?]$/.test(line) ? line : `${line}.`, key };
    }),
  );
  return { problems };
}

/** `dimensions[0].values`. */
export const placeOf = (path: readonly PropertyKey[]): string =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : `${i ? "." : ""}${String(key)}`)).join("");

/** Checks the input of an operation, as a flag, a library caller or a tool call gave it. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const { value, problems = [] } = check(schema, input);
  const flag = (path: readonly PropertyKey[]): string => flagName(placeOf(path)).slice("--".length);
  refuseProblems(problems.map(({ path, message }) => `${path.length ? `"${flag(path)}"` : "The input"} ${message}`));
  return value as T;
}
