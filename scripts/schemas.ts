import * as z from "zod";
import { definitionSchema } from "../src/kinds/poll/definition.ts";
import { surveySchema } from "../src/kinds/poll/survey/file.ts";
import { agentSchema } from "../src/spec/agent.ts";
import { projectConfigSchema, userConfigSchema } from "../src/spec/config.ts";
import { dismissalsSchema } from "../src/spec/dismissals.ts";
import { intakeSchema } from "../src/spec/intake.ts";
import { planSchema } from "../src/spec/nexus-plan.ts";
import { presetSchema } from "../src/spec/preset.ts";
import { profileSchema } from "../src/spec/profile.ts";
import { unitsSchema } from "../src/spec/units.ts";

export type Schema = z.core.JSONSchema.JSONSchema;

const FILES: [name: string, title: string, schema: z.ZodType][] = [
  ["definition", "Definition", definitionSchema],
  ["survey", "Survey", surveySchema],
  ["profile", "Profile", profileSchema],
  ["units", "Units", unitsSchema],
  ["agent", "Agent", agentSchema],
  ["preset", "Council preset", presetSchema],
  ["config", "Project config", projectConfigSchema],
  ["user-config", "User config", userConfigSchema],
  ["dismissed", "Dismissed findings", dismissalsSchema],
  ["plan", "Nexus plan", planSchema],
  ["intake", "Intake", intakeSchema],
];

/** The JSON Schema of each file that users write, by name, made from its validator. */
export const fileSchemas = (): [string, Schema][] =>
  FILES.map(([name, title, schema]) => [
    name,
    { title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) },
  ]);
