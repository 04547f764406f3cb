import * as z from "zod";
import { plainName } from "./card.ts";
import { portablePath } from "./scope.ts";

/** A program and its arguments. No shell reads them. */
export const commandSchema = z.strictObject({
  command: z.string().min(1).max(500),
  args: z.array(z.string().max(4000)).max(100).default([]).describe("No shell reads them."),
  cwd: z.literal(".").or(portablePath).optional(),
  timeoutMs: z.int().min(1).max(3_600_000).optional().describe("The default is 10 minutes."),
});

export const checkSchema = z.strictObject({ id: plainName, ...commandSchema.shape });

export type CommandSpec = z.infer<typeof commandSchema>;
