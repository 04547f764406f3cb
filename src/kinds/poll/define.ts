import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { detectableEffect, detectableGap } from "../../analysis/power.ts";
import { randomStream, shuffled } from "../../analysis/random.ts";
import { loadConfig } from "../../catalog/config.ts";
import { findPreset } from "../../catalog/find.ts";
import { optionsOf } from "../../engine/fields/index.ts";
import type { Draft } from "../../engine/study.ts";
import { MootError, refuseProblems, togetherAsync } from "../../error.ts";
import { type Card, cardText } from "../../spec/card.ts";
import { refuseIn } from "../../spec/document.ts";
import { parseProfile } from "../../spec/profile.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { MIB, type Source } from "../../spec/source.ts";
import { parseUnits } from "../../spec/units.ts";
import { loadTable } from "../../store/documents.ts";
import { readBytes } from "../../store/files.ts";
import { loadInput, type Project, partsInProject } from "../../store/project.ts";
import { decodeInput } from "../../store/text.ts";
import { figure } from "../../text/words.ts";
import type { Defined } from "../kind.ts";
import { refuseOtherOptions } from "../kind.ts";
import { NO_TARGET } from "./briefs.ts";
import { type Dealt, draftCards } from "./cards.ts";
import { draftContexts, type Material } from "./contexts.ts";
import { type Definition, parseDefinition } from "./definition.ts";
import type { PollInput } from "./options.ts";
import { pollOptions } from "./options.ts";
import { leadingField, testsPerPair } from "./tally/fields.ts";
import { checkTemplate, lackedField, namesUsed, parseTemplate } from "./template.ts";
import type { PollTraits } from "./traits.ts";
import { amountsText, TARGET_NOT_SENT } from "./view/wording.ts";

const PRESET_UNITS = 24;
const MAX_CALLS = 1_000_000;
/** Markdown editors put a backslash before underscores, and some before braces. */
const ESCAPED_PLACEHOLDER = /\\?\{\\?\{ ?(?:card|context|unit|run|answer|disclosure|target)\b[^{}\n]{0,200}\}\\?\}/g;

/** Where a definition came from. `root` is the folder that its template may not lead out of. */
export interface DefinitionFile {
  definition: Source;
  folder: string;
  root: string;
  /** A preset's own profile. */
  profile?: Source;
}

function loadTemplate(project: Project, origin: DefinitionFile, { brief }: Definition): Source {
  const file = path.join(origin.folder, brief.template);
  const name = path.join(path.dirname(origin.definition.name), brief.template);
  const parts = partsInProject({ ...project, dir: origin.root }, file);
  if (!parts || looksLikeCredentials(parts.join("/"))) {
    throw new MootError(
      "invalid-input",
      `${name} leads outside the project or to a credentials file. Use a plain Markdown file.`,
    );
  }
  const text = decodeInput(name, readBytes(file, name, MIB), project.encoding).text.replaceAll("\r\n", "\n");
  return { name, text: text.replace(ESCAPED_PLACEHOLDER, (placeholder) => placeholder.replaceAll("\\", "")) };
}

/** A preset used with another audience groups by that audience's fields. */
function regrouped(definition: Definition, { segments }: Dealt, input: PollInput): Definition {
  const foreign = input.preset && (input.profile || input.population);
  return foreign && segments
    ? { ...definition, tally: { ...definition.tally, groupBy: segments.slice(0, 5) } }
    : definition;
}

