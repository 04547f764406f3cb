import type { MootError } from "../error.ts";
import { quoted } from "../text/words.ts";
import { invalidInput, isValueName, type Source } from "./source.ts";

/** Why a text cannot be read as JSON or YAML, with the fix, and the offset where it shows. */
export interface SyntaxProblem {
  at?: number;
  cause: string;
}

export const MAX_DEPTH = 100;

export const CAUSES = {
  deep: `it is nested more than ${MAX_DEPTH} levels deep. Check its brackets`,
  fence: "``` belongs to Markdown. Delete that line, and the closing one",
  space: "it has a no-break space, as text copied from a page does. Retype the spaces of this line",
  repeated: (key: string): string => `the key ${quoted(key)} is given twice. Keep one`,
};

/** `file:12`, or the name alone without an offset. */
export function lineIn({ name, text, firstLine }: Source, at?: number): string {
  if (isValueName(name)) return name;
  if (at === undefined) return firstLine ? `${name}:${firstLine}` : name;
  let line = firstLine ?? 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) line += 1;
  return `${name}:${line}`;
}

export const refusal = (source: Source, format: string, { at, cause }: SyntaxProblem): MootError =>
  invalidInput(`${lineIn(source, at)}: not valid ${format}: ${cause}.`);
