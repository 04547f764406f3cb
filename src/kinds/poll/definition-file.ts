import fs from "node:fs";
import path from "node:path";
import { findPreset } from "../../catalog/find.ts";
import { togetherAsync } from "../../error.ts";
import type { Card } from "../../spec/card.ts";
import { parseProfile } from "../../spec/profile.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { invalidInput, MIB, type Source } from "../../spec/source.ts";
import { parseUnits } from "../../spec/units.ts";
import { loadTable } from "../../store/documents.ts";
import { readBytes } from "../../store/files.ts";
import { loadInput, type Project, partsInProject } from "../../store/project.ts";
import { decodeInput } from "../../store/text.ts";
import { refuseOtherOptions } from "../kind.ts";
import type { Asking } from "./asking.ts";
import type { Dealt, StockProfiles } from "./cards.ts";
import { showingOf } from "./contexts.ts";
import { type Definition, declaredContexts, parseDefinition } from "./definition.ts";
import { PRESET_SIZE, underMethod } from "./method.ts";
import { type PollInput, pollOptions } from "./options.ts";
import { checkTemplate, type ItemCheck } from "./template.ts";
import type { PollTraits } from "./traits.ts";

/** Markdown editors put a backslash before underscores, and some before braces. */
const ESCAPED_PLACEHOLDER = /\\?\{\\?\{ ?(?:card|context|unit|run|answer|disclosure|target)\b[^{}\n]{0,200}\}\\?\}/g;

/** Where a definition came from. `root` is the folder that its template may not lead out of. */
interface DefinitionFile extends StockProfiles {
  definition: Source;
  folder: string;
  root: string;
}

function readTemplate(project: Project, origin: DefinitionFile, { brief: { template } }: Definition): Source {
  if (typeof template !== "string") return { name: `brief.template of ${origin.definition.name}`, text: template.text };
  const file = path.join(origin.folder, template);
  const name = path.join(path.dirname(origin.definition.name), template);
  const parts = partsInProject({ ...project, dir: origin.root }, file);
  if (!parts || looksLikeCredentials(parts.join("/"))) {
    const message = `${name} leads outside the project or to a credentials file. Use a plain Markdown file.`;
    throw invalidInput(message);
  }
  return decodeInput(name, readBytes(file, name, MIB), project.encoding);
}

function loadTemplate(
  project: Project,
  origin: DefinitionFile,
  definition: Definition,
  cards: Card[],
  checkItem?: ItemCheck,
): Source {
  const { name, text: written } = readTemplate(project, origin, definition);
  const text = written.replaceAll("\r\n", "\n");
  const source = { name, text: text.replace(ESCAPED_PLACEHOLDER, (placeholder) => placeholder.replaceAll("\\", "")) };
  checkTemplate(source, cards, declaredContexts(definition), checkItem);
  return source;
}

/** Where the cards are not those that the definition was written for, it groups by their fields. */
function regrouped(definition: Definition, { segments, fitsAnyAudience }: Dealt, input: PollInput): Definition {
  const hasOtherCards = fitsAnyAudience || (input.preset && (input.profile || input.population));
  if (!hasOtherCards || !segments) return definition;
  return { ...definition, tally: { ...definition.tally, groupBy: segments.slice(0, 5) } };
}

/** A faulty definition does not hide the faults of the files that come with it. */
async function readDefinition(project: Project, source: Source, { profile, units }: PollInput): Promise<Definition> {
  try {
    return parseDefinition(source);
  } catch (error) {
    await togetherAsync(
      () => Promise.reject(error),
      () => profile && parseProfile(loadInput(project, profile)),
      async () => units && parseUnits(await loadTable(project, units)),
    );
    throw error;
  }
}

/** The definition that the input names. With `--agents` or `--diff`, a preset is a council's. */
function findDefinition(project: Project, input: PollInput): DefinitionFile | undefined {
  const { definition, preset } = input;
  if (definition && preset) throw invalidInput("Give --definition or --preset, not both.");
  if (definition) {
    const folder = definition === "-" ? project.dir : path.dirname(path.resolve(project.dir, definition));
    return { definition: loadInput(project, definition), folder, root: project.dir };
  }
  const { agents, diff } = input as Record<string, unknown>;
  const found = preset && !agents && !diff ? findPreset(project, preset) : undefined;
  if (found?.kind !== "study") return undefined;
  return { ...found, root: partsInProject(project, found.folder) ? project.dir : fs.realpathSync.native(found.folder) };
}

/** What a definition or a preset asks. Nothing, if the input names none of this kind. */
export async function loadDefinitionFile(
  project: Project,
  input: PollInput,
  traits: PollTraits,
): Promise<Asking | undefined> {
  const origin = findDefinition(project, input);
  if (!origin) return undefined;
  refuseOtherOptions(input, Object.keys(pollOptions()), "a panel, jury or fan-out");
  const written = await readDefinition(project, origin.definition, input);
  if (written.kind !== traits.name) return undefined;
  const method = traits.isSample ? (input.method ?? written.method) : undefined;
  return {
    source: origin.definition,
    written,
    stock: origin,
    input: { ...input, n: input.n ?? (input.preset ? PRESET_SIZE[method ?? "votes"] : undefined) },
    showing: () => showingOf(input),
    template: (cards, checkItem) => loadTemplate(project, origin, written, cards, checkItem),
    definition: (dealt) => underMethod(regrouped(written, dealt, input), method),
  };
}
