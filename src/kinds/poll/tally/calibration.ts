import { clipped, groupBy, type Interval, mean, sum, tidied } from "../../../analysis/describe.ts";
import { meanInterval } from "../../../analysis/means.ts";
import type { Measure, Scores } from "../../../analysis/pairs.ts";
import { type CalibrationData, correct } from "../../../analysis/ppi.ts";
import type { Bounds } from "../../../analysis/score.ts";
import type { RecordEvent } from "../../../engine/events.ts";
import { recordsOf, type State } from "../../../engine/state.ts";
import type { Poll } from "../definition.ts";
import type { RealAnswer } from "../real-answers.ts";
import { given, renamed, type VariantAnswers } from "./answers.ts";
import { measureOf, rateFrom, scoresOf, scoringOf } from "./fields.ts";

/** Real people's answers, as the journal keeps them. Every tally works the calibration out afresh from these. */
export interface RealAnswers {
  version: 1;
  field: string;
  variant: number;
  answers: RealAnswer[];
  /** Rows that were left unanswered. */
  blank: number;
}

const LATEST = "calibration";
const EARLIER = "earlier-calibration:";

const subjectOf = ({ field, variant }: RealAnswers): string => `${variant}:${field}`;

/** The newest answers for each question and variant. The last that were given come last. */
export function realAnswersIn(state: State): RealAnswers[] {
  const latest = state.records.get(LATEST) as RealAnswers | undefined;
  if (!latest) return [];
  return [...recordsOf<RealAnswers>(state, EARLIER).filter((own) => subjectOf(own) !== subjectOf(latest)), latest];
}

/** The records that add real answers. They replace only those for the same question and variant. */
export function recordsAdding(state: State, real: RealAnswers): RecordEvent[] {
  const latest = realAnswersIn(state).at(-1);
  const added: RecordEvent = { type: "record", key: LATEST, value: real };
  if (!latest || subjectOf(latest) === subjectOf(real)) return [added];
  return [{ type: "record", key: EARLIER + subjectOf(latest), value: latest }, added];
}

interface Estimate {
  value: number;
  interval: Interval | null;
}

export interface Calibration {
  field: string;
  measure: Measure;
  /** With variants: the one that the people saw. */
  variant?: string;
  /** With versions and prices: that version, at its price. */
  offer?: string;
  /** `side-by-side` for cards dealt from a profile, where the estimate is the real people's own figure. */
  method: "ppi++" | "side-by-side";
  /** How many real people were counted, and how many rows were left blank. */
  real: number;
  blank: number;
  /** The panel's own rate or mean, and the number of units behind it. */
  simulated: number;
  units: number;
  estimate: number;
  interval: Interval | null;
  simulatedOnly: Estimate;
  realOnly: Estimate;
  /** The panel's figure minus the estimate. */
  bias: number;
  /** How many more real people would have added as much precision as the panel did. */
  worth: number;
}

/**
 * A skipped unit predicts the panel's mean. Any prediction keeps the correction valid; dropping the person would not.
 * So does every person beside cards dealt from a profile, and the panel then has no weight.
 */
function pairedAnswers({ cards, manifest }: Poll, scores: Scores, { answers }: RealAnswers): CalibrationData {
  const typical = mean(given(scores));
  const real = answers.map(({ value }) => value);
  if (!manifest.population) return { real, simulated: real.map(() => typical), others: given(scores) };
  const predictions = new Map(cards.map(({ id }, i) => [id, scores[i] ?? typical]));
  const simulated = answers.map(({ unit = "" }) => predictions.get(unit) ?? typical);
  for (const { unit = "" } of answers) predictions.delete(unit);
  return { real, simulated, others: [...predictions.values()] };
}

/** How many of the answers each person stands behind. Only a deal by weight gives anyone more than one. */
function answersPerPerson({ cards, manifest: { population } }: Poll, { answers }: RealAnswers): number[] {
  if (!population) return answers.map(() => 1);
  const rows = new Map(cards.map(({ id }, i) => [id, population.rows[i]]));
  return [...groupBy(answers, ({ unit = "" }) => String(rows.get(unit))).values()].map(({ length }) => length);
}

/** An answer that counts twice is still one person's, so an interval widens by the root of Kish's design effect. */
function widened(interval: Interval | null, around: number, perPerson: number[], bounds: Bounds): Interval | null {
  const factor = Math.sqrt(sum(perPerson.map((answers) => answers ** 2)) / sum(perPerson));
  if (!interval || factor === 1) return interval;
  const [low, high] = interval;
  return clipped([around - (around - low) * factor, around + (high - around) * factor], bounds.min, bounds.max);
}

/** Undefined while no unit has given the field. */
export function calibrationOf(study: Poll, variants: VariantAnswers[], real: RealAnswers): Calibration | undefined {
  const { field, answers, blank } = real;
  const variant = renamed(study, variants)[real.variant] as VariantAnswers;
  const measure = measureOf(study.definition, field);
  const scores = scoresOf(study.definition, variant, field);
  const said = given(scores);
  if (said.length === 0) return undefined;
  const isRate = measure !== "mean";
  const own = isRate ? rateFrom(scores, measure, true).interval : meanInterval(said);
  const simulatedOnly = { value: tidied(mean(said)), interval: own ?? null };
  const paired = pairedAnswers(study, scores, real);
  const bounds = isRate ? { min: 0, max: 1 } : (scoringOf(study.definition, field) as Bounds);
  const { estimate, interval, alone, effective } = correct(paired, isRate, bounds);
  const perPerson = answersPerPerson(study, real);
  const people = perPerson.length;
  const realMean = mean(paired.real);
  const seen = study.manifest.variants[real.variant];
  return {
    field,
    measure,
    variant: variants.length > 1 ? variant.name : undefined,
    offer: seen?.offer && seen.name,
    method: study.manifest.population ? "ppi++" : "side-by-side",
    real: people,
    blank,
    simulated: simulatedOnly.value,
    units: said.length,
    estimate: tidied(estimate),
    interval: widened(interval, estimate, perPerson, bounds),
    simulatedOnly,
    realOnly: { value: tidied(realMean), interval: widened(alone, realMean, perPerson, bounds) },
    bias: tidied(simulatedOnly.value - tidied(estimate)),
    worth: Math.max(0, Math.round((effective - answers.length) * (people / answers.length))),
  };
}
