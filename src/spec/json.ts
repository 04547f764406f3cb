import { messageOf } from "../error.ts";
import { quoted } from "../text/words.ts";
import type { Source } from "./source.ts";
import { CAUSES, MAX_DEPTH, refusal, type SyntaxProblem } from "./syntax.ts";

const FOREIGN_CHARACTERS: [RegExp, string][] = [
  [/`/, CAUSES.fence],
  [/[“”„‘’']/, 'JSON takes only straight double quotes ("). Replace these'],
  [/[/#]/, "JSON takes no comments. Remove them"],
  [/\s/, CAUSES.space],
];

/** An object as JSON gives it: no list, and no instance of a class. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** Just past the quote that closes the string opened at `start`. */
function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

function keyOf(literal: string): string {
  try {
    return literal.includes("\\") ? JSON.parse(literal) : literal.slice(1, -1);
  } catch {
    return literal;
  }
}

/** Finds repeated keys, deep nesting and foreign characters, which `JSON.parse` handles badly. Linear in time. */
export function findSyntaxProblem(text: string): (SyntaxProblem & { repeatedKey?: string }) | undefined {
  const marks = /[^\w \t\r\n,.+-]/g;
  const open: (Set<string> | undefined)[] = [];
  let literal = "";
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const { 0: mark, index: at } = match;
    if (mark === '"') {
      marks.lastIndex = stringEnd(text, at);
      literal = text.slice(at, marks.lastIndex);
    } else if (mark === ":") {
      const keys = open.at(-1);
      const key = keyOf(literal);
      if (literal && keys?.has(key)) return { at, cause: CAUSES.repeated(key), repeatedKey: key };
      keys?.add(key);
      literal = "";
    } else if (mark === "{" || mark === "[") {
      open.push(mark === "{" ? new Set() : undefined);
      if (open.length > MAX_DEPTH) return { at, cause: CAUSES.deep };
    } else if (mark === "}" || mark === "]") {
      open.pop();
    } else {
      const known = FOREIGN_CHARACTERS.find(([pattern]) => pattern.test(mark))?.[1];
      return { at, cause: known ?? `${quoted(mark)} stands outside any quotes. Check the quotes up to this line` };
    }
  }
  return undefined;
}

function adviceOn(reason: string): string {
  if (/\b(NaN|Infinity)\b/.test(reason)) return "JSON has no NaN or Infinity. Write null for a missing number";
  if (reason.includes("escape")) return "Write a backslash as \\\\, and a path with /";
  return "Put double quotes around keys and text, commas between entries, and none after the last";
}

export function readJson(source: Source): unknown {
  const problem = findSyntaxProblem(source.text);
  if (problem) throw refusal(source, "JSON", problem);
  try {
    return JSON.parse(source.text);
  } catch (error) {
    const [, reason = messageOf(error), position] = /^(.*) at position (\d+)/s.exec(messageOf(error)) ?? [];
    const cause = `${reason.replace(/ in JSON$| is not valid JSON$/, "").replace(/\s+/g, " ")}. ${adviceOn(reason)}`;
    throw refusal(source, "JSON", { at: position === undefined ? undefined : Number(position), cause });
  }
}
