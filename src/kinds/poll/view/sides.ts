import type { State } from "../../../engine/state.ts";
import { type Doc, heading, paragraph, type QuoteColumn } from "../../../render/doc.ts";
import { type Card, cardText } from "../../../spec/card.ts";
import { clip, count } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { answersByVariant, type VariantAnswers } from "../tally/answers.ts";
import { proseFields } from "../tally/fields.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutQuotes } from "./figures.ts";
import { groupName } from "./wording.ts";

const QUOTE_MAX = 600;

/** The first distinct reasons in the order of the deal, so that nobody picks the flattering ones. */
function firstReasons(study: Poll, variant: VariantAnswers, places: number[], most: number): [string, Card][] {
  const fields = proseFields(study.definition);
  const reasons = new Map<string, Card>();
  for (const place of places) {
    const answer = variant.counted[place]?.answer ?? {};
    const reason = fields.map((field) => answer[field]).find((text) => typeof text === "string" && /\S/.test(text));
    if (typeof reason === "string" && !reasons.has(reason)) reasons.set(reason, study.cards[place] as Card);
    if (reasons.size === most) break;
  }
  return [...reasons];
}

function bothSides(study: Poll, variant: VariantAnswers, field: string, most: number): Doc {
  const traits = study.definition.tally.groupBy.slice(0, 3);
  const describe = (card: Card): string =>
    [card.id, ...traits.map((trait) => groupName(trait, cardText(card[trait])))].join(" · ");
  const columns = [true, false].map((said): QuoteColumn => {
    const places = [...study.cards.keys()].filter((place) => variant.counted[place]?.answer?.[field] === said);
    const reasons = firstReasons(study, variant, places, most);
    const quotes = reasons.map(([reason, card]) => ({ text: clip(reason, QUOTE_MAX), by: describe(card) }));
    return { title: said ? "Yes" : "No", note: count(places.length, "unit"), quotes };
  });
  return columns.some(({ quotes }) => quotes.length) ? [{ type: "columns", columns }] : [];
}

/** With variants, the two that decide the verdict. */
function quotedVariants(variants: VariantAnswers[], { ladder, comparison }: Tally): VariantAnswers[] {
  const ranking = ladder?.revenue ?? comparison;
  const pair = ranking?.pairs[ranking.deciding];
  return variants.filter(({ name }) => !pair || name === pair.a || name === pair.b);
}

/** The yeses beside the noes. A study without a rate has no sides, and a jury is shown juror by juror. */
export function layoutSides(study: Poll, state: State, tally: Tally): Doc {
  const field = tally.rate?.field;
  if (!field || tally.jurors) return layoutQuotes(tally);
  const parts = quotedVariants(answersByVariant(study, state), tally).flatMap((variant) => {
    const sides = bothSides(study, variant, field, tally.variants ? 2 : 3);
    const title = tally.ladder ? `At ${tally.ladder.context} ${variant.name}` : variant.name;
    return tally.variants && sides.length ? [heading(3, title), ...sides] : sides;
  });
  if (parts.length === 0) return [];
  const rule = "The first distinct reasons on each side, in the order of the cards. A model wrote them.";
  return [heading(2, `In their words: ${field}`), ...parts, paragraph(rule)];
}
