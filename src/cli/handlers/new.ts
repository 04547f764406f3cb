import { MootError, messageOf } from "../../error.ts";
import { readValue } from "../../intake/answers.ts";
import type { Scaffolder } from "../../kinds/scaffold.ts";
import { loadScaffolder, newQuestions, newStudy, sketchStudy } from "../../operations/new.ts";
import { heading, list, paragraph } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import type { Context } from "../../runner/context.ts";
import type { Question, Value } from "../../spec/intake.ts";
import { oneLine, shellWord } from "../../text/escape.ts";
import type { Handler, Input } from "../command.ts";

const HINTS: Record<string, string> = {
  panel: "many simulated people read a pitch",
  jury: "a few critics, one angle each",
  fanout: "one agent for each file or folder",
  council: "roles debate a decision",
};

/** Why an answer would be refused, so that it can be typed again and the earlier ones are not lost. */
function objectionTo(input: Input, scaffolder: Scaffolder, context: Context): string | undefined {
  try {
    return void sketchStudy(input, scaffolder, context);
  } catch (error) {
    return oneLine(messageOf(error));
  }
}

/** Nothing, where the user takes a text's default. */
async function ask(question: Question, objection?: (value: Value) => string | undefined): Promise<Value | undefined> {
  const prompts = await import("@clack/prompts");
  const shared = { message: question.ask, output: process.stderr };
  const options = question.choices?.map((value) => ({ value: String(value), hint: HINTS[value] }));
  const proposed = [question.default ?? []].flat().join(", ");
  const validate = (typed = ""): string | undefined =>
    typed.trim() ? objection?.(readValue(question, typed)) : undefined;
  const answer = await (options
    ? prompts.select({ ...shared, options })
    : question.kind === "boolean"
      ? prompts.confirm({ ...shared, initialValue: question.default === true })
      : prompts.text({ ...shared, validate, placeholder: proposed, defaultValue: proposed }));
  if (prompts.isCancel(answer)) throw new MootError("refused", "Cancelled. Nothing was written.");
  if (typeof answer === "boolean") return answer;
  return answer?.trim() && (options || answer !== proposed) ? readValue(question, answer) : undefined;
}

/** Asks whatever the flags leave open. */
async function interview(flags: Input, context: Context): Promise<Input> {
  const kind = flags.kind ?? (await ask(newQuestions()[0] as Question));
  const input: Input = { ...flags, kind };
  const scaffolder = await loadScaffolder(input);
  for (const question of newQuestions(String(kind))) {
    const { id } = question;
    if (id in sketchStudy(input, scaffolder, context).given || (id === "draft" && !input.audience)) continue;
    input[id] = await ask(question, (value) => objectionTo({ ...input, [id]: value }, scaffolder, context));
  }
  return input;
}

export const handleNew: Handler = async ({ defaults, ...flags }, context) => {
  if (flags.kind === "fan-out") flags.kind = "fanout";
  const created = await newStudy(context.confirm && !defaults ? await interview(flags, context) : flags, context);
  const elsewhere = context.dir === process.cwd() ? "" : ` -d ${shellWord(context.dir)}`;
  const result = { ...created, next: created.next + elsewhere };
  const blocks = [heading(2, `A new ${result.kind}:`), list(result.files), ...result.notes.map(paragraph)];
  return { result, text: () => renderTerminal(blocks) };
};
