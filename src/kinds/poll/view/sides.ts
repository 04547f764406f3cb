import { REASONS } from "../../../engine/shares.ts";
import type { State } from "../../../engine/state.ts";
import { type Doc, heading, paragraph, type QuoteColumn } from "../../../render/doc.ts";
import { type Card, cardText } from "../../../spec/card.ts";
import { clip, count, wholePercent } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { answersByVariant, shownAnswers, type VariantAnswers } from "../tally/answers.ts";
import { proseFields, rateField, rateFrom, scoresOf } from "../tally/fields.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutQuotes } from "./figures.ts";
import { groupName, REASON_TITLES } from "./wording.ts";

const QUOTE_MAX = 600;

/** A column of reasons: whose they are, and the fields in which they are looked for. */
interface Side {
  title: string;
  note: string;
  places: number[];
  fields: string[];
}

/** The first distinct reasons in the order of the deal, so that nobody picks the flattering ones. */
function firstReasons(study: Poll, variant: VariantAnswers, { places, fields }: Side, most: number): [string, Card][] {
  const reasons = new Map<string, Card>();
  for (const place of places) {
    const answer = variant.counted[place]?.answer ?? {};
    const reason = fields.map((field) => answer[field]).find((text) => typeof text === "string" && /\S/.test(text));
    if (typeof reason === "string" && !reasons.has(reason)) reasons.set(reason, study.cards[place] as Card);
    if (reasons.size === most) break;
  }
  return [...reasons];
}

/** A card that votes is on one side. One that states a share speaks for both. */
function sidesOf({ cards, definition }: Poll, variant: VariantAnswers, field: string): Side[] {
  const scores = scoresOf(definition, variant, field);
  const places = [...cards.keys()];
  if (definition.method === "shares") {
    const { rate } = rateFrom(scores, "share", true);
    return REASONS.rate.map((reason, i) => {
      const note = wholePercent(rate !== null && i > 0 ? 1 - rate : rate);
      return { title: REASON_TITLES[reason] as string, note, places, fields: [reason] };
    });
  }
  return [true, false].map((said) => {
    const own = places.filter((place) => scores[place] === Number(said));
    return {
      title: said ? "Yes" : "No",
      note: count(own.length, "unit"),
      places: own,
      fields: proseFields(definition),
    };
  });
}

function bothSides(study: Poll, variant: VariantAnswers, field: string, most: number): Doc {
  const traits = study.definition.tally.groupBy.slice(0, 3);
  const describe = (card: Card): string =>
    [card.id, ...traits.map((trait) => groupName(trait, cardText(card[trait])))].join(" · ");
  const columns = sidesOf(study, variant, field).map((side): QuoteColumn => {
    const reasons = firstReasons(study, variant, side, most);
    const quotes = reasons.map(([reason, card]) => ({ text: clip(reason, QUOTE_MAX), by: describe(card) }));
    return { title: side.title, note: side.note, quotes };
  });
  return columns.some(({ quotes }) => quotes.length) ? [{ type: "columns", columns }] : [];
}

/** With variants, the two that decide the verdict. */
function quotedVariants(variants: VariantAnswers[], { ladder, comparison }: Tally): VariantAnswers[] {
  const ranking = ladder?.revenue ?? comparison;
  const pair = ranking?.pairs[ranking.deciding];
  return variants.filter(({ name }) => !pair || name === pair.a || name === pair.b);
}

/** Under shares, the texts that the definition itself asks for belong to neither side. */
function layoutOwnQuotes(tally: Tally): Doc {
  if (tally.method !== "shares") return [];
  const own = Object.entries(tally.quotes).filter(([field]) => !REASON_TITLES[field]);
  return layoutQuotes({ ...tally, quotes: Object.fromEntries(own) });
}

/** The yeses beside the noes. A study without a rate has no sides, and a jury is shown juror by juror. */
export function layoutSides(study: Poll, state: State, tally: Tally): Doc {
  const field = rateField(study.definition);
  const hasSides = tally.method === "votes" || REASONS.rate[0] in tally.quotes;
  if (!field || !hasSides || tally.jurors) return layoutQuotes(tally);
  const variants = shownAnswers(study, answersByVariant(study, state));
  const parts = quotedVariants(variants, tally).flatMap((variant) => {
    const sides = bothSides(study, variant, field, tally.variants ? 2 : 3);
    const title = tally.ladder ? `At ${tally.ladder.context} ${variant.name}` : variant.name;
    return tally.variants && sides.length ? [heading(3, title), ...sides] : sides;
  });
  if (parts.length === 0) return layoutOwnQuotes(tally);
  const rule = "The first distinct reasons on each side, in the order of the cards. A model wrote them.";
  return [heading(2, `In their words: ${field}`), ...parts, paragraph(rule), ...layoutOwnQuotes(tally)];
}
