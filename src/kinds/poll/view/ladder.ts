import { yesCaption } from "../../../engine/fields/boolean.ts";
import { BAND_CAPTION, type Chart } from "../../../render/chart.ts";
import { type Block, details, heading, paragraph, table } from "../../../render/doc.ts";
import { level, levelAmong, span } from "../../../render/figures.ts";
import { clip, count, money, some } from "../../../text/words.ts";
import type { Ladder } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutDropped, layoutPairs } from "./comparison.ts";
import { amountsText } from "./wording.ts";

function layoutInconsistent({ inconsistent, context, measure }: Ladder): Block {
  const isShare = measure === "share";
  const did = isShare
    ? `gave a higher ${context} a clearly larger share than a lower one`
    : `accepted a higher ${context} but refused a lower one`;
  if (inconsistent.length === 0) return paragraph(`No unit ${did}.`);
  const [low, high] = isShare ? ["less", "more"] : ["no", "yes"];
  const cards = inconsistent.map(
    ({ unit, refused, accepted }) => `${unit} (${low} at ${refused}, ${high} at ${accepted})`,
  );
  return paragraph(`${count(cards.length, "unit")} ${did}: ${some(cards)}. Such units still count.`);
}

function ladderCharts({ rungs, context, field, measure }: Ladder): Chart[] {
  const band = rungs.some(({ demand }) => demand.interval) ? ` ${BAND_CAPTION}` : "";
  const curve = { type: "curve", across: clip(context, 24) } as const;
  const demand: Chart = {
    ...curve,
    points: rungs.map(({ name, value, demand }) => ({ name, x: value, y: demand.rate, interval: demand.interval })),
    up: { title: clip(field, 24), top: 1, ticks: "share" },
    caption: yesCaption(measure) + band,
  };
  const revenue: Chart = {
    ...curve,
    points: rungs.map((rung) => ({ name: rung.name, x: rung.value, y: rung.revenue, interval: rung.revenueInterval })),
    up: { title: "revenue per unit", ticks: "number" },
    caption: `What one unit brings in.${band}`,
  };
  return [demand, revenue];
}

export function layoutLadder({ ladder, comparison }: Tally): Block[] {
  if (!ladder) return [];
  const rows = ladder.rungs.map(({ name, demand, revenue, revenueInterval }) => {
    const range = span(demand.interval, (value) => level(value, ladder.measure));
    return [
      name,
      levelAmong(demand.rate, demand.of, ladder.measure),
      range,
      money(revenue),
      span(revenueInterval, money),
    ];
  });
  const head = [ladder.context, ladder.field, "95% interval", "revenue per unit", "95% interval"];
  const tests = [heading(3, "Revenue per unit, pair by pair"), ...layoutPairs(ladder.revenue.pairs, "money")];
  const amounts = ladder.rungs.map(({ value }) => value);
  const formula = `Revenue per unit is the ${ladder.context} times the rate.`;
  return [
    heading(2, `Demand and revenue by ${ladder.context}`),
    table(head, rows, { charts: ladderCharts(ladder) }),
    paragraph(`${amountsText(ladder.context, amounts)} ${formula} The intervals are the simulation's own noise.`),
    ...layoutDropped(comparison?.dropped ?? []),
    layoutInconsistent(ladder),
    ...(ladder.canPrice ? [details("The tests, pair by pair", tests)] : []),
  ];
}
