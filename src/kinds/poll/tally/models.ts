import { groupBy, mean, sum } from "../../../analysis/describe.ts";
import { ALPHA, zCritical } from "../../../analysis/distributions.ts";
import { separateT } from "../../../analysis/means.ts";
import { pairsAmong } from "../../../analysis/power.ts";
import { rateDifference } from "../../../analysis/rates.ts";
import type { YesCount } from "../../../analysis/wilson.ts";
import type { Respondent } from "../../../engine/events.ts";
import { respondentName } from "../../../engine/provenance.ts";
import { figure } from "../../../text/words.ts";
import { given, type VariantAnswers } from "./answers.ts";
import type { Bias } from "./bias.ts";
import { scoresOf } from "./fields.ts";
import { type Figures, type Frame, figuresOf } from "./figures.ts";

const MIN_ANSWERS = 5;

/** One model's share of one variant. */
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

/** Where the highest and the lowest model differ by more than chance explains, given how many gaps were looked at. */
function disagreements({ definition }: Frame, shares: ByModel, models: ModelFigures[], variants: number): string[] {
  const rates = models.flatMap(({ model, rate, counts }) => [
    ...(rate ? [{ topic: rate.field, model, ...rate.all }] : []),
    ...Object.entries(counts).flatMap(([field, { all }]) => {
      const of = sum(Object.values(all));
      return Object.entries(all).map(([option, yes]) => ({ topic: `${field} = ${option}`, model, yes, of }));
    }),
  ]);
  const comparable = rates.filter(({ of }) => of >= MIN_ANSWERS);
  const topics = groupBy(comparable, ({ topic }) => topic);
  const { numbers } = definition.tally;
  const alpha = ALPHA / (pairsAmong(models.length) * variants * Math.max(1, topics.size + numbers.length));
  const share = ({ yes, of }: YesCount): number => yes / of;
  const onRates = [...topics].flatMap(([topic, list]) => {
    const [low, high] = [list.sort((a, b) => share(a) - share(b))[0], list.at(-1)];
    if (!low || !high || rateDifference(high, low, { z: zCritical(alpha) })[0] <= 0) return [];
    return [`${topic}: ${high.yes} of ${high.of} from ${high.model}, but ${low.yes} of ${low.of} from ${low.model}`];
  });
  const onNumbers = numbers.flatMap((field) => {
    const list = shares
      .map(([model, own]) => ({ model, values: given(scoresOf(definition, own, field)) }))
      .filter(({ values }) => values.length >= MIN_ANSWERS)
      .sort((a, b) => mean(a.values) - mean(b.values));
    const [low, high] = [list[0], list.at(-1)];
    if (!low || !high || separateT(high.values, low.values) > alpha) return [];
    const [from, to] = [high, low].map(({ model, values }) => `${figure(mean(values))} from ${model}`);
    return [`${field}: a mean of ${from}, but ${to}`];
  });
  return [...onRates, ...onNumbers];
}

/** The results of each model, and a warning if they disagree. */
export function modelsOf(frame: Frame, variants: VariantAnswers[]): { models: ModelFigures[]; bias?: Bias } {
  const byVariant = variants.map((variant) => {
    const shares = splitByModel(variant);
    const models = shares.map(([model, own]) => {
      const { quotes: _, ...counted } = figuresOf({ ...frame, groupings: [] }, own);
      return { model, variant: variant.name, answers: own.counted.length, ...counted };
    });
    const where = variants.length > 1 ? ` (${variant.name})` : "";
    return { models, found: disagreements(frame, shares, models, variants.length).map((text) => text + where) };
  });
  const models = byVariant.flatMap(({ models }) => models);
  const found = byVariant.flatMap(({ found }) => found);
  const text = `The models disagree on ${found.slice(0, 3).join("; and on ")}. The result depends on the model.`;
  return found.length ? { models, bias: { check: "models-disagree", text } } : { models };
}
