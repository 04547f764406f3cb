import * as z from "zod";
import { concurrency, priceSchema, timeoutMs } from "../spec/config.ts";

const text = z.string().min(1);
const names = z.union(
  [text.transform((name) => [name]), z.array(text).min(1).max(20)],
  "must be a name or a list of names",
);

/** What is safe to keep in a run's journal, and to take from a tool call. */
export const recordedFlags = {
  backend: names.optional().describe("Who answers: NAME or NAME:MODEL. Several share the cards."),
  model: names.optional().describe("The model. Several share the cards."),
  concurrency: concurrency.optional().describe("Calls at once."),
  timeoutMs: timeoutMs.optional().describe("The time limit of one call."),
  maxCost: z.number().min(0).optional().describe("Pause before the run costs more than this many US dollars."),
  reuse: text.optional().describe("Take over this run's answers to unchanged briefs."),
  batch: z.boolean().optional().describe("Use the provider's batch API."),
};

/** What only the user may say, and never a project's files or a tool call. */
export const personalFlags = {
  baseUrl: text.optional(),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, never the key itself")
    .optional(),
  command: z.union([text, z.array(text).min(1)]).optional(),
  price: priceSchema.optional(),
  readRepo: z.boolean().optional(),
};

export const driveFlags = z.object({
  ...recordedFlags,
  ...personalFlags,
  wait: z.boolean().optional().describe("Stay until a batch has ended."),
  dryRun: z.boolean().optional().describe("Say what it would take, and stop."),
  yes: z.boolean().optional().describe("A person has agreed to downloads, and to a paid API that the project names."),
  approved: z.boolean().optional().describe("A person has agreed to the run's size, and to a fan-out's commands."),
});

export type DriveFlags = z.output<typeof driveFlags>;

export const pick = <T extends object>(from: T, keys: object): Partial<T> =>
  Object.fromEntries(Object.entries(from).filter(([key, value]) => key in keys && value !== undefined)) as Partial<T>;
