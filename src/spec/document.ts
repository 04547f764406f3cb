import { type Document, isMap, isNode } from "yaml";
import type * as z from "zod";
import { refuseProblems, SHOWN_PROBLEMS } from "../error.ts";
import { readJson } from "./json.ts";
import { check, type Problem, placeOf } from "./problems.ts";
import { invalidInput, isValueName, type Source } from "./source.ts";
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

function keyOffset(document: Document | undefined, path: Problem["path"], key?: string): number | undefined {
  const node = key === undefined ? undefined : document?.getIn(path, true);
  const found = isMap(node) ? node.items.find((pair) => String(pair.key) === key)?.key : undefined;
  return isNode(found) ? found.range?.[0] : undefined;
}

/** Refuses a file, giving each problem its line and its place. */
export function refuseIn(file: Source, problems: Iterable<Problem>): void {
  const first = firstProblems(problems);
  if (first.length === 0) return;
  const source = withLineFeeds(file);
  const [document] = source.text.length > MAX_YAML_CHARACTERS ? [] : parseDocuments(source);
  const whole = isValueName(source.name) ? "the value" : "the file";
  const where = ({ path, key }: Problem): string =>
    `${lineIn(source, keyOffset(document, path, key) ?? offsetOf(document, path))}: ${placeOf(path) || whole}`;
  refuseProblems(
    first.map((problem) => `${where(problem)} ${problem.message}`),
    first.map(({ path, message }) => ({ path: path.filter((key) => typeof key !== "symbol"), message })),
  );
}

/** Adds problems to `found` until there is one more than is shown. A generator is not run any further. */
function firstProblems(problems: Iterable<Problem>, found: Problem[] = []): Problem[] {
  for (const problem of problems) {
    found.push(problem);
    if (found.length > SHOWN_PROBLEMS) break;
  }
  return found;
}

const valueAt = (data: unknown, path: Problem["path"]): unknown =>
  path.reduce((value, key) => Object(value)[key], data);

/** Reads a JSON or YAML file and checks it, reporting every problem at once. `rules` see the data unchecked. */
export function parseSource<T>(source: Source, schema: z.ZodType<T>, rules?: (data: object) => Iterable<Problem>): T {
  const { typed, written: data = typed } = read(source);
  // A number such as 1.10 stays as it was written wherever text is allowed, and is a number elsewhere.
  const restoreNumber = ({ path }: Problem): boolean => {
    const number = valueAt(typed, path);
    if (typeof number !== "number" || typeof valueAt(data, path) !== "string" || path.length === 0) return false;
    return Reflect.set(Object(valueAt(data, path.slice(0, -1))), path.at(-1) as PropertyKey, number);
  };
  for (;;) {
    const { value, problems = [] } = check(schema, data);
    if (data === null && problems.length > 0)
      throw invalidInput(`${source.name} is empty. Fill it in; "moot new" writes files to start from.`);
    if (problems.filter(restoreNumber).length > 0) continue;
    const all = problems.length > SHOWN_PROBLEMS ? problems : firstProblems(rules?.(Object(data)) ?? [], problems);
    if (all.filter(restoreNumber).length > 0) continue;
    refuseIn(source, all);
    return value as T;
  }
}
