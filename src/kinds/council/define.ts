import { sum } from "../../analysis/describe.ts";
import { loadConfig } from "../../catalog/config.ts";
import { findAgent, findPreset } from "../../catalog/find.ts";
import type { Draft } from "../../engine/study.ts";
import { together, togetherAsync } from "../../error.ts";
import type { Context } from "../../runner/context.ts";
import type { Config } from "../../spec/config.ts";
import { decisionWords } from "../../spec/council.ts";
import { refuseTooManyPictures, type Shown } from "../../spec/picture.ts";
import type { Preset } from "../../spec/preset.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { invalidInput, MIB, type Source } from "../../spec/source.ts";
import { loadDocument } from "../../store/documents.ts";
import { type Project, partsInProject } from "../../store/project.ts";
import { some } from "../../text/words.ts";
import { changeNotices } from "../change/change.ts";
import { type Defined, refuseOtherOptions } from "../kind.ts";
import type { Council } from "./definition.ts";
import { blockingWords, type CouncilParts, councilDraft } from "./draft.ts";
import { type CouncilInput, councilOptions } from "./options.ts";

/** About half a million tokens, which is more than most models read. */
export const MAX_MATERIAL_BYTES = 2 * MIB;

const changes = () => import("../change/read.ts");

/** `--agents`, then `--preset`, then the config's agents, then its preset. A roster given by name uses no preset. */
function chooseRoster(input: CouncilInput, config: Config, sources: Project): Partial<Preset> & { agents: string[] } {
  const agents = input.agents ?? (input.preset ? undefined : config.agents);
  if (agents) return { agents };
  const name = input.preset ?? config.preset;
  if (!name) {
    const example = input.diff ? "adversarial-code-review" : "product-triad";
    throw invalidInput(`A council needs agents. Add --preset ${example} ("moot presets" lists all), or --agents a,b.`);
  }
  const found = findPreset(sources, name);
  if (found.kind === "council") return found.preset;
  throw invalidInput(`"${name}" is a panel or a jury, so it takes no rounds or topic. Run: moot run --preset ${name}`);
}

/** Reads each file once. One that the user did not type is never a credentials file. */
function loadNamed(from: Project, names: readonly string[], typed: boolean, isCode = false): Promise<Shown[]> {
  const places = names.map((name) => partsInProject(from, name)?.join("/") ?? name);
  const load = (name: string, i: number) => async (): Promise<Shown> => {
    if (!typed && looksLikeCredentials(places[i] ?? name))
      throw invalidInput(`${name} looks like a credentials file. Take it out of the config's docs.`);
    const source = await loadDocument(from, name, { maxBytes: MAX_MATERIAL_BYTES, isCode });
    if (!source.picture && !source.text.trim())
      throw invalidInput(`${name} is empty. Name a file with the text to discuss.`);
    return source;
  };
  return togetherAsync(...names.map(load).filter((_, i) => places.indexOf(places[i] as string) === i));
}

/** `--doc` replaces the config's documents. In a review they are the project's rules: they stay, and come from BASE. */
async function loadDocs(input: CouncilInput, docs: string[], context: Context, sources: Project): Promise<Shown[]> {
  const { doc = [], diff } = input;
  if (!diff) return doc.length ? loadNamed(context, doc, true) : loadNamed(sources, docs, false);
  await (await changes()).copyFromBase(context, diff, sources, docs);
  const [rules, typed] = await togetherAsync(
    () => loadNamed(sources, docs, false, true),
    () => loadNamed(context, doc, true, true),
  );
  const isRule = ({ text, picture }: Shown) =>
    rules.some((rule) => rule.text === text && rule.picture?.file === picture?.file);
  return [...rules, ...typed.filter((doc) => !isRule(doc))];
}

/** The documents and the change as they are sent, with secrets masked, and what the user is told of that. */
type Material = Pick<CouncilParts, "docs" | "change"> & { notes: string[] };

