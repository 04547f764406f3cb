import * as z from "zod";
import { plainName } from "./card.ts";
import { resolveSchema, rosterSchema } from "./council.ts";

export const presetSchema = z.strictObject({
  $schema: z.string().optional(),
  name: plainName,
  description: z.string().trim().optional(),
  agents: rosterSchema,
  resolve: resolveSchema.optional(),
  goal: z.string().trim().optional().describe("What the council is to achieve."),
  decision: z.string().trim().optional().describe('The words that a stance may be: "Proceed / Defer / Reject".'),
});

export type Preset = z.infer<typeof presetSchema>;
