import { randomInt } from "node:crypto";
import { detectableEffect, detectableGap } from "../../analysis/power.ts";
import { randomStream, shuffled } from "../../analysis/random.ts";
import { loadConfig } from "../../catalog/config.ts";
import type { EnumField } from "../../engine/fields/enum.ts";
import { optionsOf } from "../../engine/fields/index.ts";
import type { Draft } from "../../engine/study.ts";
import { refuseProblems, togetherAsync } from "../../error.ts";
import { type Card, cardText } from "../../spec/card.ts";
import { refuseIn } from "../../spec/document.ts";
import type { Problem } from "../../spec/problems.ts";
import type { Source } from "../../spec/source.ts";
import { loadAudits } from "../../store/audits.ts";
import type { Project } from "../../store/project.ts";
import { either, figure, quoted } from "../../text/words.ts";
import { type Defined, refuseOtherOptions } from "../kind.ts";
import { type Dealt, loadCards, tellingAudience } from "./cards.ts";
import { loadContexts } from "./contexts.ts";
import { type Definition, declaredContexts } from "./definition.ts";
import { loadDefinitionFile } from "./definition-file.ts";
import { comparedPrice, shownVariants } from "./offers.ts";
import type { PollInput } from "./options.ts";
import { leadingField, rateField, testsPerPair } from "./tally/fields.ts";
import { NO_TARGET } from "./target.ts";
import { missingField, namesUsed } from "./template.ts";
import type { PollTraits } from "./traits.ts";
import { amountsText, comparedText, TARGET_NOT_SENT } from "./view/wording.ts";

export const MAX_CALLS = 1_000_000;
const NO_DEMAND =
  "Versions at several prices need a measure of demand. " +
  "Make a yes/no question or a scale the survey's primary, or set the definition's tally.rate.";
const NO_PICTURES = "A fan-out's contexts must be text. Name the picture's path in the template, for agents to open.";

function allAlike(template: Source, context: string, varied: string[]): string {
  const alike = varied.length > 1 ? "some variants" : "every variant";
  return `${template.name} has no {{context.${context}}}, so ${alike} would look the same. Add it.`;
}

