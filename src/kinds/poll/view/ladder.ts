import { type Block, heading, paragraph, table } from "../../../render/doc.ts";
import { count, money, some } from "../../../text/words.ts";
import type { Ladder } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutDropped, layoutPairs } from "./comparison.ts";
import { amountsText, outOf, span } from "./wording.ts";

function layoutInconsistent({ inconsistent, context }: Ladder): Block {
  if (inconsistent.length === 0) return paragraph(`No unit accepted a higher ${context} but refused a lower one.`);
  const cards = inconsistent.map(({ unit, refused, accepted }) => `${unit} (no at ${refused}, yes at ${accepted})`);
  return paragraph(
    `${count(cards.length, "unit")} accepted a higher ${context} but refused a lower one: ${some(cards)}. Such units still count.`,
  );
}

export function layoutLadder({ ladder, comparison }: Tally): Block[] {
  if (!ladder) return [];
  const rows = ladder.rungs.map(({ name, demand, revenue, revenueInterval }) => {
    return [name, outOf(demand), span(demand.interval), money(revenue), span(revenueInterval, money)];
  });
  const amounts = ladder.rungs.map(({ value }) => value);
  return [
    heading(2, `Demand and revenue by ${ladder.context}`),
    table([ladder.context, ladder.field, "95% interval", "revenue per unit", "95% interval"], rows),
    paragraph(
      `${amountsText(ladder.context, amounts)} Revenue per unit is the ${ladder.context} times the rate. The intervals are the simulation's own noise.`,
    ),
    ...layoutDropped(comparison?.dropped ?? []),
    layoutInconsistent(ladder),
    heading(3, "Revenue per unit, pair by pair"),
    ...layoutPairs(ladder.revenue.pairs, "money"),
  ];
}
