import { type AnswerField, type AnswerSchema, storedName } from "../engine/answer-schema.ts";
import { optionOf } from "../engine/conditions.ts";
import type { Answer, AnswerValue } from "../engine/fields/field-type.ts";
import { PEOPLE } from "../engine/fields/share.ts";
import { capitalized, figure, spokenName } from "../text/words.ts";

/** What was said to one question, in words. */
export interface Told {
  ask: string;
  said: string[];
  /** Those of an open answer that is sorted. */
  themes?: string[];
}

export const fieldLabel = (name: string): string => capitalized(spokenName(name));

function itemText(item: unknown): string {
  if (typeof item !== "object" || item === null) return optionOf(item);
  return Object.entries(item)
    .map(([name, value]) => `${fieldLabel(name)}: ${[value].flat().map(optionOf).join(", ")}`)
    .join("\n");
}

export function valueLines({ type }: Pick<AnswerField, "type">, value: AnswerValue): string[] {
  if (type === "share") return [`${value} of ${PEOPLE} would say yes`];
  if (type === "rank") return (value as string[]).map((option, i) => `${i + 1}. ${option}`);
  if (type === "option-shares" || type === "multi-shares")
    return Object.entries(value).map(([option, people]) => `${option}: ${figure(people)} of ${PEOPLE}`);
  const lines = [value].flat().map(itemText);
  return lines.length ? lines : ["(none)"];
}

/** An answer, question by question. */
export function tell(schema: AnswerSchema, answer: Answer, askOf = fieldLabel): Told[] {
  return Object.entries(schema.fields).flatMap(([name, field]) => {
    const value = answer[storedName(schema, name)];
    return value === undefined || value === "" ? [] : [{ ask: askOf(name), said: valueLines(field, value) }];
  });
}
