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
import type { Problem } from "../../spec/problems.ts";
import { parseProfile } from "../../spec/profile.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { MIB, type Source } from "../../spec/source.ts";
import { parseUnits } from "../../spec/units.ts";
import { loadAudits } from "../../store/audits.ts";
import { loadTable } from "../../store/documents.ts";
import { readBytes } from "../../store/files.ts";
import { loadInput, type Project, partsInProject } from "../../store/project.ts";
import { decodeInput } from "../../store/text.ts";
import { figure } from "../../text/words.ts";
import { type Defined, refuseOtherOptions } from "../kind.ts";
import { NO_TARGET } from "./briefs.ts";
import { type Dealt, loadCards, type StockProfiles, tellingAudience } from "./cards.ts";
import { loadContexts } from "./contexts.ts";
import { type Definition, declaredContexts, parseDefinition } from "./definition.ts";
import { PRESET_SIZE, underMethod } from "./method.ts";
import { type PollInput, pollOptions } from "./options.ts";
import { leadingField, testsPerPair } from "./tally/fields.ts";
import { checkTemplate, missingField, namesUsed } from "./template.ts";
import type { PollTraits } from "./traits.ts";
import { amountsText, TARGET_NOT_SENT } from "./view/wording.ts";

const MAX_CALLS = 1_000_000;
/** Markdown editors put a backslash before underscores, and some before braces. */
const ESCAPED_PLACEHOLDER = /\\?\{\\?\{ ?(?:card|context|unit|run|answer|disclosure|target)\b[^{}\n]{0,200}\}\\?\}/g;

/** Where a definition came from. `root` is the folder that its template may not lead out of. */
interface DefinitionFile extends StockProfiles {
  definition: Source;
  folder: string;
  root: string;
}

function loadTemplate(project: Project, origin: DefinitionFile, definition: Definition, cards: Card[]): Source {
  const file = path.join(origin.folder, definition.brief.template);
  const name = path.join(path.dirname(origin.definition.name), definition.brief.template);
  const parts = partsInProject({ ...project, dir: origin.root }, file);
  if (!parts || looksLikeCredentials(parts.join("/"))) {
    const message = `${name} leads outside the project or to a credentials file. Use a plain Markdown file.`;
    throw new MootError("invalid-input", message);
  }
  const text = decodeInput(name, readBytes(file, name, MIB), project.encoding).text.replaceAll("\r\n", "\n");
  const source = { name, text: text.replace(ESCAPED_PLACEHOLDER, (placeholder) => placeholder.replaceAll("\\", "")) };
  checkTemplate(source, cards, declaredContexts(definition));
  return source;
}

/** Where the cards are not those that the definition was written for, it groups by their fields. */
function regrouped(definition: Definition, { segments, fitsAnyAudience }: Dealt, input: PollInput): Definition {
  const hasOtherCards = fitsAnyAudience || (input.preset && (input.profile || input.population));
  if (!hasOtherCards || !segments) return definition;
  return { ...definition, tally: { ...definition.tally, groupBy: segments.slice(0, 5) } };
}

