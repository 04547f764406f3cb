import { canForecast } from "../../../engine/audit.ts";
import type { Answer } from "../../../engine/fields/field-type.ts";
import { type Provenance, provenanceOf } from "../../../engine/provenance.ts";
import type { Method } from "../../../engine/shares.ts";
import { isOwed, type State } from "../../../engine/state.ts";
import type { Manifest } from "../../../engine/study.ts";
import { cardText } from "../../../spec/card.ts";
import type { Cut } from "../../../spec/cut.ts";
import type { Definition, Poll } from "../definition.ts";
import { pollJobs } from "../jobs.ts";
import { type ComparedPrice, comparedPrice } from "../offers.ts";
import { type Objections, objectionsOf } from "../open/objections.ts";
import { type OpenResults, openCounter } from "../open/themes.ts";
import type { PollTraits } from "../traits.ts";
import { answersByVariant, mixedCards, shownAnswers, type VariantAnswers, without } from "./answers.ts";
import { type AuditedModel, auditsOf, marginOf } from "./audits.ts";
import { type Bias, biasOf, type Positions } from "./bias.ts";
import { type Calibration, calibrationOf, realAnswersIn } from "./calibration.ts";
import { type Comparison, comparisonOf } from "./comparison.ts";
import { applyCut, picksByPrice } from "./cut.ts";
import { type Figures, figuresOf } from "./figures.ts";
import { type Frame, frameOf } from "./groups.ts";
import { type Ladder, ladderOf } from "./ladder.ts";
import { type ModelFigures, modelsOf } from "./models.ts";
import { type Noise, noiseOf } from "./noise.ts";
import { type BestOffer, pricesOf, type VersionLadder } from "./offers.ts";
import { type Segments, segmentsOf } from "./segments.ts";
import { type Units, unitsOf } from "./units.ts";
import { askOf, type Words, wordsOf } from "./words.ts";

interface Juror {
  unit: string;
  lens: string;
  variant?: string;
  answer: Answer | null;
}

/** How one of a fan-out's tasks stands. */
export interface TaskOutcome {
  id: string;
  scope: string[];
  status: "done" | "failed" | "open";
  /** Absent where Nexus did not record it. */
  changed?: string[];
  /** The files that its unaccepted work left changed. */
  left?: string[];
  /** Why it is not done. */
  reason?: string;
}

/** tally.json. With variants, the figures at the top are the first one's, and `variants` has each: none are pooled. */
export interface Tally extends Figures, OpenResults, Provenance {
  schemaVersion: 1;
  run: string;
  kind: Definition["kind"];
  title: string;
  disclosure: string;
  method: Method;
  seed: number | null;
  audience?: Manifest["audience"];
  /** False while answers are still owed. The figures are then those so far. */
  complete: boolean;
  /** The answers of all variants and repeats: how many the run asks for, and how many it still owes. */
  answers: { planned: number; owed: number };
  /** The definition's `tally.primary`. */
  primary?: string;
  words: Words;
  units: Units;
  /** With variants: the one whose figures are at the top. */
  variant?: string;
  /** With `--by` or `--where`: what was asked, and how many of the run's cards pass. */
  cut?: Cut & {
    cards: number;
    of: number;
    /** The cards were chosen by an answer at the compared price, and some gave another at other prices. */
    variesByPrice?: true;
  };
  /** By `groupBy` field: how many values it has, the size of each group that is kept and, in a panel or a cut, the groups that are small. One made by an answer has its question. */
  groups: Record<string, { values: number; sizes: Record<string, number>; small?: string[]; ask?: string }>;
  jurors?: Juror[];
  variants?: (Figures & OpenResults & { name: string; valid: number })[];
  comparison?: Comparison;
  ladder?: Ladder;
  /** With both versions and a ladder: the price at which the figures, `variants`, `comparison` and `segments` stand. */
  comparedAt?: ComparedPrice;
  /** In such a run, these two take the place of `ladder`. */
  ladders?: VersionLadder[];
  best?: BestOffer;
  /** In such a run, the reasons against each version at each price. */
  objections?: Objections[];
  segments?: Segments;
  /** With repeats. The keys of `fields` are answer fields. */
  noise?: { repeat: number; fields: Record<string, Noise> };
  /** Only where several models answered. */
  models?: ModelFigures[];
  /** For a panel: each model that answered, with its audit. */
  audits?: AuditedModel[];
  positions: Positions;
  /** The bias checks that fired. */
  bias: Bias[];
  /** The last of `calibrations`. */
  calibration?: Calibration;
  /** One for each question and variant that real people answered. */
  calibrations?: Calibration[];
  /** Under `--where`, in place of those two: the whole panel's. They correct no figure of the cut. */
  wholeCalibrations?: Calibration[];
  /** A fan-out's units that Nexus accepted although they changed no file. */
  idle?: string[];
  /** A fan-out's tasks, and whether Nexus verifies them. A cut has neither. */
  tasks?: TaskOutcome[];
  isVerified?: boolean;
  /** What was found wrong on disk and left out, and the files with uncommitted edits that a fan-out changed. */
  warnings: string[];
}

/** Below these sizes, a group's figures say little. */
export const SMALL_BASE: Record<Method, number> = { votes: 30, shares: 5 };

