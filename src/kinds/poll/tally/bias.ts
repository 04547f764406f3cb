import { frequencies, mapValues, sum } from "../../../analysis/describe.ts";
import { binomialTail } from "../../../analysis/distributions.ts";
import type { Answer, AnswerValue, Scoring } from "../../../engine/fields/field-type.ts";
import { optionOrder } from "../../../engine/jobs.ts";
import { clip, figure, percent, quoted } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { namesUsed } from "../template.ts";
import { given, shownAnswers, type VariantAnswers, valuesOf } from "./answers.ts";
import { proseFields, scoredFields, scoringOf } from "./fields.ts";
import type { Frame } from "./groups.ts";

const MIN_UNITS = 5;
const NEARLY_ALL = 0.95;
const TEXTS_COMPARED = 60;
/** Two texts are alike when this share of their three-letter runs is common to both. */
const ALIKE = 0.7;
const POSITION_ALPHA = 0.01;
const POSITION_EXCESS = 0.05;

/** By enum field: how many cards chose the option that they were shown first, second, and so on. */
export type Positions = Record<string, number[]>;

/** A bias check that fired. */
export interface Bias {
  check: "card-ignored" | "unanimous" | "near-identical" | "position" | "models-disagree";
  field?: string;
  text: string;
}

function* cardIgnored({ template, definition, cards }: Poll): Generator<Bias> {
  if (cards.length < 2 || namesUsed(template, "card").some((name) => name !== "id")) return;
  const text =
    `The ${definition.kind} is not varied: the template uses no card field, so every unit got the same brief. ` +
    "Put {{card}} or {{card.FIELD}} in it.";
  yield { check: "card-ignored", text };
}

/** The shares of several options become a text, so that equal ones count as one answer. */
function comparable(value: AnswerValue): AnswerValue {
  if (typeof value !== "object") return value;
  const parts = Object.values(value).map((part) => (typeof part === "number" ? figure(part) : part));
  return parts.join(" / ");
}

function* unanimous({ definition }: Poll, variants: VariantAnswers[], units: number): Generator<Bias> {
  for (const { name: field } of scoredFields(definition)) {
    const values = variants.flatMap((variant) => given(valuesOf(variant, field)).map(comparable));
    const [value, most = 0] = [...frequencies(values)].find(([, times]) => times >= NEARLY_ALL * values.length) ?? [];
    if (Math.min(units, most) < MIN_UNITS) continue;
    const why =
      definition.method === "shares" ? "The model may be ignoring the cards." : "Models agree more than people do.";
    const text =
      `${most === values.length ? "Unanimous" : "Nearly unanimous"}: ${field} is ${quoted(value)} in ${most} of ` +
      `${values.length} answers, so the panel is not varied on it. ${why}`;
    yield { check: "unanimous", field, text };
  }
}

function trigrams(text: string): Set<string> {
  const lowered = clip(text, 400).toLowerCase();
  const letters = lowered.replace(/[^\p{L}\p{M}]+/gu, " ");
  return new Set([...letters].map((_, i) => letters.slice(i, i + 3)));
}

function alike(a: Set<string>, b: Set<string>): boolean {
  let common = 0;
  for (const run of a) if (b.has(run)) common += 1;
  return common >= ALIKE * (a.size + b.size - common);
}

/** For each text: how many are nearly the same, itself included. Each pair is compared once. */
function echoesOf(texts: string[]): number[] {
  const counted = texts.map((text) => ({ runs: trigrams(text), echoes: 1 }));
  for (const [place, own] of counted.entries()) {
    const earlier = counted.slice(0, place).filter((other) => alike(own.runs, other.runs));
    own.echoes += earlier.length;
    for (const other of earlier) other.echoes += 1;
  }
  return counted.map(({ echoes }) => echoes);
}

