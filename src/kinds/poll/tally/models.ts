import { groupBy, mean, sum } from "../../../analysis/describe.ts";
import { ALPHA, zCritical } from "../../../analysis/distributions.ts";
import { separateT } from "../../../analysis/means.ts";
import type { Measure } from "../../../analysis/pairs.ts";
import { pairsAmong } from "../../../analysis/power.ts";
import { rateDifference } from "../../../analysis/rates.ts";
import type { YesCount } from "../../../analysis/wilson.ts";
import type { Respondent } from "../../../engine/events.ts";
import { respondentName } from "../../../engine/provenance.ts";
import { level } from "../../../render/figures.ts";
import { given, type VariantAnswers } from "./answers.ts";
import type { Bias } from "./bias.ts";
import { scoredFields, scoresOf } from "./fields.ts";
import { type Figures, type Frame, figuresOf } from "./figures.ts";

const MIN_ANSWERS = 5;

/** One model's part of one variant. */
export interface ModelFigures extends Omit<Figures, "quotes"> {
  model: string;
  variant: string;
  answers: number;
}

type ByModel = [string, VariantAnswers][];

function splitByModel(variant: VariantAnswers): ByModel {
  const answered = given(variant.counted).filter(({ by }) => by);
  return [...groupBy(answered, ({ by }) => respondentName(by as Respondent))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([model, counted]) => [model, { ...variant, counted }]);
}

interface ModelScores {
  model: string;
  scores: number[];
}

const yesCount = ({ scores }: ModelScores): YesCount => ({ yes: sum(scores), of: scores.length });

/** How two models differ, if it is by more than chance and the margin explain. */
function gapBetween(
  high: ModelScores,
  low: ModelScores,
  measure: Measure,
  alpha: number,
  margin: number,
): string | undefined {
  const from = (show: (own: ModelScores) => string): string =>
    `${show(high)} from ${high.model}, but ${show(low)} from ${low.model}`;
  if (measure === "rate") {
    const [least] = rateDifference(yesCount(high), yesCount(low), { z: zCritical(alpha) });
    return least > 0 ? from(({ scores }) => `${sum(scores)} of ${scores.length}`) : undefined;
  }
  if (separateT(high.scores, low.scores) > alpha) return undefined;
  const levels = from(({ scores }) => level(mean(scores), measure));
  if (measure === "mean") return `a mean of ${levels}`;
  return mean(high.scores) - mean(low.scores) > margin ? levels : undefined;
}

/** Where the highest and the lowest model differ, allowing for how many gaps were looked at. */
function disagreements({ definition, margin }: Frame, byModel: ByModel, variants: number): string[] {
  const topics = scoredFields(definition).flatMap(({ name, options, measure }) =>
    (options ?? [undefined]).map((option) => {
      const list = byModel
        .map(([model, own]) => ({ model, scores: given(scoresOf(definition, own, name, option)) }))
        .filter(({ scores }) => scores.length >= MIN_ANSWERS)
        .sort((a, b) => mean(a.scores) - mean(b.scores));
      return { topic: option === undefined ? name : `${name} = ${option}`, measure, list };
    }),
  );
  const alpha = ALPHA / (pairsAmong(byModel.length) * variants * Math.max(1, topics.length));
  return topics.flatMap(({ topic, measure, list }) => {
    const [low, high] = [list[0], list.at(-1)];
    const gap = low && high && gapBetween(high, low, measure, alpha, margin);
    return gap ? [`${topic}: ${gap}`] : [];
  });
}

/** The results of each model, and a warning if they disagree. */
export function modelsOf(frame: Frame, variants: VariantAnswers[]): { models: ModelFigures[]; bias?: Bias } {
  const byVariant = variants.map((variant) => {
    const byModel = splitByModel(variant);
    const models = byModel.map(([model, own]) => {
      const { quotes: _, ...counted } = figuresOf({ ...frame, groupings: [] }, own);
      return { model, variant: variant.name, answers: own.counted.length, ...counted };
    });
    const where = variants.length > 1 ? ` (${variant.name})` : "";
    return { models, found: disagreements(frame, byModel, variants.length).map((text) => text + where) };
  });
  const models = byVariant.flatMap(({ models }) => models);
  const found = byVariant.flatMap(({ found }) => found);
  const text = `The models disagree on ${found.slice(0, 3).join("; and on ")}. The result depends on the model.`;
  return found.length ? { models, bias: { check: "models-disagree", text } } : { models };
}
