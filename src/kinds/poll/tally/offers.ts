import { groupBy } from "../../../analysis/describe.ts";
import { higherFirst, type Pair } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { completeCards, mixedCards, type VariantAnswers, without } from "./answers.ts";
import { variesByPrice } from "./cut.ts";
import { measureOf, rateField, scoresOf } from "./fields.ts";
import type { Frame } from "./groups.ts";
import { type Ladder, ladderOf, rankRevenue } from "./ladder.ts";
import { type Segments, segmentsOf } from "./segments.ts";

export interface VersionLadder extends Ladder {
  version: string;
  /** This version's demand and best price in each group. */
  segments?: Segments;
}

/** One version at one price. */
interface Offer {
  /** The variant's name. */
  name: string;
  version: string;
  /** As it was typed. */
  price: string;
  value: number;
}

/** Which version and price bring in most. */
export interface BestOffer {
  /** The leader's name, if it beats every other offer. Otherwise it is too close to call. */
  winner: string | null;
  leader: Offer;
  rival: Offer;
  /** The paired test of each card's spending on those two. */
  pair: Pair;
  /** How many tests its p-value is corrected for. */
  tests: number;
  /** The cards that neither this test nor the ladders count, and that owe no answer. */
  dropped: string[];
  /** How many cards were not answered by one model throughout. */
  mixedModels: number;
}

interface OfferAnswers {
  offer: Offer;
  answers: VariantAnswers;
}

export function offersOf({ manifest: { variants, ladder } }: Frame, all: VariantAnswers[]): OfferAnswers[] {
  return variants.flatMap(({ name, offer, values }, place) => {
    if (!offer || !ladder) return [];
    const price = values[ladder.context] as string;
    const value = ladder.values[offer.rung] as number;
    return [{ offer: { name, version: offer.version, price, value }, answers: all[place] as VariantAnswers }];
  });
}

function laddersOf(frame: Frame, offers: OfferAnswers[], canPrice: boolean): VersionLadder[] {
  return [...groupBy(offers, ({ offer }) => offer.version)].map(([version, own]) => {
    const byPrice = own.map(({ offer, answers }) => ({ ...answers, name: offer.price }));
    const ladder = ladderOf(frame, byPrice, canPrice) as Ladder;
    return { version, ...ladder, segments: segmentsOf(frame, byPrice, ladder) };
  });
}

function bestOf(
  { definition, margin }: Frame,
  offers: OfferAnswers[],
  field: string,
  canPrice: boolean,
): Omit<BestOffer, "dropped" | "mixedModels"> {
  // What is free brings in nothing, whatever its version.
  const paid = offers.filter(({ offer }) => offer.value > 0).sort((a, b) => a.offer.value - b.offer.value);
  const sides = paid.map(({ offer, answers }) => {
    return { name: offer.name, price: offer.value, scores: scoresOf(definition, answers, field) };
  });
  const ranking = rankRevenue(sides, measureOf(definition, field), margin, canPrice);
  const pair = decidingPair(ranking);
  const named = (name: string): Offer => paid.find(({ offer }) => offer.name === name)?.offer as Offer;
  const [leader, rival] = higherFirst(pair, named(pair.a), named(pair.b));
  return { winner: ranking.winner, leader, rival, pair, tests: ranking.pairs.length };
}

/**
 * The price results of a run with both versions and a ladder. They all count the same cards, so that any two figures
 * compare like with like: those that one model answered for every version at every price.
 */
export function pricesOf(
  frame: Frame,
  all: VariantAnswers[],
  canPrice: boolean,
): { ladders: VersionLadder[]; best: BestOffer } | undefined {
  const { definition, cards } = frame;
  const field = rateField(definition);
  if (!field) return undefined;
  const mixed = mixedCards(all);
  const columns = without(mixed, all).map((variant) => scoresOf(definition, variant, field));
  const complete = new Set(completeCards(cards.keys(), columns));
  const leftOut = new Set([...cards.keys()].filter((i) => !complete.has(i)));
  const offers = offersOf(frame, without(leftOut, all));
  const isDropped = (i: number): boolean => all.some(({ owed }, k) => columns[k]?.[i] === undefined && !owed[i]);
  const dropped = cards.filter((_, i) => isDropped(i)).map(({ id }) => id);
  const groupings = frame.groupings.filter(
    ({ field, isAnswer }) => !(isAnswer && variesByPrice(frame, all, `answer.${field}`)),
  );
  return {
    ladders: laddersOf({ ...frame, groupings }, offers, canPrice),
    best: { ...bestOf(frame, offers, field, canPrice), dropped, mixedModels: mixed.size },
  };
}
