import { groupsApart } from "../../../analysis/apart.ts";
import { groupBy, mean, sum } from "../../../analysis/describe.ts";
import { ALPHA } from "../../../analysis/distributions.ts";
import type { Measure } from "../../../analysis/pairs.ts";
import { pairsAmong } from "../../../analysis/power.ts";
import type { Respondent } from "../../../engine/events.ts";
import { respondentName } from "../../../engine/provenance.ts";
import { level } from "../../../render/figures.ts";
import { given, type VariantAnswers } from "./answers.ts";
import type { Bias } from "./bias.ts";
import { scoredFields, scoresOf } from "./fields.ts";
import { type Figures, figuresOf } from "./figures.ts";
import type { Frame } from "./groups.ts";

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

function levelText({ model, scores }: { model: string; scores: number[] }, measure: Measure): string {
  const figure = measure === "rate" ? `${sum(scores)} of ${scores.length}` : level(mean(scores), measure);
  return `${figure} from ${model}`;
}

/** Where the highest and the lowest model differ, allowing for how many gaps were looked at. */
function disagreements({ definition, margin }: Frame, byModel: ByModel, variants: number): string[] {
  const topics = scoredFields(definition).flatMap(({ name, options, measure }) =>
    (options ?? [undefined]).map((option) => ({ name, option, measure })),
  );
  const alpha = ALPHA / (pairsAmong(byModel.length) * variants * Math.max(1, topics.length));
  return topics.flatMap(({ name, option, measure }) => {
    const groups = byModel.map(([model, own]) => ({ model, scores: given(scoresOf(definition, own, name, option)) }));
    const apart = groupsApart(groups, measure, alpha, measure === "share" ? margin : 0);
    if (!apart) return [];
    const levels = apart.map((own) => levelText(own, measure)).join(", but ");
    return `${option === undefined ? name : `${name} = ${option}`}: ${measure === "mean" ? "a mean of " : ""}${levels}`;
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
