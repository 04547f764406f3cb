import * as z from "zod";
import { clipped, sum, tidied } from "../../analysis/describe.ts";
import type { Scores } from "../../analysis/pairs.ts";
import { testShares } from "../../analysis/shares.ts";
import { saying } from "../../render/behind.ts";
import { type Doc, heading, table, traced } from "../../render/doc.ts";
import { span } from "../../render/figures.ts";
import { wholePercent } from "../../text/words.ts";
import { intervalCaveat, type Rate, ratesChart } from "./boolean.ts";
import type { AnswerValue, CountedRows, FieldType } from "./field-type.ts";

/** A boolean field, asked for as a share: how many of 100 would say yes. */
export interface ShareField {
  type: "share";
  description?: string;
}

export const PEOPLE = 100;

export const peopleSchema = { type: "integer", minimum: 0, maximum: PEOPLE };

export const peopleValidator = (): z.ZodNumber => z.int().min(0).max(PEOPLE);

const score = (value: AnswerValue): number => Number(value) / PEOPLE;

/** The mean of some cards' shares. A gap is a card that did not say. */
export function meanShare(scores: Scores): Rate {
  const shares = scores.filter((share) => share !== undefined);
  const [yes, of, total] = [tidied(sum(shares)), shares.length, scores.length || 1];
  const interval = clipped(testShares(shares).interval, 0, 1) ?? undefined;
  return { yes, of, rate: of ? tidied(yes / of) : null, interval, bounds: [yes / total, (yes + (total - of)) / total] };
}

const summarize = (values: (AnswerValue | undefined)[]): Rate =>
  meanShare(values.map((value) => (value === undefined ? value : score(value))));

const headline = (ask: string, { rate, of }: Rate): string | undefined =>
  of ? `An estimated ${wholePercent(rate)} would say yes to ${ask}` : undefined;

function view(counted: CountedRows<Rate>): Doc {
  const { ask, rows, labelHead, lead } = counted;
  const cells = rows.map(([label, { of, rate, interval }, behind]) => [
    label,
    traced(of, behind),
    traced(wholePercent(rate), saying(behind, "yes")),
    span(interval, wholePercent),
  ]);
  const charts = [ratesChart(rows, "share", lead)];
  const shares = table([labelHead, "profiles", "would say yes", "95% range"], cells, { charts });
  return [heading(2, ask), shares, intervalCaveat(counted)];
}

export const shareType: FieldType<ShareField, Rate> = {
  jsonSchema: () => peopleSchema,
  validator: peopleValidator,
  describe: () => `a whole number from 0 to ${PEOPLE}: how many of the ${PEOPLE} would answer yes, or true`,
  counting: { key: "rate", measure: "share", score, summarize, headline, view },
};
