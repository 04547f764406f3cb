import { isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { MootError, messageOf, refuseProblems } from "../error.ts";
import { check, type Problem, placeOf } from "./problems.ts";
import { MIB, type Source } from "./source.ts";

/** The YAML parser needs some hundred times a file's size in memory, so larger files must be JSON or CSV. */
const MAX_YAML_CHARACTERS = MIB;

function readJson({ name, text }: Source): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, reason = messageOf(error), position] =
      /^(.*) (?:in JSON )?at position (\d+)/s.exec(messageOf(error)) ?? [];
    const line = position ? `:${text.slice(0, Number(position)).split("\n").length}` : "";
    const advice = "JSON takes straight double quotes, and no comments or trailing commas; a .yml file allows those.";
    throw new MootError("invalid-input", `${name}${line}: not valid JSON: ${reason.replace(/\s+/g, " ")}. ${advice}`);
  }
}

function readYaml({ name, text }: Source): unknown {
  if (text.length > MAX_YAML_CHARACTERS) {
    throw new MootError("invalid-input", `${name}: a YAML file may hold 1 MiB at most. Save it as JSON.`);
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  refuseProblems(
    document.errors.map(
      ({ pos, message }) => `${name}:${lineCounter.linePos(pos[0]).line}: not valid YAML: ${message}.`,
    ),
  );
  try {
    return document.toJS();
  } catch (error) {
    throw new MootError("invalid-input", `${name}: not valid YAML: ${messageOf(error)}.`);
  }
}

/** The data of a JSON or YAML file. Piped input has no extension, and is JSON if it starts like JSON. */
export function readData(source: Source): unknown {
  const isJson = source.name === "stdin" ? /^\s*\{/.test(source.text) : /\.json$/i.test(source.name);
  return isJson ? readJson(source) : readYaml(source);
}

/** Refuses a file, giving each problem its line and its place. */
export function refuseIn({ name, text }: Source, problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  const lineCounter = new LineCounter();
  const document = text.length > MAX_YAML_CHARACTERS ? undefined : parseDocument(text, { lineCounter });
  const lineOf = (path: readonly PropertyKey[]): string => {
    if (path.length === 0 || !document) return "";
    const node = document.getIn(path, true);
    return isNode(node) && node.range ? `:${lineCounter.linePos(node.range[0]).line}` : lineOf(path.slice(0, -1));
  };
  refuseProblems(
    problems.map(({ path, message }) => `${name}${lineOf(path)}: ${placeOf(path) || "the file"} ${message}`),
  );
}

/** Reads a JSON or YAML file and checks it, reporting every problem at once. `rules` see the data unchecked. */
export function parseSource<T>(source: Source, schema: z.ZodType<T>, rules?: (data: object) => Iterable<Problem>): T {
  const data = readData(source);
  const { value, problems = [] } = check(schema, data);
  refuseIn(source, [...problems, ...(rules?.(Object(data)) ?? [])]);
  return value as T;
}
