import { yesCaption } from "../../../engine/fields/boolean.ts";
import type { Behind } from "../../../render/behind.ts";
import { BAND_CAPTION, type Chart, type CurveLine, type CurvePoint } from "../../../render/chart.ts";
import { type Block, details, type FigureCell, heading, paragraph, table, traced } from "../../../render/doc.ts";
import { level, levelAmong, span } from "../../../render/figures.ts";
import { clip, count, some, withStop } from "../../../text/words.ts";
import { given } from "../tally/answers.ts";
import type { Ladder, Rung } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";
import { layoutDropped, layoutPairs } from "./comparison.ts";
import { amountsText, figureText, moneyOf, yesTo } from "./wording.ts";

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

type NamedLadder = Ladder & { version?: string };

const buyersAt = (words: Words, ladder: NamedLadder, { name }: Rung): Behind => ({
  ...yesTo(words, ladder),
  ...(ladder.version ? { variant: ladder.version, price: name } : { variant: name }),
  paired: "prices",
});

/** A line for each ladder. */
function ladderCharts(words: Words, ladders: NamedLadder[]): Chart[] {
  const { rungs, context, measure } = ladders[0] as Ladder;
  const band = rungs.some(({ demand }) => demand.interval) ? ` ${BAND_CAPTION}` : "";
  const curve = { type: "curve", across: clip(context, 24) } as const;
  const linesOf = (figures: (rung: Rung) => Pick<CurvePoint, "y" | "interval">): CurveLine[] =>
    ladders.map((ladder) => ({
      name: ladder.version,
      points: ladder.rungs.map((rung) => {
        return { name: rung.name, x: rung.value, behind: buyersAt(words, ladder, rung), ...figures(rung) };
      }),
    }));
  const demand: Chart = {
    ...curve,
    lines: linesOf(({ demand }) => ({ y: demand.rate, interval: demand.interval })),
    up: { title: "demand", top: 1, ticks: "share" },
    caption: yesCaption(measure) + band,
  };
  const revenue: Chart = {
    ...curve,
    lines: linesOf((rung) => ({ y: rung.revenue, interval: rung.revenueInterval })),
    up: { title: "revenue per person", ticks: "number" },
    caption: `What one person who is asked brings in, on average.${band}`,
  };
  return [demand, revenue];
}

function rungRows(words: Words, ladder: NamedLadder): FigureCell[][] {
  const { rungs, measure } = ladder;
  const money = moneyOf(ladder);
  return rungs.map((rung) => {
    const { name, demand, revenue, revenueInterval } = rung;
    const buyers = traced(levelAmong(demand.rate, demand.of, measure), buyersAt(words, ladder, rung));
    const range = span(demand.interval, (value) => level(value, measure));
    return [...given([ladder.version]), name, buyers, range, money(revenue), span(revenueInterval, money)];
  });
}

export function ladderAmounts({ context, rungs }: Ladder): Block {
  const amounts = rungs.map(({ value }) => value);
  return paragraph(amountsText(context, amounts));
}

/** Of the run's one ladder, or of each version's. */
export function layoutLadders({ ladder, ladders: byVersion, words }: Tally): Block[] {
  const ladders: NamedLadder[] = byVersion ?? given([ladder]);
  const [first] = ladders;
  if (!first) return [];
  const { context } = first;
  const demand = withStop(`Demand is ${figureText(words, first, "how many")}`);
  const head = [context, "demand", "95% range", "revenue per person", "95% range"];
  const rows = ladders.flatMap((own) => rungRows(words, own));
  return [
    heading(2, `Demand and revenue by ${byVersion ? "version and " : ""}${context}`),
    paragraph(`${demand} Revenue is the ${context} times demand. The ranges are the simulation's own noise.`),
    table(byVersion ? ["version", ...head] : head, rows, { charts: ladderCharts(words, ladders) }),
  ];
}

export function ladderMethod({ ladder, comparison }: Tally): Block[] {
  if (!ladder) return [];
  return [
    heading(2, `Revenue per unit by ${ladder.context}`),
    ladderAmounts(ladder),
    ...layoutDropped(comparison?.dropped ?? []),
    paragraph(inconsistentText(ladder)),
    ...(ladder.canPrice ? [details("The tests, pair by pair", layoutPairs(ladder.revenue.pairs, "money"))] : []),
  ];
}
