import { randomInt } from "node:crypto";
import path from "node:path";
import { detectableEffect, detectableGap } from "../../analysis/power.ts";
import { randomStream, shuffled } from "../../analysis/random.ts";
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
import type { StudyInput } from "../options.ts";
import { NO_TARGET } from "./briefs.ts";
import { type Dealt, draftCards, refuseForeignFlags } from "./cards.ts";
import { draftContexts, type Material } from "./contexts.ts";
import { type Definition, parseDefinition } from "./definition.ts";
import { leadingField, testsPerPair } from "./tally/fields.ts";
import { checkTemplate, lackedField, namesUsed, parseTemplate } from "./template.ts";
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
function regrouped(definition: Definition, { segments }: Dealt, input: StudyInput): Definition {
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

const optionOrders = ({ answer }: Definition, seed: number): Record<string, string[]> =>
  Object.fromEntries(
    Object.entries(answer.fields).flatMap(([name, field]) =>
      field.type === "enum" ? [[name, shuffled(field.values, randomStream(`${seed}:options:${name}`))]] : [],
    ),
  );

/** A faulty definition does not hide the faults of the files that come with it. */
async function readDefinition(
  project: Project,
  origin: DefinitionFile,
  { profile, units }: StudyInput,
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
export async function draftPoll(
  project: Project,
  origin: DefinitionFile,
  input: StudyInput,
): Promise<Draft<Definition>> {
  const written = await readDefinition(project, origin, input);
  const seed = input.seed ?? (written.kind === "panel" ? randomInt(2 ** 31) : null);
  const sized = { ...input, n: input.n ?? (input.preset ? PRESET_UNITS : undefined) };
  const declared = [...written.brief.context, ...Object.keys(written.brief.optional ?? {})];
  let dealt: Dealt = { cards: [] };
  const [, , shown, template] = await togetherAsync(
    () => refuseForeignFlags(written, input),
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
