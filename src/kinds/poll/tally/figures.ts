import type { NumberSummary } from "../../../analysis/describe.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import type { OptionCounts } from "../../../engine/fields/enum.ts";
import type { Counting } from "../../../engine/fields/field-type.ts";
import { COUNTINGS } from "../../../engine/fields/index.ts";
import type { Card } from "../../../spec/card.ts";
import type { Definition } from "../definition.ts";
import type { PollTraits } from "../traits.ts";
import { given, type VariantAnswers, valuesOf } from "./answers.ts";
import { countedFields } from "./fields.ts";
import { byGroup, type Grouping, type Groups } from "./groups.ts";

/** What is counted, and among whom. */
export interface Frame {
  definition: Definition;
  traits: PollTraits;
  cards: readonly Card[];
  groupings: Grouping[];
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
  counts: Record<string, Split<OptionCounts>>;
  quotes: Record<string, Split<Quote[]> & { keep: number }>;
  numbers: Record<string, Split<NumberSummary>>;
}

/** Every list has its key, even if it is empty. */
const emptyFigures = (): Record<string, Record<string, unknown> | null> => ({
  rate: null,
  counts: {},
  quotes: {},
  ...Object.fromEntries([...COUNTINGS.keys()].filter((key) => key !== "rate").map((key) => [key, {}])),
});

export function figuresOf({ definition, traits, cards, groupings }: Frame, variant: VariantAnswers): Figures {
  const split = <V, T>(values: V[], sumUp: (values: V[]) => T): Split<T> => ({
    all: sumUp(values),
    groups: byGroup(groupings, values, sumUp),
  });
  const figures = emptyFigures();
  for (const { name, field, counting } of countedFields(definition)) {
    const counted = split(valuesOf(variant, name), (values) =>
      counting.summarize(values, field, traits.isSample === true),
    );
    figures[counting.key] =
      counting.key === "rate" ? { field: name, ...counted } : { ...figures[counting.key], [name]: counted };
  }
  for (const [name, keep] of Object.entries(definition.tally.quotes)) {
    const quotes = valuesOf(variant, name).map((text, i) =>
      typeof text === "string" && /\S/.test(text) ? { unit: (cards[i] as Card).id, text } : undefined,
    );
    figures.quotes = { ...figures.quotes, [name]: { keep, ...split(quotes, (all) => given(all).slice(0, keep)) } };
  }
  return figures as unknown as Figures;
}

/** The counted fields that the figures hold, each with its summaries. */
export function countedIn(figures: Figures): { name: string; counting: Counting; split: Split<unknown> }[] {
  return Object.entries(figures).flatMap(([key, section]) => {
    const counting = COUNTINGS.get(key);
    if (!counting || !section) return [];
    const splits: Record<string, Split<unknown>> = key === "rate" ? { [section.field]: section } : section;
    return Object.entries(splits).map(([name, split]) => ({ name, counting, split }));
  });
}
