import { optionCalled } from "../../../engine/conditions.ts";
import type { JobState, State } from "../../../engine/state.ts";
import type { Variant } from "../../../engine/study.ts";
import type { Card } from "../../../spec/card.ts";
import { invalidInput } from "../../../spec/source.ts";
import { quoted, some, suggestion } from "../../../text/words.ts";
import type { AnswersQuery } from "../../reading.ts";
import type { Poll } from "../definition.ts";
import { comparedPrice } from "../offers.ts";
import { answersByVariant, mixedCards, shownAnswers, type VariantAnswers } from "../tally/answers.ts";
import { applyCut } from "../tally/cut.ts";
import { type Frame, frameOf } from "../tally/groups.ts";
import { groupsOf } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { groupText } from "../view/wording.ts";
import type { Readable } from "./questions.ts";

/** One card's answer to one variant. */
export interface Given {
  card: Card;
  variant: string;
  job: JobState;
}

/** The one of `known` that a user's word means. */
export function named(what: string, typed: string, known: string[]): string {
  const found = optionCalled(typed, known);
  if (found !== undefined) return found;
  const advice = known.length ? ` There is ${some(known.map(quoted), 20)}.` : " It has none.";
  throw invalidInput(`The run has no ${what} ${quoted(typed)}.${suggestion(typed, known) || advice}`);
}

export const versionOf = ({ name, offer }: Variant): string => offer?.version ?? name;

export const priceOf = ({ manifest }: Poll, { values }: Variant): string =>
  values[manifest.ladder?.context ?? ""] ?? "";

export const distinct = (names: string[]): string[] => [...new Set(names)].filter(Boolean);

/** The places of the variants. As in a tally, versions stand at the compared price unless another is named. */
function variantsMeant(study: Poll, query: AnswersQuery): number[] {
  const { variants } = study.manifest;
  const prices = variants.map((variant) => priceOf(study, variant));
  const version = query.variant && named("version", query.variant, distinct(variants.map(versionOf)));
  const price = query.price ? named("price", query.price, distinct(prices)) : comparedPrice(study.manifest)?.name;
  const isMeant = (variant: Variant, place: number): boolean =>
    (!version || versionOf(variant) === version) && (!price || prices[place] === price);
  return variants.flatMap((variant, place) => (isMeant(variant, place) ? [place] : []));
}

function groupMeant(frame: Frame, typed?: string): { places: number[]; text?: string } {
  if (!typed) return { places: [...frame.cards.keys()] };
  const all = frame.groupings.flatMap(({ field, groups }) =>
    groups.map(([value, places]) => ({ field, value, places })),
  );
  const names = all.map(({ field, value }) => `${field}=${value}`);
  const { field, value, places } = all[names.indexOf(named("group", typed, names))] as (typeof all)[number];
  return { places, text: groupText(groupsOf(frame), field, value) };
}

/** Whether one model gave a card's answer to the question in every one of these variants. */
function pairedIn(variants: VariantAnswers[], question?: Readable): (place: number) => boolean {
  const mixed = mixedCards(variants);
  const hasAnswer = (job?: JobState): unknown => (question ? question.observe(job) : job?.answer);
  return (place) => !mixed.has(place) && variants.every(({ counted }) => hasAnswer(counted[place]));
}

/** The answers of the cards and variants that a query is about, in the order of the deal. They are found as a tally finds them. */
export function scopeOf(study: Poll, state: State, traits: PollTraits, query: AnswersQuery, question?: Readable) {
  const [whole, all] = [frameOf(study, traits, 0), answersByVariant(study, state)];
  const [frame, every] = query.by.length + query.where.length ? applyCut(whole, all, query) : [whole, all];
  const variants = variantsMeant(study, query).map((place) => every[place] as VariantAnswers);
  const group = groupMeant(frame, query.group);
  const paired = query.paired === "versions" ? shownAnswers(study, every) : every;
  const places = query.paired ? group.places.filter(pairedIn(paired, question)) : group.places;
  const given: Given[] = [];
  for (const place of places) {
    for (const { name, counted } of variants) {
      const job = counted[place];
      if (job?.answer) given.push({ card: frame.cards[place] as Card, variant: name, job });
    }
  }
  return { given, variants: variants.map(({ name }) => name), group: group.text };
}
