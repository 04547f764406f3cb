import { type Interval, type NumberSummary, sum, summary } from "../../../analysis/describe.ts";
import type { Scores } from "../../../analysis/pairs.ts";
import { wilson, type YesCount } from "../../../analysis/rates.ts";
import type { Card } from "../../../spec/card.ts";
import type { Definition } from "../definition.ts";
import type { PollTraits } from "../traits.ts";
import { given, scoresOf, type VariantAnswers } from "./answers.ts";
import { byGroup, type Grouping, type Groups } from "./groups.ts";

/** What is counted, and among whom. */
export interface Frame {
  definition: Definition;
  traits: PollTraits;
  cards: readonly Card[];
  groupings: Grouping[];
}

export interface Rate extends YesCount {
  /** Null where nobody answered. */
  rate: number | null;
  /** Wilson's, for panels only: jurors are not a sample. It is the simulation's own noise and says nothing of people. */
  interval?: Interval;
  /** The rate if every unit that is not counted had said no, and yes. */
  bounds: Interval;
}

export interface Quote {
  unit: string;
  text: string;
}

export interface Split<T> {
  all: T;
  groups: Groups<T>;
}

/** The count of one variant. The keys of `counts`, `quotes` and `numbers` are answer fields. */
export interface Figures {
  rate: (Split<Rate> & { field: string }) | null;
  counts: Record<string, Split<Record<string, number>>>;
  quotes: Record<string, Split<Quote[]> & { keep: number }>;
  numbers: Record<string, Split<NumberSummary>>;
}

export function rateOf(scores: Scores, isSample: boolean): Rate {
  const said = given(scores);
  const [yes, of, total] = [sum(said), said.length, scores.length || 1];
  const interval = isSample && of > 0 ? { interval: wilson({ yes, of }) } : {};
  return { yes, of, rate: of ? yes / of : null, ...interval, bounds: [yes / total, (yes + total - of) / total] };
}

export function optionsOf({ answer }: Definition, field: string): string[] {
  const declared = answer.fields[field];
  return declared?.type === "enum" ? declared.values : [];
}

function countOptions(options: string[], chosen: readonly unknown[]): Record<string, number> {
  const counts = new Map<unknown, number>();
  for (const option of chosen) counts.set(option, (counts.get(option) ?? 0) + 1);
  return Object.fromEntries(options.map((option) => [option, counts.get(option) ?? 0]));
}

export function figuresOf({ definition, traits, cards, groupings }: Frame, arm: VariantAnswers): Figures {
  const { rate, counts, quotes, numbers } = definition.tally;
  const column = (field: string): unknown[] => arm.counted.map((job) => job?.answer?.[field]);
  const split = <V, T>(values: V[], sumUp: (values: V[]) => T): Split<T> => ({
    all: sumUp(values),
    groups: byGroup(groupings, values, sumUp),
  });
  const each = <T>(fields: string[], figure: (field: string) => T): Record<string, T> =>
    Object.fromEntries(fields.map((field) => [field, figure(field)]));
  const quotesOf = (field: string): (Quote | undefined)[] =>
    column(field).map((text, i) =>
      typeof text === "string" && /\S/.test(text) ? { unit: (cards[i] as Card).id, text } : undefined,
    );
  const isSample = traits.isSample === true;
  return {
    rate: rate ? { field: rate, ...split(scoresOf(arm, rate), (scores) => rateOf(scores, isSample)) } : null,
    counts: each(counts, (field) =>
      split(column(field), (chosen) => countOptions(optionsOf(definition, field), chosen)),
    ),
    quotes: each(Object.keys(quotes), (field) => {
      const keep = quotes[field] as number;
      return { keep, ...split(quotesOf(field), (all) => given(all).slice(0, keep)) };
    }),
    numbers: each(numbers, (field) => split(scoresOf(arm, field), (scores) => summary(given(scores)))),
  };
}
