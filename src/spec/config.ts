import * as z from "zod";
import { resolveSchema, rosterSchema, roundsSchema } from "./council.ts";
import { size, someText as text } from "./option.ts";

export const timeoutMs = z.int().min(1).max(86_400_000);
export const concurrency = z.int().min(1).max(1000);
export const keyVariable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, never the key itself");
const dollars = z.number().min(0);

export const priceSchema = z
  .strictObject({ input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() })
  .describe("US dollars per million tokens.");

const councilKeys = {
  preset: text.describe("The council to use when a run names none."),
  agents: rosterSchema,
  backend: text.describe("Who answers when a run names no backend."),
  resolve: resolveSchema,
  timeoutMs: timeoutMs.describe("The time limit of one call (default: 2 minutes on an API, 5 on an agent CLI)."),
  goal: z.string(),
  decision: z.string(),
  docs: z.array(text).describe("Documents that every agent of a council reads."),
  rounds: roundsSchema,
};

/** What a project's files may lower, and never raise above the user's own. */
const limitKeys = {
  budget: size.describe("The calls that a run may plan before it needs approval (default: 26)."),
  wave: size.describe("Sub-agents or agent CLI processes at once (default: 10)."),
  concurrency: concurrency.describe("Calls at once."),
  maxCost: dollars.describe("The most that one run may cost, in US dollars."),
};

export const partTokens = z.int().min(1000).max(500_000);

const review = z
  .strictObject({
    agents: rosterSchema,
    guidelines: z
      .array(text)
      .describe(
        "The files that hold the rules, from the top of the repository (default: each AGENTS.md and CLAUDE.md).",
      ),
    exclude: z
      .array(text)
      .describe(
        "Globs of files that are not reviewed. `*.snap` and `dist/` match at any depth, `web/dist` only from the top.",
      ),
    partTokens: partTokens.describe("About how much code goes into one call (default: 16000)."),
  })
  .partial();

const projectKeys = { $schema: text, ...councilKeys, model: text, review, ...limitKeys };

/** Settings that could run code, or send an API key elsewhere. */
const connectionKeys = {
  baseUrl: text.describe("The server's address."),
  apiKeyEnv: keyVariable.describe("The variable that holds the key. A named endpoint gets no other key."),
  command: z
    .union([text, z.array(text).min(1)], "must be a command line, or a list of its words")
    .describe("A program that reads a prompt and prints a reply. Any exit code but 0 is a failure."),
};

const headers = z.record(
  z.string().regex(/^[\w-]+$/, "must be the name of an HTTP header"),
  z.string().regex(/^[ -~]+$/, "must be one line of ASCII text"),
);

const endpoint = z.strictObject({
  backend: text.default("openai"),
  model: text.optional(),
  ...z.object(connectionKeys).partial().shape,
  headers: headers.optional().describe("Further HTTP headers for every call to this endpoint."),
});

const userKeys = {
  ...connectionKeys,
  endpoints: z
    .record(text, endpoint)
    .describe("Your own servers and programs, each under a name that `--backend` takes."),
  prices: z.record(text, priceSchema).describe("By model: US dollars per million tokens, in place of the list price."),
};

const userOnly = z.never("is not allowed in a project's files. Move it to ~/.moot/config.yml, or pass it as a flag");

export const userConfigSchema = z.strictObject({ ...projectKeys, ...userKeys }).partial();

const refusedKeys: object = Object.fromEntries(Object.keys(userKeys).map((key) => [key, userOnly]));

export const projectConfigSchema = z.strictObject({ ...projectKeys, ...refusedKeys }).partial();

export const agentSwarmConfigSchema = z.strictObject(councilKeys).partial();

const bmadSwarm = z.strictObject({ budget: size, wave: size, media_credits: z.literal("ask") }).partial();

export const bmadConfigSchema = z.object({ swarm: bmadSwarm.nullish() });

export type UserConfig = z.infer<typeof userConfigSchema>;
type ProjectConfig = z.infer<typeof projectConfigSchema>;
export type Price = z.infer<typeof priceSchema>;

/** The config files, merged. */
export interface Config extends ProjectConfig {
  budget: number;
  wave: number;
  /** What the user's own files say, which no cloned repository can have written. */
  user: UserConfig;
}

export const DEFAULT_BUDGET = 26;

/** The lower of two limits, either of which may be unset. */
export const lowerOf = (a?: number, b?: number): number | undefined =>
  a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);

/** `layers` run from the strongest to the weakest. A roster comes whole from one layer, and a model stays with its backend. */
export function mergeConfig(layers: ProjectConfig[], user: UserConfig): Config {
  const merged: ProjectConfig = Object.assign({}, ...layers.toReversed());
  for (const key of Object.keys(limitKeys) as (keyof typeof limitKeys)[]) merged[key] = lowerOf(merged[key], user[key]);
  const { agents, preset } = layers.find((layer) => layer.agents ?? layer.preset) ?? {};
  const model = layers.find((layer) => layer.model && (layer.backend ?? merged.backend) === merged.backend)?.model;
  return { ...merged, budget: merged.budget ?? DEFAULT_BUDGET, wave: merged.wave ?? 10, agents, preset, model, user };
}
