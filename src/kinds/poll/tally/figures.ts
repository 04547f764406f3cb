import type { NumberSummary } from "../../../analysis/describe.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import type { OptionCounts } from "../../../engine/fields/enum.ts";
import type { Counting } from "../../../engine/fields/field-type.ts";
import { COUNTINGS, SHARE_COUNTINGS } from "../../../engine/fields/index.ts";
import type { Method } from "../../../engine/shares.ts";
import type { Card } from "../../../spec/card.ts";
import { type QuestionFigures, questionFigures } from "../survey/figures.ts";
import { given, type VariantAnswers, valuesOf } from "./answers.ts";
import { countedFields } from "./fields.ts";
import { byGroup, type Frame, type Groups } from "./groups.ts";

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
  /** For a survey, by question id. */
  questions?: Record<string, QuestionFigures>;
}

export function figuresOf(frame: Frame, variant: VariantAnswers): Figures {
  const { definition, traits, cards, groupings } = frame;
  const split = <V, T>(values: V[], sumUp: (values: V[]) => T): Split<T> => ({
    all: sumUp(values),
    groups: byGroup(groupings, values, sumUp),
  });
  const figures: Record<string, object | null> = { rate: null, counts: {}, quotes: {} };
  // Every list has its key, even if it is empty.
  for (const key of COUNTINGS.keys()) if (key !== "rate") figures[key] = {};
  for (const { name, field, counting } of countedFields(definition)) {
    const { key, summarize } = counting;
    const counted = split(valuesOf(variant, name), (values) => summarize(values, field, traits.isSample === true));
    figures[key] = key === "rate" ? { field: name, ...counted } : { ...figures[key], [name]: counted };
  }
  for (const [name, keep] of Object.entries(definition.tally.quotes)) {
    const quotes = valuesOf(variant, name).map((text, i) =>
      typeof text === "string" && /\S/.test(text) ? { unit: (cards[i] as Card).id, text } : undefined,
    );
    figures.quotes = { ...figures.quotes, [name]: { keep, ...split(quotes, (all) => given(all).slice(0, keep)) } };
  }
  return { ...(figures as unknown as Figures), questions: questionFigures(frame, variant) };
}

/** The counted fields that the figures hold, each with its summaries. */
export function countedIn(
  figures: Figures,
  method: Method,
): { name: string; counting: Counting; split: Split<unknown> }[] {
  return Object.entries(figures).flatMap(([key, section]) => {
    const counting = (method === "shares" ? SHARE_COUNTINGS : COUNTINGS).get(key);
    if (!counting || !section) return [];
    const splits: Record<string, Split<unknown>> = key === "rate" ? { [section.field]: section } : section;
    return Object.entries(splits).map(([name, split]) => ({ name, counting, split }));
  });
}
