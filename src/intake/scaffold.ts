import { isNode, isScalar, parseDocument, visit, type visitor } from "yaml";
import { refuseProblems } from "../error.ts";
import { plainName } from "../spec/card.ts";
import { check } from "../spec/problems.ts";
import type { Profile } from "../spec/profile.ts";
import { overlaps, portablePath } from "../spec/scope.ts";
import { invalidInput } from "../spec/source.ts";
import { oneLine } from "../text/escape.ts";
import { freeName, idOfPath } from "../text/names.ts";
import { quoted } from "../text/words.ts";

/** An entry of a list, and a short list of words, each take one line. */
const STYLE: visitor = {
  Map(key, map) {
    map.flow = typeof key === "number" && !map.has("values");
  },
  Seq(_, seq) {
    seq.flow = seq.items.every(isScalar) && String(seq).length < 100;
  },
  Scalar(_, scalar) {
    // Unquoted, Moot would take these for a word processor's slips.
    if (/^[“„‘]|[\u00a0\u202f]/.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
  },
};

/**
 * A commented YAML file with some values replaced, each named by its dotted path. The library does the quoting,
 * and what users type goes only into values, never into a template, so it is always text.
 */
export function fillYaml(template: string, values: Record<string, unknown>, header?: string): string {
  const document = parseDocument(template);
  for (const [place, value] of Object.entries(values)) {
    const path = place.split(".");
    const old = document.getIn(path, true);
    const node = document.createNode(value, { aliasDuplicateObjects: false });
    if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    visit(node, STYLE);
    document.setIn(path, node);
  }
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return header ? text.replace(/^#.*/, () => `# ${oneLine(header)}`) : text;
}

/** The question is the title, and the prompt of the first answer field. */
export const questionValues = (id: string, question: string): Record<string, string> => ({
  id,
  title: question,
  "answer.fields.reason.description": `${question} Answer, and say why in a sentence or two.`,
  "answer.fields.agrees.description": question,
});

export function draftedProfile(template: string, { target, dimensions, ranges, pools }: Profile, by: string): string {
  const header = `Model-drafted by ${by}: its groups and shares are guesses, not data. Read and correct them before you run it.`;
  return fillYaml(template, { target, dimensions, ranges, pools }, header);
}

/** One unit for each path, named after it. */
export function unitsFor(typed: readonly string[]): { id: string; scope: string }[] {
  const scopes = typed.map((path) => path.replace(/^\.\/|\/$/g, ""));
  refuseProblems([
    ...scopes.flatMap((scope) => check(portablePath, scope).problems ?? []).map(({ message }) => `A scope ${message}`),
    ...overlaps(scopes.map((path) => ({ path }))).map(
      ({ inner, outer }) => `The scope ${quoted(inner.path)} overlaps ${quoted(outer.path)}. Keep one of them.`,
    ),
  ]);
  const taken = new Set<string>();
  return scopes.map((scope) => {
    const stem = idOfPath(scope.replace(/(?<=[^/])\.\w+$/, "")) || "unit";
    const id = freeName(stem, (name) => taken.has(name));
    taken.add(id);
    return { id, scope };
  });
}

/** A role as typed, such as "Head of Sales", as the name of an agent. */
export function agentName(role: string): string {
  const name = idOfPath(role);
  if (!plainName.safeParse(name).success) throw invalidInput(`The role ${quoted(role)} needs a name in Latin letters.`);
  return name;
}
