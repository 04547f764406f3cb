import { describeFailure } from "../failure.ts";
import type { DeclaredOperation } from "../operations/operation.ts";
import type { Result } from "../runner/context.ts";
import { argumentsOf, type OptionSchemas } from "../spec/option.ts";
import { shellWord } from "../text/escape.ts";

const NO_APPROVAL = "a tool call cannot approve";

const isTypable = (value: unknown): boolean =>
  value !== false && [value].flat().every((own) => typeof own !== "object");

/** The same work as a command line. There is none for content that was given in place of a file. */
function commandLine(
  command: string,
  operation: DeclaredOperation,
  input: Record<string, unknown>,
): string | undefined {
  if (!Object.values(input).every(isTypable)) return undefined;
  const options = operation.input.shape as OptionSchemas;
  const inOrder = Object.fromEntries(Object.keys(options).map((key) => [key, input[key]]));
  return ["moot", command, ...argumentsOf(inOrder, options).map(shellWord)].join(" ");
}

/** Gives a result that needs approval the step by which the user can give it. */
export async function withApprovalStep(
  work: Promise<Result>,
  ...call: Parameters<typeof commandLine>
): Promise<Result> {
  const result = await work.catch(describeFailure);
  if (result.status !== "needs-approval") return result;
  const flag = "error" in result && result.error.message.endsWith("--yes.") ? "--yes" : "--approved";
  const line = commandLine(...call);
  const step = line ? `this in the project folder: ${line} ${flag}` : `the same work in a terminal, with ${flag}`;
  return { ...result, next: `${NO_APPROVAL}, so ask the user to run ${step}` };
}
