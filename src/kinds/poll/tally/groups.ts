import { groupBy } from "../../../analysis/describe.ts";
import { cardText } from "../../../spec/card.ts";
import type { Poll } from "../definition.ts";
import type { PollTraits } from "../traits.ts";

/** A field with more values than this keeps its largest groups. */
export const MAX_GROUPS = 1000;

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

/** `held` has each card's values. A card with several is in several groups, and one with none is in none. */
export function groupingFrom(field: string, held: string[][]): Grouping {
  const members = held.flatMap((values, place) => values.map((value) => ({ value, place })));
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
  const groupings = study.definition.tally.groupBy.map((field) => {
    const held = study.cards.map((card) => [cardText(card[field])]);
    return groupingFrom(field, held);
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
