import { mapValues, middleOf } from "../analysis/describe.ts";
import { either, quoted } from "../text/words.ts";
import { type AnswerField, type AnswerSchema, answerTypeOf } from "./answer-schema.ts";
import type { FieldQuestion } from "./call.ts";
import { type Field, optionsOf, typeOf } from "./fields/index.ts";
import { multiSharesType } from "./fields/several.ts";

/** `votes` asks a card to answer as one person. `shares` asks how 100 people like it would answer. */
export const METHODS = ["votes", "shares"] as const;

export type Method = (typeof METHODS)[number];

const GUIDANCE =
  "Many real people fit the description of the person that you are given, and they differ in tastes, needs and habits. " +
  "Do not answer as one of them. Think of 100 of them, each shown the same thing and asked alone, and estimate what they " +
  "would really answer. Go by what is known of how such people respond, not by what would be wise or polite. " +
  "Real answers are more mixed than seems logical: many people see nothing to object to, and some answer quickly. " +
  "Where money is asked, start from the share who want such a thing at all, since no bargain wins the rest. " +
  "Of those, many do not know what it usually costs, and more will pay for a necessity than for a treat. " +
  "Write any text in their words, and give any other number as their average.";

const REASON_MAX = 200;

const reason = (description: string): Field => ({ type: "string", max: REASON_MAX, description });

/** The two sides of a yes/no field, or of a choice. */
export const REASONS = { rate: ["why_yes", "why_no"], choice: ["why_most", "why_others"] } as const;

/** `yes` is given for a scale: the options that count as yes. */
function reasonFields(lead: string, isChoice: boolean, yes?: string[]): Record<string, Field> {
  const say = (who: string): Field =>
    reason(`What one of those who ${who} would give as the reason, in a short sentence. Null only if nobody would.`);
  if (yes)
    return { why_yes: say(`answer ${either(yes.map(quoted))} to "${lead}"`), why_no: say("answer it otherwise") };
  if (isChoice)
    return { why_most: say(`give the commonest answer to "${lead}"`), why_others: say("answer it otherwise") };
  return { why_yes: say(`say yes to "${lead}"`), why_no: say("say no") };
}

interface Asked {
  fields: Record<string, Field>;
  required: string[];
}

/** The same fields, asked of 100 people. The reasons on both sides of `lead` come first, so they are weighed first. */
export function askedAsShares(
  { fields, required }: Asked,
  lead?: string,
  yes?: string[],
): Asked & Pick<AnswerSchema, "guidance" | "lead" | "sides"> {
  const asShares = mapValues(fields, (field) => ({ ...field, type: typeOf(field).underShares ?? field.type }) as Field);
  const leading = fields[lead ?? ""];
  const reasons = lead && leading ? reasonFields(lead, typeOf(leading).options !== undefined, yes) : {};
  const others = optionsOf(leading)?.filter((option) => !yes?.includes(option)) ?? [];
  const sides = yes && [middleOf(yes), middleOf(others) ?? ""];
  return { required, fields: { ...reasons, ...asShares }, guidance: GUIDANCE, lead, sides };
}

function wantedOf(name: string, field: AnswerField): FieldQuestion["wants"] {
  if (answerTypeOf(field).counting?.measure === "share") return "shares";
  if (answerTypeOf(field) === multiSharesType) return "ticks";
  const sides = field.type === "string" ? Object.values(REASONS) : [];
  if (sides.some(([first]) => first === name)) return "reason";
  return sides.some(([, second]) => second === name) ? "other-reason" : "value";
}

/** The fields as questions to one person. `options` has each field's in the order shown. */
export function questionsOf({ fields }: AnswerSchema, options: Record<string, string[]>): FieldQuestion[] {
  return Object.entries(fields).map(([name, field]) => ({
    field: name,
    ask: field.description ?? name,
    wants: wantedOf(name, field),
    options: options[name],
  }));
}