function checkCardFields(source: Source, { tally, checks = [], setup }: Definition, cards: Card[]): void {
  const commands = [
    ...checks.map((check, i) => ({ at: ["checks", i], ...check })),
    ...(setup ? [{ at: ["setup"], ...setup }] : []),
  ];
  const grouping = tally.groupBy.map((field, i) => ({
    path: ["tally", "groupBy", i],
    fault: lackedField(field, cards),
  }));
  const filling = commands.flatMap(({ at, args }) =>
    args.map((argument, i) => {
      const field = /^\{\{card\.([^{}]+)\}\}$/.exec(argument)?.[1];
      const partial = /\{\{\s*(card|unit)\./.test(argument)
        ? "a placeholder must be a whole argument, as in {{card.id}}."
        : undefined;
      return { path: [...at, "args", i], fault: field ? lackedField(field, cards) : partial };
    }),
  );
  refuseIn(
    source,
    [...grouping, ...filling].flatMap(({ path, fault }) =>
      fault ? [{ path, message: `cannot be used: ${fault}` }] : [],
    ),
  );
}

function reachOf(definition: Definition, units: number, variants: number): string {
  const isMean = leadingField(definition)?.measure === "mean";
  const gap = (isMean ? detectableEffect : detectableGap)(units, variants, testsPerPair(definition));
  if (!gap) return "are too few to tell variants apart";
  const size = isMean ? `${figure(gap)} standard deviations of a card's change` : `${Math.round(gap * 100)} points`;
  return `can detect a gap of about ${size} between variants`;
}

function notesOn(
  definition: Definition,
  { cards, audience }: Dealt,
  { variants, ladder }: Material,
  unused: string[],
): string[] {
  const compared = variants.length > 1 && !ladder;
  return [
    ...(audience?.stock
      ? [`Audience: ${audience.text.replace(/\.$/, "")}. Change it with --profile FILE or --population FILE.`]
      : []),
    ...(ladder ? [amountsText(ladder.context, ladder.values)] : []),
    ...(compared ? [`${cards.length} units ${reachOf(definition, cards.length, variants.length)}.`] : []),
    ...unused.map((name) => `The template has no {{context.${name}}}, so no unit will see that context.`),
  ];
}

const usesTarget = (template: string): boolean => namesUsed(parseTemplate(template), "target").length > 0;

/** Whether every brief holds the target: through its placeholder, spelt out, or in a card field that is shown. */
function sendsTarget(template: string, cards: Card[], target: string): boolean {
  if (usesTarget(template) || template.includes(target)) return true;
  const used = namesUsed(parseTemplate(template), "card");
  const shown = used.includes("") ? Object.keys(cards[0] ?? {}) : used;
  return cards.every((card) => shown.some((field) => cardText(card[field]).includes(target)));
}

function optionOrders({ answer }: Definition, seed: number): Record<string, string[]> {
  const orders = Object.entries(answer.fields).flatMap(([name, field]) => {
    const options = optionsOf(field);
    return options ? [[name, shuffled(options, randomStream(`${seed}:options:${name}`))]] : [];
  });
  return Object.fromEntries(orders);
}

/** A faulty definition does not hide the faults of the files that come with it. */
async function readDefinition(
  project: Project,
  origin: DefinitionFile,
  { profile, units }: PollInput,
): Promise<Definition> {
  try {
    return parseDefinition(origin.definition);
  } catch (error) {
    await togetherAsync(
      () => {
        throw error;
      },
      () => profile && parseProfile(loadInput(project, profile)),
      async () => units && parseUnits(await loadTable(project, units)),
    );
    throw error;
  }
}

/** Checks every file of a panel, jury or fan-out and deals its cards. Nothing is written. */
async function draftPoll(
  project: Project,
  origin: DefinitionFile,
  written: Definition,
  input: PollInput,
  traits: PollTraits,
): Promise<Draft<Definition>> {
  const seed = input.seed ?? (traits.isSample ? randomInt(2 ** 31) : null);
  const sized = { ...input, n: input.n ?? (input.preset ? PRESET_UNITS : undefined) };
  const declared = [...written.brief.context, ...Object.keys(written.brief.optional ?? {})];
  let dealt: Dealt = { cards: [] };
  const [, , shown, template] = await togetherAsync(
    () => refuseOtherOptions(input, ["definition", "context", ...traits.options], `a ${traits.name}`),
    async () => {
      dealt = await draftCards(project, written, sized, seed ?? 0, origin.profile);
      checkCardFields(origin.definition, regrouped(written, dealt, input), dealt.cards);
    },
    () => draftContexts(project, written, input),
    () => {
      const source = loadTemplate(project, origin, written);
      checkTemplate(source, dealt.cards, declared);
      return source;
    },
  );
  const { contexts, variants, ladder, varied } = shown;
  const { cards, target, population } = dealt;
  const sent = target === undefined ? undefined : sendsTarget(template.text, cards, target);
  const audience = dealt.audience && { ...dealt.audience, sent };
  const lacksTarget = target === undefined && !input.preset && usesTarget(template.text);
  const used = namesUsed(parseTemplate(template.text), "context");
  const unused = declared.filter((name) => !used.includes(name));
  const repeat = input.repeat ?? 1;
  const calls = cards.length * variants.length * repeat;
  refuseProblems([
    ...(varied && unused.includes(varied)
      ? [`${template.name} has no {{context.${varied}}}, so every variant would look the same. Add it.`]
      : []),
    ...(calls > MAX_CALLS
      ? [`The run would need ${calls} calls; the limit is ${MAX_CALLS}. Use fewer units, variants or repeats.`]
      : []),
  ]);
  const optionOrder = optionOrders(written, seed ?? 0);
  return {
    definition: regrouped(written, dealt, input),
    template: template.text,
    cards,
    contexts,
    setup: { seed, variants, repeat, calls, ladder, population, audience, preset: input.preset, optionOrder },
    notes: [
      ...(dealt.notes ?? []),
      ...notesOn(written, dealt, shown, unused),
      ...(sent === false ? [TARGET_NOT_SENT] : []),
      ...(lacksTarget ? [`No profile gives a target, so {{target}} becomes "${NO_TARGET}".`] : []),
    ],
  };
}

/** The definition that the input names. With `--agents` or `--diff`, a preset is a council's. */
function findDefinition(project: Project, input: PollInput): DefinitionFile | undefined {
  const { definition, preset } = input;
  if (definition && preset) throw new MootError("invalid-input", "Give --definition or --preset, not both.");
  if (definition) {
    const folder = definition === "-" ? project.dir : path.dirname(path.resolve(project.dir, definition));
    return { definition: loadInput(project, definition), folder, root: project.dir };
  }
  const { agents, diff } = input as Record<string, unknown>;
  const found = preset && !agents && !diff ? findPreset(project, preset) : undefined;
  if (found?.kind !== "study") return undefined;
  return { ...found, root: partsInProject(project, found.folder) ? project.dir : fs.realpathSync.native(found.folder) };
}

export async function definePoll(
  input: PollInput,
  project: Project,
  traits: PollTraits,
): Promise<Defined<Definition> | undefined> {
  const origin = findDefinition(project, input);
  if (!origin) return undefined;
  const config = loadConfig(project);
  refuseOtherOptions(input, Object.keys(pollOptions()), "a panel, jury or fan-out");
  const written = await readDefinition(project, origin, input);
  if (written.kind !== traits.name) return undefined;
  const draft = await draftPoll(project, origin, written, input, traits);
  return { draft, config, settled: traits.isSample ? { n: draft.cards.length } : {} };
}
