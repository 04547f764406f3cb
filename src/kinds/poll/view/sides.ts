import type { State } from "../../../engine/state.ts";
import { heading, paragraph } from "../../../render/doc.ts";
import { type Html, html, line, type Part } from "../../../render/html.ts";
import { type Card, cardText } from "../../../spec/card.ts";
import { clip, count } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { answersByVariant, type VariantAnswers } from "../tally/answers.ts";
import { proseFields } from "../tally/comparison.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutQuotes } from "./figures.ts";
import { groupName } from "./wording.ts";

const QUOTE_MAX = 600;
const SIDES = [
  { said: true, name: "Yes", shade: "c0" },
  { said: false, name: "No", shade: "c1" },
];

/** The first distinct reasons in the order of the deal, so that nobody picks the flattering ones. */
function firstReasons(
  { cards, definition }: Poll,
  arm: VariantAnswers,
  places: number[],
  most: number,
): [string, Card][] {
  const fields = proseFields(definition);
  const reasons = new Map<string, Card>();
  for (const place of places) {
    const answer = arm.counted[place]?.answer ?? {};
    const reason = fields.map((field) => answer[field]).find((text) => typeof text === "string" && /\S/.test(text));
    if (typeof reason === "string" && !reasons.has(reason)) reasons.set(reason, cards[place] as Card);
    if (reasons.size === most) break;
  }
  return [...reasons];
}

function renderQuote(reason: string, card: Card, traits: string[]): Html {
  const who = [card.id, ...traits.slice(0, 3).map((field) => groupName(field, cardText(card[field])))];
  return html`<blockquote><p>${line(clip(reason, QUOTE_MAX))}</p><footer>${line(who.join(" · "))}</footer></blockquote>`;
}

function bothSides(study: Poll, arm: VariantAnswers, field: string, most: number): Part[] {
  const sides = SIDES.map((side) => {
    const places = [...study.cards.keys()].filter((place) => arm.counted[place]?.answer?.[field] === side.said);
    return { ...side, size: places.length, reasons: firstReasons(study, arm, places, most) };
  });
  if (sides.every(({ reasons }) => reasons.length === 0)) return [];
  const columns = sides.map(({ name, shade, size, reasons }) => {
    const quotes = reasons.map(([reason, card]) => renderQuote(reason, card, study.definition.tally.groupBy));
    return html`<div class="${shade}"><p class="side">${name} <span>${count(size, "unit")}</span></p>${quotes}</div>`;
  });
  return [html`<div class="sides">${columns}</div>`];
}

/** With variants, the two that decide the verdict. */
function quotedArms(arms: VariantAnswers[], { ladder, comparison }: Tally): VariantAnswers[] {
  const ranking = ladder?.revenue ?? comparison;
  const pair = ranking?.pairs[ranking.deciding];
  return arms.filter(({ name }) => !pair || name === pair.a || name === pair.b);
}

/** The yeses beside the noes. A study without a rate has no sides, and a jury is shown juror by juror. */
export function quoteSection(study: Poll, state: State, tally: Tally): Part[] {
  const field = tally.rate?.field;
  if (!field || tally.jurors) return layoutQuotes(tally);
  const parts = quotedArms(answersByVariant(study, state), tally).flatMap((arm) => {
    const sides = bothSides(study, arm, field, tally.variants ? 2 : 3);
    const title = tally.ladder ? `At ${tally.ladder.context} ${arm.name}` : arm.name;
    return tally.variants && sides.length ? [heading(3, title), ...sides] : sides;
  });
  if (parts.length === 0) return [];
  const rule = "The first distinct reasons on each side, in the order of the cards. A model wrote them.";
  return [heading(2, `In their words: ${field}`), ...parts, paragraph(rule)];
}