/** Why a command's argument cannot be filled in for every card. */
function badArgument(argument: string, cards: readonly Card[]): string | undefined {
  const field = /^\{\{card\.([^{}]+)\}\}$/.exec(argument)?.[1];
  if (field) return missingField(field, cards);
  const hasPlaceholder = /\{\{\s*(card|unit)\./.test(argument);
  return hasPlaceholder ? "a placeholder must be a whole argument, as in {{card.id}}." : undefined;
}

function checkCardFields(source: Source, { tally, checks = [], setup }: Definition, dealt: Dealt): void {
  const { cards, segments } = dealt;
  const badGroup = (field: string): string | undefined =>
    segments?.includes(field) ? undefined : missingField(field, cards);
  const problemsIn = (at: PropertyKey[], items: string[], faultOf: typeof missingField): Problem[] =>
    items.flatMap((item, i) => {
      const fault = faultOf(item, cards);
      return fault ? [{ path: [...at, i], message: `cannot be used: ${fault}` }] : [];
    });
  refuseIn(source, [
    ...problemsIn(["tally", "groupBy"], tally.groupBy, badGroup),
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
  const { audience, ladder, preset } = setup;
  const price = comparedPrice(setup);
  const compared = shownVariants(setup).length;
  const hasVersions = price !== undefined || (!ladder && compared > 1);
  if (audience?.stock)
    yield `Audience: ${audience.text.replace(/\.$/, "")}. Change it with --audience "a sentence", --profile FILE or --population FILE.`;
  if (ladder) yield amountsText(ladder.context, ladder.values);
  if (price) yield `Every unit sees every version at every ${price.context}. ${comparedText(price)}`;
  if (hasVersions && definition.method !== "shares")
    yield `${cards.length} units ${powerText(definition, cards.length, compared)}.`;
  for (const { id, top } of definition.questions ?? [])
    if (top) yield `The top of the scale "${id}" is ${either(top.map(quoted), "and")}. To count others, give it "top".`;
  for (const name of unused) yield `The template has no {{context.${name}}}, so no unit will see that context.`;
  if (audience?.sent === false) yield TARGET_NOT_SENT;
  const isOwnTemplate = !preset && !definition.questions;
  if (audience?.sent === undefined && isOwnTemplate && usesTarget(template))
    yield `No profile gives a target, so {{target}} becomes "${NO_TARGET}". Give one with --audience.`;
}

/** Whether every brief holds the target: through its placeholder, spelt out, or in a card field that is shown. */
function sendsTarget(template: string, cards: Card[], target: string): boolean {
  if (usesTarget(template) || template.includes(target)) return true;
  const used = namesUsed(template, "card");
  const shown = used.includes("") ? Object.keys(cards[0] ?? {}) : used;
  return cards.every((card) => shown.some((field) => cardText(card[field]).includes(target)));
}

export function optionOrders({ answer }: Definition, seed: number): Record<string, string[]> {
  const orders = Object.entries(answer.fields).flatMap(([name, field]) => {
    const { ordered, last = [] } = field as Partial<EnumField>;
    const rotating = ordered ? undefined : optionsOf(field)?.filter((option) => !last.includes(option));
    return rotating ? [[name, shuffled(rotating, randomStream(`${seed}:options:${name}`))]] : [];
  });
  return Object.fromEntries(orders);
}

/** Checks every file of a panel, jury or fan-out and deals its cards. Nothing is written. */
export async function definePoll(
  flags: PollInput,
  project: Project,
  traits: PollTraits,
): Promise<Defined<Definition> | undefined> {
  const asking = flags.survey
    ? (await import("./survey/load.ts")).loadSurvey(project, flags.survey, flags)
    : await loadDefinitionFile(project, flags, traits);
  if (!asking) return undefined;
  const config = loadConfig(project);
  const { written, input } = asking;
  const { preset, repeat = 1 } = input;
  const seed = input.seed ?? (traits.isSample ? randomInt(2 ** 31) : null);
  let dealt: Dealt = { cards: [] };
  const [, definition, { contexts, pictures, variants, ladder, varied, notes: readingNotes }, template] =
    await togetherAsync(
      () => refuseOtherOptions(flags, ["definition", "context", ...traits.options], `a ${traits.name}`),
      async () => {
        dealt = await loadCards(project, written, { ...input, seed: seed ?? 0 }, asking.stock);
        const held = asking.definition(dealt);
        checkCardFields(asking.source, held, dealt);
        return held;
      },
      () => loadContexts(project, written, asking.showing(), Boolean(traits.writesFiles)),
      () => asking.template(dealt.cards),
    );

  const { cards, target, population, notes = [] } = dealt;
  const used = namesUsed(template.text, "context");
  const unused = declaredContexts(written).filter((name) => !used.includes(name));
  const calls = cards.length * variants.length * repeat;
  const problems = varied.filter((name) => unused.includes(name)).map((name) => allAlike(template, name, varied));
  if (varied.length > 1 && !rateField(definition)) problems.push(NO_DEMAND);
  if (calls > MAX_CALLS)
    problems.push(
      `The run would need ${calls} calls; the limit is ${MAX_CALLS}. Use fewer units, variants or repeats.`,
    );
  if (traits.writesFiles && Object.keys(pictures).length) problems.push(NO_PICTURES);
  refuseProblems(problems);

  const brief = input.audience ? tellingAudience(template.text, dealt) : template.text;
  const sent = target === undefined ? undefined : sendsTarget(brief, cards, target);
  const audience = dealt.audience && { ...dealt.audience, sent };
  const optionOrder = optionOrders(definition, seed ?? 0);
  const audits = traits.isSample ? loadAudits(project) : undefined;
  const setup = { seed, variants, repeat, calls, ladder, population, audience, preset, audits, optionOrder };
  const draft = { definition, template: brief, cards, contexts, pictures, setup, notes: [...notes, ...readingNotes] };
  draft.notes.push(...notesOn(draft, unused));
  return { draft, config, settled: traits.isSample ? { n: cards.length } : {} };
}
