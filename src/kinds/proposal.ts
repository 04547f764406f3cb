import fs from "node:fs";
import path from "node:path";
import { loadConfig } from "../catalog/config.ts";
import { findPreset } from "../catalog/find.ts";
import { type Draft, FORMAT, type Study } from "../engine/study.ts";
import { MootError, refuseProblems } from "../error.ts";
import type { Context } from "../runner/context.ts";
import type { Config } from "../spec/config.ts";
import { loadInput, type Project, partsInProject } from "../store/project.ts";
import { newRunId } from "../store/runs.ts";
import { buildCouncil, councilInput } from "./council/define.ts";
import { argumentsOf, flagOf, pollInput, type StudyInput } from "./options.ts";
import { type DefinitionFile, draftPoll } from "./poll/define.ts";

/** A study that is checked and has its id, and is not yet on disk. */
export interface Proposal {
  study: Study;
  notes: string[];
  config: Config;
}

const NOTHING_ASKED = `Say what to run:
  a panel or jury   --preset buyer-panel --context pitch=FILE, or --definition FILE
  a council         2 "Your question?" --preset customer-panel
"moot presets" lists the presets, and "moot new" starts a study of your own.`;

function pollOrigin(context: Context, input: StudyInput): DefinitionFile | undefined {
  if (input.definition && input.preset)
    throw new MootError("invalid-input", "Give --definition or --preset, not both.");
  if (input.definition) {
    const folder = input.definition === "-" ? context.dir : path.dirname(path.resolve(context.dir, input.definition));
    return { definition: loadInput(context, input.definition), folder, root: context.dir };
  }
  const found = input.preset && !input.agents && !input.diff ? findPreset(context, input.preset) : undefined;
  if (found === undefined || found.kind !== "study") return undefined;
  return { ...found, root: partsInProject(context, found.folder) ? context.dir : fs.realpathSync.native(found.folder) };
}

function refuseFlags(input: StudyInput, keys: string[], kind: string): void {
  const given = keys.filter((key) => !["preset", "seed"].includes(key) && input[key as keyof StudyInput] !== undefined);
  const nameOf = (key: string): string => ({ topic: "A topic", rounds: "A number of rounds" })[key] ?? flagOf(key);
  refuseProblems(given.map((key) => `${nameOf(key)} does not apply to ${kind}. Leave it out.`));
}

async function draftOf(context: Context, input: StudyInput, config: Config, sources: Project): Promise<Draft> {
  const origin = pollOrigin(context, input);
  if (origin) {
    refuseFlags(input, Object.keys(councilInput), "a panel, jury or fan-out");
    return draftPoll(context, origin, input);
  }
  if (!(input.topic ?? input.rounds ?? input.preset ?? input.agents))
    throw new MootError("invalid-input", NOTHING_ASKED);
  refuseFlags(input, Object.keys(pollInput), "a council");
  return buildCouncil(input, config, context, sources);
}

/** Gives a draft its id and its standing against the budget. */
export function proposalOf(
  project: Project,
  { setup, notes, ...inputs }: Draft,
  input: StudyInput,
  config: Config,
): Proposal {
  const { kind, pack, id: slug } = inputs.definition;
  const createdAt = new Date().toISOString();
  const n = inputs.cards.length;
  const overBudget = setup.calls > config.budget;
  const { approved: _, ...asked } = input;
  const manifest: Study["manifest"] = {
    schemaVersion: 1,
    format: FORMAT,
    id: newRunId(project, slug, createdAt),
    kind,
    pack,
    createdAt,
    n,
    budget: config.budget,
    wave: input.wave ?? config.wave,
    approval: overBudget ? (input.approved ? "user" : "pending") : "not-needed",
    arguments: argumentsOf({ ...asked, ...(kind === "panel" && { n }), seed: setup.seed ?? undefined }),
    ...setup,
    hashes: {},
  };
  return { study: { manifest, ...inputs }, notes, config };
}

/** Checks all that `init` or `run` was given. Under `--diff`, settings come from the base, so a change cannot rewrite them. */
export async function propose(context: Context, input: StudyInput): Promise<Proposal> {
  const from = async (sources: Project): Promise<Proposal> => {
    const config = loadConfig(sources);
    const { encoding } = input;
    const draft = await draftOf({ ...context, encoding }, input, config, { ...sources, encoding });
    return proposalOf(context, draft, input, config);
  };
  return input.diff ? (await import("./council/diff.ts")).withBase(context, input.diff, from) : from(context);
}
