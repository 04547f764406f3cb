import { refuseProblems, SHOWN_PROBLEMS } from "../../error.ts";
import type { Card } from "../../spec/card.ts";
import type { Source } from "../../spec/source.ts";
import { clip, suggestion } from "../../text/words.ts";

/** Literal text, or a placeholder such as `card.income`, split at its dot. */
export type TemplatePart = string | { scope: string; name: string; line: number };

const FIXED = ["answer.path", "run.id", "unit.id", "disclosure", "target"];
const PLACEHOLDER = /\{\{(?:([^{}\n]{0,200})\}\})?/g;

/** Never fails: a `{{` that is not closed becomes a placeholder with no scope, which `checkTemplate` refuses. */
export function parseTemplate(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let at = 0;
  let line = 1;
  for (const match of text.matchAll(PLACEHOLDER)) {
    const literal = text.slice(at, match.index);
    const [scope = "", ...rest] = (match[1] ?? "").trim().split(".");
    line += literal.split("\n").length - 1;
    parts.push(literal, { scope, name: rest.join("."), line });
    at = match.index + match[0].length;
  }
  return [...parts, text.slice(at)];
}

/** The names that a template uses in one scope, such as `card`. */
export function namesUsed(template: string, scope: string): string[] {
  const placeholders = parseTemplate(template).filter((part) => typeof part !== "string");
  return [...new Set(placeholders.filter((part) => part.scope === scope).map(({ name }) => name))];
}

/** Why a card field cannot be used, if some card lacks it. */
export function missingField(field: string, cards: readonly Card[]): string | undefined {
  const lacking = cards.find((card) => !Object.hasOwn(card, field));
  if (!lacking) return undefined;
  const known = Object.keys(lacking);
  return `card ${lacking.id} has no field "${field}".${suggestion(field, known) || ` It has: ${known.join(", ")}.`}`;
}

function problemWith(scope: string, name: string, cards: readonly Card[], contexts: string[]): string | undefined {
  if (scope === "") return 'a literal "{{" is not allowed. Close the placeholder, or move that text into a context.';
  const whole = name ? `${scope}.${name}` : scope;
  if (FIXED.includes(whole) || whole === "card") return undefined;
  if (scope === "card") return missingField(name, cards);
  if (scope === "context" && contexts.includes(name)) return undefined;
  if (scope === "context") return `brief.context does not declare "${name}".${suggestion(name, contexts)}`;
  const cardFields = Object.keys(cards[0] ?? {}).map((field) => `card.${field}`);
  const known = [...FIXED, ...contexts.map((context) => `context.${context}`), ...cardFields];
  const advice = suggestion(whole, known) || ` Use card, card.FIELD, context.NAME, ${FIXED.join(", ")}.`;
  return `{{${clip(whole, 60)}}} is not a placeholder.${advice}`;
}

/** Why `{{item.NAME}}` cannot be filled in. The name of `{{item}}` is empty. */
export type ItemCheck = (name: string) => string | undefined;

const NO_ITEMS: ItemCheck = () => "{{item}} is for a jury over many items. Add --items FILE, or remove it.";

/** Refuses a template that some card could not fill. Each faulty placeholder is named once. */
export function checkTemplate(
  { name: file, text }: Source,
  cards: readonly Card[],
  contexts: string[],
  checkItem = NO_ITEMS,
): void {
  const seen = new Set<string>();
  const problems = text.trim() ? [] : [`${file} is empty. Write the brief that each unit gets.`];
  for (const part of parseTemplate(text)) {
    if (typeof part === "string" || seen.has(`${part.scope}.${part.name}`)) continue;
    seen.add(`${part.scope}.${part.name}`);
    const problem = part.scope === "item" ? checkItem(part.name) : problemWith(part.scope, part.name, cards, contexts);
    if (problem) problems.push(`${file}:${part.line}: ${problem}`);
    if (problems.length >= SHOWN_PROBLEMS) break;
  }
  refuseProblems(problems);
}
