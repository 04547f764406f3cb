import type * as z from "zod";
import { MootError } from "../error.ts";
import type { Doc } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { valuesAsFiles } from "../spec/values.ts";

/** All that is said of one verb. The command line, MCP, the library and the reference are made from it. */
export interface Declaration<I extends z.ZodObject = z.ZodObject, R extends Result = Result> {
  summary: string;
  /** A command line, without "moot". */
  example: string;
  /** Its place in help. */
  section: "start" | "run" | "host" | "read" | "edit" | "prepare" | "serve";
  /** The MCP tool that has it as an action. */
  tool?: "moot_run" | "moot_host" | "moot_result" | "moot_look" | "moot_nexus" | "moot_intake";
  /** Calling it again gives the same result, and does no new work. */
  isRepeatable?: boolean;
  /** It takes the option `memory`. */
  canRunInMemory?: boolean;
  input: I;
  run(input: z.output<I>, context: Context): Promise<R>;
  /** The result as a terminal shows it. */
  view(result: R, context: Context): Doc | string | Promise<Doc | string>;
  /** Only where the status does not decide it. */
  exitCode?(result: R): number | undefined;
}

/** Calling it checks the input, and runs it. */
export interface DeclaredOperation<I extends z.ZodObject = z.ZodObject, R extends Result = Result>
  extends Declaration<I, R> {
  (input: z.input<I>, context: Context): Promise<R>;
}

export function operation<I extends z.ZodObject, R extends Result>(
  declaration: Declaration<I, R>,
): DeclaredOperation<I, R> {
  const { input: schema, run } = declaration;
  const call = async (given: z.input<I>, context: Context) => {
    if (context.memory && !declaration.canRunInMemory)
      throw new MootError("refused", 'Only a new run can be kept in memory. Leave out "memory: true".');
    const { input, files } = valuesAsFiles(schema.shape, given);
    return run(parseInput(schema, input) as z.output<I>, files.size ? { ...context, files } : context);
  };
  return Object.assign(call, declaration);
}
