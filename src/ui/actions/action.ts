import type * as z from "zod";
import type { DeclaredOperation } from "../../operations/operation.ts";
import type { Context, Result } from "../../runner/context.ts";
import { parseInput } from "../../spec/problems.ts";
import { invalidInput } from "../../spec/source.ts";
import { quoted } from "../../text/words.ts";

/** One thing that the page may ask for. It checks its own input. */
export type Action<I, R> = (input: I, context: Context) => Promise<R>;

export type AnyAction = Action<never, object>;

export function action<I extends z.ZodType, R extends object>(
  schema: I,
  run: (input: z.output<I>, context: Context) => R | Promise<R>,
): Action<z.input<I>, R> {
  return async (given, context) => run(parseInput(schema, given) as z.output<I>, context);
}

/** An operation as an action. A request may give only the named options, so never a command, an address or a key. */
export function offer<I extends z.ZodObject, R extends Result, K extends keyof z.input<I>>(
  operation: DeclaredOperation<I, R>,
  options: readonly K[],
): Action<Pick<z.input<I>, K>, R> {
  return async (given, context) => {
    const other = Object.keys(Object(given)).find((key) => !options.includes(key as K));
    if (other) throw invalidInput(`The web app does not take ${quoted(other)}. Use a terminal, or ~/.moot/config.yml.`);
    return operation(given as z.input<I>, context);
  };
}
