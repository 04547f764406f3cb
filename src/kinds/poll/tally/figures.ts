import { mapValues, type NumberSummary } from "../../../analysis/describe.ts";
import type { Rate } from "../../../engine/fields/boolean.ts";
import type { OptionCounts } from "../../../engine/fields/enum.ts";
import type { AnswerValue, Counting } from "../../../engine/fields/field-type.ts";
import { type Field, typeOf } from "../../../engine/fields/index.ts";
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
  const counted = countedFields(definition).map(({ name, field, counting }) => {
    const sumUp = (values: (AnswerValue | undefined)[]): unknown =>
      counting.summarize(values, field, traits.isSample === true);
    return { name, key: counting.key, summaries: split(valuesOf(variant, name), sumUp) };
  });
  const listedUnder = <T>(key: Counting["key"]): Record<string, Split<T>> =>
    Object.fromEntries(counted.filter((own) => own.key === key).map((own) => [own.name, own.summaries as Split<T>]));
  const [rate] = Object.entries(listedUnder<Rate>("rate")).map(([field, summaries]) => ({ field, ...summaries }));
  const quotes = mapValues(definition.tally.quotes, (keep, name) => {
    const said = valuesOf(variant, name).map((text, i) =>
      typeof text === "string" && /\S/.test(text) ? { unit: (cards[i] as Card).id, text } : undefined,
    );
    return { keep, ...split(said, (all) => given(all).slice(0, keep)) };
  });
  const questions = questionFigures(frame, variant);
  return { rate: rate ?? null, counts: listedUnder("counts"), quotes, numbers: listedUnder("numbers"), questions };
}

interface CountedFigures {
  name: string;
  counting: Counting;
  split: Split<unknown>;
}

/** The counted fields that the figures hold, each with its summaries. */
export function countedIn({ rate, counts, numbers }: Figures, method: Method): CountedFigures[] {
  const countedAs = (type: Field["type"], splits: Record<string, Split<unknown>>): CountedFigures[] =>
    Object.entries(splits).map(([name, split]) => ({ name, counting: typeOf({ type }).counting as Counting, split }));
  return [
    ...countedAs(method === "shares" ? "share" : "boolean", rate ? { [rate.field]: rate } : {}),
    ...countedAs(method === "shares" ? "option-shares" : "enum", counts),
    ...countedAs("number", numbers),
  ];
}
