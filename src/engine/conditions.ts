import type { AnswerSchema, Condition } from "./answer-schema.ts";
import { optionMeant } from "./fields/enum.ts";
import { type Field, optionsOf } from "./fields/index.ts";

/** A single vote as the option that it names. */
export function optionOf(vote: unknown): string {
  if (typeof vote !== "boolean") return String(vote);
  return vote ? "yes" : "no";
}

export const YES_NO = ["yes", "no"];

const BOOLEANS: Record<string, string> = { true: "yes", false: "no" };

/** The option that a user's word means, in any letter case. */
export function optionCalled(typed: string, options: string[]): string | undefined {
  const lowered = typed.trim().toLowerCase();
  const means = (option: string): boolean => [lowered, BOOLEANS[lowered]].includes(option.toLowerCase());
  return options.includes(typed) ? typed : options.find(means);
}

function isMet(condition: Condition, { fields }: AnswerSchema, reply: Record<string, unknown>): boolean {
  return Object.entries(condition).every(([field, wanted]) => {
    const options = optionsOf(fields[field] as Field) ?? [];
    const votes = [reply[field] ?? []].flat().map(optionOf);
    return votes.some((vote) => wanted.includes(optionMeant(vote, options, false) as string));
  });
}

/** Takes out of a reply whatever it says to questions that were not asked of it, and names those that it skipped although they were. */
export function applyConditions(schema: AnswerSchema, reply: Record<string, unknown>): string[] {
  const skipped: string[] = [];
  for (const [field, condition] of Object.entries(schema.conditions ?? {})) {
    if (!isMet(condition, schema, reply)) reply[field] = null;
    else if (reply[field] == null) skipped.push(field);
  }
  return skipped;
}