/** Why a command's argument cannot be filled in for every card. */
function badArgument(argument: string, cards: readonly Card[]): string | undefined {
  const field = /^\{\{card\.([^{}]+)\}\}$/.exec(argument)?.[1];
  if (field) return missingField(field, cards);
  const hasPlaceholder = /\{\{\s*(card|unit)\./.test(argument);
  return hasPlaceholder ? "a placeholder must be a whole argument, as in {{card.id}}." : undefined;
}

function checkCardFields(source: Source, { tally, checks = [], setup }: Definition, cards: Card[]): void {
  const problemsIn = (at: PropertyKey[], items: string[], faultOf: typeof missingField): Problem[] =>
    items.flatMap((item, i) => {
      const fault = faultOf(item, cards);
      return fault ? [{ path: [...at, i], message: `cannot be used: ${fault}` }] : [];
    });
  refuseIn(source, [
    ...problemsIn(["tally", "groupBy"], tally.groupBy, missingField),
    ...checks.flatMap(({ args }, i) => problemsIn(["checks", i, "args"], args, badArgument)),
    ...problemsIn(["setup", "args"], setup?.args ?? [], badArgument),
  ]);
}

function powerText(definition: Definition, units: number, variants: number): string {
  const isMean = leadingField(definition)?.measure === "mean";
  const gap = (isMean ? detectableEffect : detectableGap)(units, variants, testsPerPair(definition));
  if (!gap) return "are too few to tell variants apart";
  const size = isMean ? `${figure(gap)} standard deviations of a card's change` : `${Math.round(gap * 100)} points`;
  return `can detect a gap of about ${size} between variants`;
}

const usesTarget = (template: string): boolean => namesUsed(template, "target").length > 0;

function* notesOn({ definition, template, cards, setup }: Draft<Definition>, unused: string[]): Generator<string> {
  const { audience, ladder, variants, preset } = setup;
  if (audience?.stock)
    yield `Audience: ${audience.text.replace(/\.$/, "")}. Change it with --audience "a sentence", --profile FILE or --population FILE.`;
  if (ladder) yield amountsText(ladder.context, ladder.values);
  else if (variants.length > 1 && definition.method !== "shares")
    yield `${cards.length} units ${powerText(definition, cards.length, variants.length)}.`;
  for (const name of unused) yield `The template has no {{context.${name}}}, so no unit will see that context.`;
  if (audience?.sent === false) yield TARGET_NOT_SENT;
  if (audience?.sent === undefined && !preset && usesTarget(template))
    yield `No profile gives a target, so {{target}} becomes "${NO_TARGET}". Give one with --audience.`;
}

/** Whether every brief holds the target: through its placeholder, spelt out, or in a card field that is shown. */
function sendsTarget(template: string, cards: Card[], target: string): boolean {
  if (usesTarget(template) || template.includes(target)) return true;
  const used = namesUsed(template, "card");
  const shown = used.includes("") ? Object.keys(cards[0] ?? {}) : used;
  return cards.every((card) => shown.some((field) => cardText(card[field]).includes(target)));
}

function optionOrders({ answer }: Definition, seed: number): Record<string, string[]> {
  const orders = Object.entries(answer.fields).flatMap(([name, field]) => {
    const options = optionsOf(field);
    return options && !("ordered" in field && field.ordered)
      ? [[name, shuffled(options, randomStream(`${seed}:options:${name}`))]]
      : [];
  });
  return Object.fromEntries(orders);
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

/** Checks every file of a panel, jury or fan-out and deals its cards. Nothing is written. */
export async function definePoll(
  input: PollInput,
  project: Project,
  traits: PollTraits,
): Promise<Defined<Definition> | undefined> {
  const origin = findDefinition(project, input);
  if (!origin) return undefined;
  const config = loadConfig(project);
  refuseOtherOptions(input, Object.keys(pollOptions()), "a panel, jury or fan-out");
  const written = await readDefinition(project, origin.definition, input);
  if (written.kind !== traits.name) return undefined;

  const { preset, repeat = 1 } = input;
  const seed = input.seed ?? (traits.isSample ? randomInt(2 ** 31) : null);
  const method = traits.isSample ? (input.method ?? written.method) : undefined;
  const n = input.n ?? (preset ? PRESET_SIZE[method ?? "votes"] : undefined);
  let dealt: Dealt = { cards: [] };
  const [, , { contexts, pictures, variants, ladder, varied, notes: readingNotes }, template] = await togetherAsync(
    () => refuseOtherOptions(input, ["definition", "context", ...traits.options], `a ${traits.name}`),
    async () => {
      dealt = await loadCards(project, written, { ...input, n, seed: seed ?? 0 }, origin);
      checkCardFields(origin.definition, regrouped(written, dealt, input), dealt.cards);
    },
    () => loadContexts(project, written, input, Boolean(traits.writesFiles)),
    () => loadTemplate(project, origin, written, dealt.cards),
  );

  const { cards, target, population, notes = [] } = dealt;
  const used = namesUsed(template.text, "context");
  const unused = declaredContexts(written).filter((name) => !used.includes(name));
  const calls = cards.length * variants.length * repeat;
  const allAlike = `${template.name} has no {{context.${varied}}}, so every variant would look the same. Add it.`;
  const tooMany = `The run would need ${calls} calls; the limit is ${MAX_CALLS}. Use fewer units, variants or repeats.`;
  const problems = varied && unused.includes(varied) ? [allAlike] : [];
  if (calls > MAX_CALLS) problems.push(tooMany);
  if (traits.writesFiles && Object.keys(pictures).length)
    problems.push("A fan-out's contexts must be text. Name the picture's path in the template, for agents to open.");
  refuseProblems(problems);

  const brief = input.audience ? tellingAudience(template.text, dealt) : template.text;
  const sent = target === undefined ? undefined : sendsTarget(brief, cards, target);
  const audience = dealt.audience && { ...dealt.audience, sent };
  const optionOrder = optionOrders(written, seed ?? 0);
  const audits = traits.isSample ? loadAudits(project) : undefined;
  const setup = { seed, variants, repeat, calls, ladder, population, audience, preset, audits, optionOrder };
  const definition = underMethod(regrouped(written, dealt, input), method);
  const draft = { definition, template: brief, cards, contexts, pictures, setup, notes: [...notes, ...readingNotes] };
  draft.notes.push(...notesOn(draft, unused));
  return { draft, config, settled: traits.isSample ? { n: cards.length } : {} };
}