async function loadMaterial(input: CouncilInput, originals: Shown[], context: Context): Promise<Material> {
  const { diff, path: paths = [], exclude = [] } = input;
  if (!diff && (paths.length || exclude.length))
    throw invalidInput("--path and --exclude narrow a review. Add --diff BASE, or leave them out.");
  if (!diff && originals.length === 0) return { docs: [], notes: [] };
  refuseOversize(originals);
  refuseTooManyPictures(originals.flatMap(({ picture }) => picture ?? []));
  const mask = (await import("../../spec/mask.ts")).createMask();
  const texts = await mask(originals.map(({ text }) => text));
  const scope = { paths, exclude, maxBytes: MAX_MATERIAL_BYTES };
  const change = diff ? await (await changes()).loadChange(context, diff, scope, mask) : undefined;
  // A document may repeat a value that only the change shows to be a secret.
  const docs = originals.map((doc, i) => ({ ...doc, text: mask.repeats(texts[i] ?? "") }));
  const masked = docs.filter(({ text }, i) => text !== originals[i]?.text).map(({ name }) => name);
  const notes = docs.flatMap(({ note }) => note ?? []);
  if (masked.length) notes.push(`Secrets are masked in ${some(masked)}.`);
  if (!change) return { docs, notes };
  refuseOversize([...docs, { name: "the diff", text: change.text }]);
  return { docs, change, notes: [...notes, ...changeNotices(change)] };
}

function refuseOversize(material: readonly Source[]): void {
  const sizes = material.map(({ name, text }) => ({ name, bytes: Buffer.byteLength(text) }));
  const total = sum(sizes.map(({ bytes }) => bytes));
  if (total <= MAX_MATERIAL_BYTES) return;
  throw invalidInput(
    `The material has ${total} bytes (${some(sizes.map(({ name, bytes }) => `${name}: ${bytes}`))}); the limit is ` +
      `${MAX_MATERIAL_BYTES / MIB} MiB, and nothing is ever cut. Split it over several runs.`,
  );
}

function topicOf({ topic, diff }: CouncilInput): string {
  if (topic || diff) return topic || "Should this change be merged?";
  throw invalidInput('A council needs a topic: moot run 2 "Should we add a free tier?" --preset product-triad');
}

/** Flags, then config, then the preset make a council's draft. `sources` is the project, or its BASE with `--diff`. */
async function buildCouncil(
  input: CouncilInput,
  config: Config,
  context: Context,
  sources: Project,
): Promise<Draft<Council>> {
  const preset = chooseRoster(input, config, sources);
  const rounds = input.rounds ?? config.rounds ?? 2;
  const resolve = input.resolve ?? config.resolve ?? preset.resolve ?? "off";
  const decision = (input.decision ?? config.decision ?? preset.decision) || undefined;
  const words = decisionWords(decision);
  const [topic, failOn, roster, chair] = together(
    () => topicOf(input),
    () => blockingWords(input.failOn ?? [], words),
    () => together(...preset.agents.map((name) => () => findAgent(sources, name))),
    () => (resolve === "orchestrator" && rounds > 1 ? findAgent(sources, "orchestrator") : undefined),
  );
  const material = await loadMaterial(input, await loadDocs(input, config.docs ?? [], context, sources), context);
  const { docs, change } = material;
  const notes = [...roster, chair].flatMap((found) => found?.warnings ?? []);
  if (input.agents && input.preset)
    notes.push(`--agents replaces --preset ${input.preset}, with its goal and decision words.`);
  if (decision && !words.length)
    notes.push('The decision is not a list such as "Ship / Defer", so agents choose their own stances.');
  notes.push(...material.notes);
  const goal = (input.goal ?? config.goal ?? preset.goal) || undefined;
  const terms = { topic, rounds, goal, decision, words, resolve, failOn, untilSettled: input.untilSettled ?? false };
  const agents = roster.map(({ agent }) => agent);
  return {
    ...councilDraft({ terms, agents, orchestrator: chair?.agent, docs, change, preset: preset.name, seed: input.seed }),
    notes,
  };
}

/** Under `--diff`, settings come from the base, so that a change cannot rewrite them. */
export async function defineCouncil(input: CouncilInput, context: Context): Promise<Defined<Council> | undefined> {
  if (!(input.topic ?? input.rounds ?? input.preset ?? input.agents)) return undefined;
  const defineFrom = async (sources: Project): Promise<Defined<Council>> => {
    const config = loadConfig(sources);
    refuseOtherOptions(input, Object.keys(councilOptions()), "a council");
    return { config, draft: await buildCouncil(input, config, context, { ...sources, encoding: input.encoding }) };
  };
  return input.diff ? (await changes()).withBase(context, input.diff, defineFrom) : defineFrom(context);
}