/** The text that most of a variant's are nearly the same as. */
function commonestIn(variant: VariantAnswers, field: string) {
  const all = valuesOf(variant, field).filter((text) => typeof text === "string" && text !== "");
  const texts = all.slice(0, TEXTS_COMPARED) as string[];
  const echoes = echoesOf(texts);
  const most = Math.max(0, ...echoes);
  const isCut = all.length > texts.length;
  return { variant: variant.name, text: texts[echoes.indexOf(most)], most, of: texts.length, isCut };
}

function* nearIdentical({ definition }: Poll, variants: VariantAnswers[]): Generator<Bias> {
  for (const field of proseFields(definition)) {
    const found = variants.map((variant) => commonestIn(variant, field));
    const alike = found.filter(({ most, of }) => most >= MIN_UNITS && most >= of / 2);
    const [worst] = alike.sort((a, b) => b.most / b.of - a.most / a.of);
    if (!worst) continue;
    const where = variants.length > 1 ? ` on ${quoted(worst.variant)}` : "";
    const text =
      `The panel is not varied: ${worst.most} of ${worst.isCut ? "the first " : ""}${worst.of} units ` +
      `gave near-identical text for ${field}${where}, such as ${quoted(worst.text)}. ` +
      "Give the cards more that bears on the question, or use a stronger model.";
    yield { check: "near-identical", field, text };
  }
}

/** The option that a card chose or, under shares, gave more than any other. */
function favourite({ options = [], score }: Scoring, value: AnswerValue | undefined): string | undefined {
  if (value === undefined) return undefined;
  const scores = options.map((option) => score(value, option));
  const most = Math.max(...scores);
  return scores.indexOf(most) === scores.lastIndexOf(most) ? options[scores.indexOf(most)] : undefined;
}

function positionsOf(study: Poll, answers: (Answer | undefined)[]): Positions {
  const { manifest } = study;
  return mapValues(manifest.optionOrder, (options, field) => {
    const orders = options.map((_, i) => optionOrder(manifest, field, i) ?? []);
    const scoring = scoringOf(study.definition, field);
    const favourites = answers.map((answer) => scoring && favourite(scoring, answer?.[field]));
    const places = favourites.map((option, i) => orders[i % orders.length]?.indexOf(option as string));
    const chosen = frequencies(places);
    return options.map((_, place) => chosen.get(place) ?? 0);
  });
}

/** Every option stands in every place equally often, so a choice that ignores order lands on each place alike. */
function* positionEffects(positions: Positions): Generator<Bias> {
  for (const [field, chosen] of Object.entries(positions)) {
    const [most, n, even] = [Math.max(...chosen), sum(chosen), 1 / chosen.length];
    if (!(most / n >= even + POSITION_EXCESS) || binomialTail(most, n, even) > POSITION_ALPHA * even) continue;
    const place = chosen.indexOf(most);
    const where = { 0: "first", [chosen.length - 1]: "last" }[place] ?? `in place ${place + 1}`;
    const text =
      `Likely position effect: ${most} of ${n} units chose the ${field} option listed ${where}, where ${percent(even)} ` +
      "would by chance. The order was balanced, so no option gained by it, but these counts may understate real differences.";
    yield { check: "position", field, text };
  }
}

/** The checks that fire. Most take one answer for each card, since its answers to two variants are not independent. */
export function biasOf(frame: Frame, variants: VariantAnswers[]): { positions: Positions; bias: Bias[] } {
  const { isSample, writesFiles } = frame.traits;
  const shown = shownAnswers(frame, variants);
  const shownFirst = [...shown, ...variants];
  const answers = frame.cards.map((_, i) => shownFirst.find(({ counted }) => counted[i]?.answer)?.counted[i]?.answer);
  const positions = positionsOf(frame, answers);
  if (writesFiles) return { positions, bias: [] };
  const bias = [...cardIgnored(frame)];
  if (isSample) bias.push(...unanimous(frame, variants, given(answers).length), ...nearIdentical(frame, shown));
  return { positions, bias: [...bias, ...positionEffects(positions)] };
}
