import { yesCaption } from "../../../engine/fields/boolean.ts";
import { BAND_CAPTION, type Chart, type CurveLine, type CurvePoint } from "../../../render/chart.ts";
import { type Block, details, heading, paragraph, table } from "../../../render/doc.ts";
import { level, levelAmong, span } from "../../../render/figures.ts";
import { clip, count, money, some } from "../../../text/words.ts";
import type { Ladder, Rung } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import { layoutDropped, layoutPairs } from "./comparison.ts";
import { amountsText } from "./wording.ts";

export function inconsistentText({ inconsistent, context, measure }: Ladder): string {
  const isShare = measure === "share";
  const did = isShare
    ? `gave a higher ${context} a clearly larger share than a lower one`
    : `accepted a higher ${context} but refused a lower one`;
  if (inconsistent.length === 0) return `No unit ${did}.`;
  const [low, high] = isShare ? ["less", "more"] : ["no", "yes"];
  const cards = inconsistent.map(
    ({ unit, refused, accepted }) => `${unit} (${low} at ${refused}, ${high} at ${accepted})`,
  );
  return `${count(cards.length, "unit")} ${did}: ${some(cards)}. Such units still count.`;
}

/** A line for each ladder. */
export function ladderCharts(ladders: (Ladder & { version?: string })[]): Chart[] {
  const { rungs, context, field, measure } = ladders[0] as Ladder;
  const band = rungs.some(({ demand }) => demand.interval) ? ` ${BAND_CAPTION}` : "";
  const curve = { type: "curve", across: clip(context, 24) } as const;
  const linesOf = (figures: (rung: Rung) => Pick<CurvePoint, "y" | "interval">): CurveLine[] =>
    ladders.map(({ version, rungs }) => ({
      name: version,
      points: rungs.map((rung) => ({ name: rung.name, x: rung.value, ...figures(rung) })),
    }));
  const demand: Chart = {
    ...curve,
    lines: linesOf(({ demand }) => ({ y: demand.rate, interval: demand.interval })),
    up: { title: clip(field, 24), top: 1, ticks: "share" },
    caption: yesCaption(measure) + band,
  };
  const revenue: Chart = {
    ...curve,
    lines: linesOf((rung) => ({ y: rung.revenue, interval: rung.revenueInterval })),
    up: { title: "revenue per unit", ticks: "number" },
    caption: `What one unit brings in.${band}`,
  };
  return [demand, revenue];
}

export const rungHead = ({ context, field }: Ladder): string[] => [
  context,
  field,
  "95% interval",
  "revenue per unit",
  "95% interval",
];

export function rungRows({ rungs, measure }: Ladder): string[][] {
  return rungs.map(({ name, demand, revenue, revenueInterval }) => {
    const range = span(demand.interval, (value) => level(value, measure));
    return [name, levelAmong(demand.rate, demand.of, measure), range, money(revenue), span(revenueInterval, money)];
  });
}

export function ladderRule({ rungs, context }: Ladder): Block {
  const amounts = rungs.map(({ value }) => value);
  const formula = `Revenue per unit is the ${context} times the rate.`;
  return paragraph(`${amountsText(context, amounts)} ${formula} The intervals are the simulation's own noise.`);
}

export function layoutLadder({ ladder, comparison }: Tally): Block[] {
  if (!ladder) return [];
  const tests = [heading(3, "Revenue per unit, pair by pair"), ...layoutPairs(ladder.revenue.pairs, "money")];
  return [
    heading(2, `Demand and revenue by ${ladder.context}`),
    table(rungHead(ladder), rungRows(ladder), { charts: ladderCharts([ladder]) }),
    ladderRule(ladder),
    ...layoutDropped(comparison?.dropped ?? []),
    paragraph(inconsistentText(ladder)),
    ...(ladder.canPrice ? [details("The tests, pair by pair", tests)] : []),
  ];
}