/** With `variants`, it also says which groups have few cards that answered them all. */
export function groupsOf({ groupings, cards, definition }: Frame, variants?: VariantAnswers[]): Tally["groups"] {
  const hasAnswered = cards.map((_, i) => variants?.every(({ counted }) => counted[i]?.answer));
  const isSmall = (places: number[]): boolean =>
    places.filter((i) => hasAnswered[i]).length < SMALL_BASE[definition.method ?? "votes"];
  const entries = groupings.map(({ field, values, groups, isAnswer }) => {
    const sizes = Object.fromEntries(groups.map(([value, places]) => [value, places.length]));
    const small = variants && groups.flatMap(([value, places]) => (isSmall(places) ? [value] : []));
    return [field, { values, sizes, small, ask: isAnswer ? askOf(definition, field) : undefined }];
  });
  return Object.fromEntries(entries);
}

function jurorsOf({ cards }: Frame, variants: VariantAnswers[]): Juror[] {
  return cards.flatMap(({ id, lens }, i) =>
    variants.map(({ name, counted }) => ({
      unit: id,
      lens: cardText(lens),
      variant: variants.length > 1 ? name : undefined,
      answer: counted[i]?.answer ?? null,
    })),
  );
}

export function answersOf(study: Poll, state: State): Tally["answers"] {
  const answers = { planned: 0, owed: 0 };
  for (const { id } of pollJobs(study)) {
    answers.planned += 1;
    if (isOwed(state.jobs.get(id))) answers.owed += 1;
  }
  return answers;
}

/** Counts valid answers, and nothing else. The same journal gives the same tally, in whatever order it was written. */
export function computeTally(study: Poll, state: State, traits: PollTraits, cut?: Cut): Tally {
  const { manifest, definition } = study;
  const audits = traits.isSample ? auditsOf(study, state) : undefined;
  const whole = frameOf(study, traits, marginOf(study, audits));
  const allAnswers = answersByVariant(study, state);
  const [frame, everyVariant] = cut ? applyCut(whole, allAnswers, cut) : [whole, allAnswers];
  const variants = shownAnswers(study, everyVariant);
  const countOpen = openCounter(study, state);
  const figures = variants.map((variant) => ({ ...figuresOf(frame, variant), ...countOpen(frame, variant) }));
  const figuresByVariant = variants.map(({ name, counted }, i) => {
    return { name, valid: counted.filter((job) => job?.answer).length, ...(figures[i] as Figures & OpenResults) };
  });
  const { positions, bias } = biasOf(whole, allAnswers);
  const byModel = state.respondents.size > 1 ? modelsOf(frame, everyVariant) : undefined;
  // Where the model changed between a card's variants, its gap says nothing of the variants.
  const mixed = mixedCards(variants);
  const paired = without(mixed, variants);
  const comparison = comparisonOf(frame, paired);
  const answers = answersOf(study, state);
  const comparedAt = comparedPrice(manifest);
  const isCutByPrice = comparedAt && cut?.where.some((typed) => picksByPrice(study, allAnswers, typed));
  const canPrice = !isCutByPrice && !audits?.some(({ audit }) => audit?.questions && !canForecast(audit));
  const ladder = comparedAt ? undefined : ladderOf(frame, paired, canPrice);
  const prices = comparedAt && pricesOf(frame, everyVariant, canPrice);
  // The real people were drawn from all the cards.
  const calibrated = realAnswersIn(state).flatMap((real) => calibrationOf(study, allAnswers, real) ?? []);
  const calibrations = calibrated.length ? calibrated : undefined;
  return {
    schemaVersion: 1,
    run: manifest.id,
    kind: definition.kind,
    title: definition.title,
    disclosure: definition.disclosure,
    method: definition.method ?? "votes",
    seed: manifest.seed,
    audience: manifest.audience,
    complete: answers.owed === 0,
    answers,
    primary: definition.tally.primary,
    words: wordsOf(study, traits),
    units: unitsOf(frame, everyVariant, state),
    cut: cut && { ...cut, cards: frame.cards.length, of: study.cards.length, variesByPrice: isCutByPrice || undefined },
    groups: groupsOf(frame, traits.isSample || cut ? variants : undefined),
    variant: variants.length > 1 ? variants[0]?.name : undefined,
    ...(figures[0] as Figures & OpenResults),
    jurors: traits.showsEachAnswer ? jurorsOf(frame, everyVariant) : undefined,
    variants: variants.length > 1 ? figuresByVariant : undefined,
    comparison: comparison && { ...comparison, mixedModels: mixed.size },
    ladder,
    comparedAt,
    ...prices,
    objections: comparedAt && objectionsOf(frame, state, everyVariant),
    segments: segmentsOf(frame, paired, ladder),
    noise: manifest.repeat > 1 ? { repeat: manifest.repeat, fields: noiseOf(frame, everyVariant) } : undefined,
    models: byModel?.models,
    audits,
    positions,
    bias: bias.concat(byModel?.bias ?? []),
    ...(cut?.where.length ? { wholeCalibrations: calibrations } : { calibration: calibrated.at(-1), calibrations }),
    idle: traits.writesFiles ? study.cards.flatMap(({ id }) => (state.jobs.get(id)?.idle ? [id] : [])) : undefined,
    warnings: [...state.warnings, ...((state.records.get("warnings") as string[] | undefined) ?? [])],
    ...provenanceOf(study, state),
  };
}
