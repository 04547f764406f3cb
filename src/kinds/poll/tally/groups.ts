import { MIN_ANSWERS } from "../../../analysis/apart.ts";
import { groupBy } from "../../../analysis/describe.ts";
import { cardText } from "../../../spec/card.ts";
import { bandOf, isNumber, parseGrouping } from "../../../spec/cut.ts";
import { amountReader, plainAmounts } from "../../../spec/table/amounts.ts";
import type { Poll } from "../definition.ts";
import type { PollTraits } from "../traits.ts";

/** A field with more values than this keeps its largest groups. */
export const MAX_GROUPS = 1000;

/** A number with more values than this is grouped in bands. */
export const MOST_VALUES = 12;
const CARDS_FOR_THREE_BANDS = 30;
/** A number's column may also hold this many words, such as "unknown". Each is a group of its own. */
const MOST_WORDS = 2;

export interface Grouping {
  field: string;
  /** The field is one of the answer's, and not of the card's. */
  isAnswer?: boolean;
  /** How many values the field has. */
  values: number;
  /** Each value, with the places of its cards. */
  groups: [string, number[]][];
}

/** By card field, then by its value. */
export type Groups<T> = Record<string, Record<string, T>>;

/** Whether the values are numbers, but for blanks and a word or two. */
export function areNumbers(written: string[]): boolean {
  const values = plainAmounts(written);
  const words = [...new Set(values.filter((value) => value !== "" && !isNumber(value)))];
  if (words.length === 0) return true;
  return words.length <= MOST_WORDS && !words.some((word) => /\d/.test(word)) && values.some(isNumber);
}

/** Where bands of about equal size start. Nothing if the values are no numbers, or are few enough to be groups. */
export function evenStarts(values: string[]): number[] | undefined {
  if (!areNumbers(values)) return undefined;
  const numbers = Float64Array.from(plainAmounts(values).filter(isNumber), Number).sort();
  const distinct = [...new Set(numbers)];
  const testableGroups = Math.max(2, numbers.length / MIN_ANSWERS);
  if (distinct.length <= Math.min(MOST_VALUES, testableGroups)) return undefined;
  const shares = numbers.length < CARDS_FOR_THREE_BANDS ? [1 / 2] : [1 / 3, 2 / 3];
  const starts = shares.map((share) => numbers[Math.floor(share * numbers.length)] as number);
  // A band that started at the lowest number would leave the one below it empty.
  return [...new Set(starts.map((start) => Math.max(start, distinct[1] as number)))];
}

/** `held` has each card's values. A card with several is in several groups, and one with none is in none. */
export function groupingFrom(field: string, held: string[][], starts?: number[]): Grouping {
  const plain = amountReader(starts ? held.flat() : []);
  const groupOf = (value: string): string =>
    starts && isNumber(plain(value)) ? bandOf(Number(plain(value)), starts) : value;
  const members = held.flatMap((values, place) => values.map((value) => ({ value: groupOf(value), place })));
  const all = [...groupBy(members, ({ value }) => value)].map(([value, own]): [string, number[]] => [
    value,
    own.map(({ place }) => place),
  ]);
  const groups = all.length > MAX_GROUPS ? all.sort((a, b) => b[1].length - a[1].length).slice(0, MAX_GROUPS) : all;
  return { field, values: all.length, groups };
}

/** A study, with its cards sorted into the groups that the tally reports. */
export interface Frame extends Poll {
  traits: PollTraits;
  groupings: Grouping[];
  /** The gap in a rate or share that a winner must clear. */
  margin: number;
}

export function frameOf(study: Poll, traits: PollTraits, margin: number): Frame {
  const groupings = study.definition.tally.groupBy.map((written) => {
    const { field, starts } = parseGrouping(written);
    const held = study.cards.map((card) => [cardText(card[field])]);
    return groupingFrom(field, held, starts);
  });
  return { ...study, traits, groupings, margin };
}

/** Sums up each group's share of a list that is in the order of the deal. */
export function byGroup<V, T>(groupings: Grouping[], values: readonly V[], sumUp: (values: V[]) => T): Groups<T> {
  // Object.fromEntries makes own properties, so a value such as "__proto__" is a key like any other.
  const sumUpEach = ({ groups }: Grouping): Record<string, T> =>
    Object.fromEntries(groups.map(([value, places]) => [value, sumUp(places.map((place) => values[place] as V))]));
  return Object.fromEntries(groupings.map((grouping) => [grouping.field, sumUpEach(grouping)]));
}
