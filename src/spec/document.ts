import { type Document, isNode } from "yaml";
import type * as z from "zod";
import { MootError, refuseProblems, SHOWN_PROBLEMS } from "../error.ts";
import { readJson } from "./json.ts";
import { check, type Problem, placeOf } from "./problems.ts";
import type { Source } from "./source.ts";
import { lineIn } from "./syntax.ts";
import { MAX_YAML_CHARACTERS, parseDocuments, readYaml } from "./yaml.ts";

const withLineFeeds = (source: Source): Source => ({ ...source, text: source.text.replace(/\r\n?/g, "\n") });

/** Piped input has no extension, and is JSON if it starts like JSON. */
function read(source: Source): ReturnType<typeof readYaml> {
  const isJson = source.name === "stdin" ? /^\s*\{/.test(source.text) : /\.json$/i.test(source.name);
  if (!/\S/.test(source.text)) return { typed: null };
  return isJson ? { typed: readJson(source) } : readYaml(withLineFeeds(source));
}

/** The data of a JSON or YAML file, unchecked. */
export const readData = (source: Source): unknown => read(source).typed;

/** Where a path leads in a document, as far as it exists. */
function offsetOf(document: Document | undefined, path: Problem["path"]): number | undefined {
  if (path.length === 0 || !document) return undefined;
  const node = document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** Refuses a file, giving each problem its line and its place. Problems past those that are shown are never sought. */
export function refuseIn(file: Source, problems: Iterable<Problem>): void {
  const first: Problem[] = [];
  for (const problem of problems) if (first.push(problem) > SHOWN_PROBLEMS) break;
  if (first.length === 0) return;
  const source = withLineFeeds(file);
  const [document] = source.text.length > MAX_YAML_CHARACTERS ? [] : parseDocuments(source);
  refuseProblems(
    first.map(
      ({ path, message }) => `${lineIn(source, offsetOf(document, path))}: ${placeOf(path) || "the file"} ${message}`,
    ),
  );
}

const valueAt = (data: unknown, path: Problem["path"]): unknown => path.reduce((part, key) => Object(part)[key], data);

/** Reads a JSON or YAML file and checks it, reporting every problem at once. `rules` see the data unchecked. */
export function parseSource<T>(source: Source, schema: z.ZodType<T>, rules?: (data: object) => Iterable<Problem>): T {
  const { typed, written: data = typed } = read(source);
  // A number such as 1.10 stays as it was written wherever text is allowed, and is a number elsewhere.
  const retype = ({ path }: Problem): boolean => {
    const number = valueAt(typed, path);
    if (typeof number !== "number" || typeof valueAt(data, path) !== "string" || path.length === 0) return false;
    return Reflect.set(Object(valueAt(data, path.slice(0, -1))), path.at(-1) as PropertyKey, number);
  };
  for (;;) {
    const { value, problems = [] } = check(schema, data);
    if (data === null && problems.length > 0)
      throw new MootError(
        "invalid-input",
        `${source.name} is empty. Fill it in; "moot new" writes files to start from.`,
      );
    if (problems.filter(retype).length > 0) continue;
    if (problems.length <= SHOWN_PROBLEMS)
      for (const problem of rules?.(Object(data)) ?? []) if (problems.push(problem) > SHOWN_PROBLEMS) break;
    if (problems.filter(retype).length > 0) continue;
    refuseIn(source, problems);
    return value as T;
  }
}
