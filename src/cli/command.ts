import { type Command, InvalidArgumentError } from "commander";
import type { Context, Result } from "../runner/context.ts";

/** What a command has to say: `result` under `--json`, and otherwise `text`. */
export interface Output {
  result: Result;
  text(): string;
  /** Only where the status does not decide it. */
  exitCode?: number;
}

/** A command's flags and named arguments, as one object for the operation to check. */
export type Input = Record<string, unknown>;

/** Runs a command. Each one is imported when it is called, which keeps `--help` and the small commands quick. */
export type Handler = (input: Input, context: Context) => Promise<Output | undefined>;

/** Adds a command with the flags that all share, and an example for its help. */
export function define(
  parent: Command,
  usage: string,
  summary: string,
  example: string,
  load: () => Promise<Handler>,
): Command {
  return parent
    .command(usage)
    .description(summary)
    .optionsGroup("Common options:")
    .option("-d, --dir <folder>", "the project folder (default: the current one)")
    .option("--json", "print one JSON object")
    .optionsGroup("Options:")
    .addHelpText("after", `\nExample:\n  ${example}`)
    .action(async function (this: Command) {
      const named = this.registeredArguments.map((argument, i) => [argument.name(), this.processedArgs[i]]);
      const [{ execute }, handler] = await Promise.all([import("./execute.ts"), load()]);
      await execute(handler, { ...this.opts(), ...Object.fromEntries(named) });
    });
}

/** For every command that reads a file which the user names. */
export const ENCODING_FLAG = [
  "--encoding <name>",
  "the encoding of any file that is not UTF-8, such as windows-1252",
] as const;

export function numberFlag(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError("Write a plain number, such as 30 or 0.5.");
  return Number(text);
}

export const repeatedFlag = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const listFlag = (text: string): string[] =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** The handler of a command that is one operation, which checks its own input. */
export const handlerOf =
  <I, R extends Result>(
    operation: (input: I, context: Context) => Promise<R>,
    describe: (result: R) => string,
  ): Handler =>
  async (input, context) => {
    const result = await operation(input as I, context);
    return { result, text: () => describe(result) };
  };
