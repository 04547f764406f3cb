import { MootError, messageOf } from "../error.ts";
import { readValue } from "../intake/answers.ts";
import { STARTERS } from "../kinds/index.ts";
import type { Scaffolder } from "../kinds/scaffold.ts";
import { loadScaffolder, newQuestions, newStudy, sketchStudy } from "../operations/new.ts";
import type { Context, Result } from "../runner/context.ts";
import type { Question, Value } from "../spec/intake.ts";
import { oneLine, shellWord } from "../text/escape.ts";

type Input = Record<string, unknown>;

/** Why an answer would be refused, so that it can be typed again and the earlier ones are not lost. */
function objectionTo(input: Input, scaffolder: Scaffolder, context: Context): string | undefined {
  try {
    sketchStudy(input, scaffolder, context);
    return undefined;
  } catch (error) {
    return oneLine(messageOf(error));
  }
}

/** Gives nothing where the user takes a text's default. */
async function ask(question: Question, objection?: (value: Value) => string | undefined): Promise<Value | undefined> {
  const prompts = await import("@clack/prompts");
  const shared = { message: question.ask, output: process.stderr };
  const hint = (kind: string): string | undefined =>
    Object.entries(STARTERS).find(([name]) => name === kind)?.[1].about;
  const options = question.choices?.map(String).map((value) => ({ value, hint: hint(value) }));
  const proposed = [question.default ?? []].flat().join(", ");
  const validate = (typed = ""): string | undefined =>
    typed.trim() ? objection?.(readValue(question, typed)) : undefined;
  const prompt = (): Promise<string | boolean | symbol | undefined> => {
    if (options) return prompts.select({ ...shared, options });
    if (question.kind === "boolean") return prompts.confirm({ ...shared, initialValue: question.default === true });
    return prompts.text({ ...shared, validate, placeholder: proposed, defaultValue: proposed });
  };
  const answer = await prompt();
  if (typeof answer === "symbol") throw new MootError("refused", "Cancelled. Nothing was written.");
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

/** `moot new`, which on a terminal asks first. */
export async function newWithInterview({ defaults, ...flags }: Input, context: Context): Promise<Result> {
  if (flags.kind === "fan-out") flags.kind = "fanout";
  const created = await newStudy(context.confirm && !defaults ? await interview(flags, context) : flags, context);
  const elsewhere = context.dir === process.cwd() ? "" : ` -d ${shellWord(context.dir)}`;
  return { ...created, next: created.next + elsewhere };
}
