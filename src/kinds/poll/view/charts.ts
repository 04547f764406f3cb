import { type Interval, sum } from "../../../analysis/describe.ts";
import { curveChart } from "../../../render/charts/curve.ts";
import { COLOURS } from "../../../render/charts/plot.ts";
import { barChart, type ChartRow, intervalChart, type Scale, SHARE } from "../../../render/charts/rows.ts";
import { charted, folded, type Html, type Part } from "../../../render/html.ts";
import { clip, figure } from "../../../text/words.ts";
import type { Rate } from "../tally/figures.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { layoutCalibration } from "./calibration.ts";
import { layoutComparison } from "./comparison.ts";
import { layoutCounts, layoutModels, layoutNumbers, layoutRate, rowsOf } from "./figures.ts";
import { layoutLadder } from "./ladder.ts";
import { gapText, level, outOf, signed } from "./wording.ts";

const BAND = "The band is the 95% interval.";

const extent = (rows: ChartRow[]): number[] =>
  rows.flatMap(({ value, interval }) => [value ?? [], interval ?? []].flat());

/** From zero, or below, to the largest figure. */
function numberScale(rows: ChartRow[]): Scale {
  const [low, high] = [Math.min(0, ...extent(rows)), Math.max(0, ...extent(rows))];
  return { domain: [low, high > low ? high : low + 1], tick: figure };
}

function ratesChart(rates: [string, Rate][], lead?: string): Html | undefined {
  const rows = rates.map(([label, one]): ChartRow => {
    return { label, note: outOf(one), value: one.rate, interval: one.interval, isLead: label === lead };
  });
  const caption = "The share that said yes.";
  if (rows.some(({ interval }) => interval)) return intervalChart(rows, SHARE, `${caption} ${BAND}`);
  return barChart(
    rows.map((row) => ({ ...row, shares: [row.value ?? 0] })),
    { caption },
  );
}

export function rateSection(tally: Tally, traits: PollTraits): Part[] {
  const blocks = layoutRate(tally, traits);
  if (blocks.length === 0) return [];
  const rates = rowsOf(tally, ({ rate }) => rate);
  return charted(blocks, ratesChart(rates, tally.comparison?.winner ?? "all"));
}

export function modelSection(tally: Tally): Part[] {
  const rates = (tally.models ?? []).flatMap(({ model, variant, rate }): [string, Rate][] =>
    rate ? [[tally.variants ? `${model} on ${variant}` : model, rate.all]] : [],
  );
  return charted(layoutModels(tally), ratesChart(rates));
}

export function comparisonSection(tally: Tally): Part[] {
  if (!tally.comparison || tally.comparison.field === tally.ladder?.field) return layoutComparison(tally);
  const { pairs, deciding, measure } = tally.comparison;
  const rows = pairs.map(({ a, b, option, difference, interval }, i): ChartRow => {
    const label = `${option === undefined ? "" : `${option}: `}${b} minus ${a}`;
    return { label, note: gapText(difference, measure), value: difference, interval, isLead: i === deciding };
  });
  const [widest, step] = [Math.max(0, ...extent(rows).map(Math.abs)), measure === "rate" ? 0.1 : 0.5];
  const reach = Math.max(1, Math.ceil(widest / step)) * step;
  const scale = { domain: [-reach, reach] as Interval, tick: (gap: number) => (gap ? signed(gap, measure) : "0") };
  const caption = `The gap over the same cards. ${BAND} The stroke marks no difference.`;
  // The table holds the p-values and verdicts, so it stays open.
  const drawn = intervalChart(rows, scale, caption, 0);
  return layoutComparison(tally).flatMap((block, i) => (i === 0 && drawn ? [block, drawn] : [block]));
}

export function ladderSection(tally: Tally): Part[] {
  if (!tally.ladder) return [];
  const { rungs, context, field } = tally.ladder;
  const band = rungs.some(({ demand }) => demand.interval) ? ` ${BAND}` : "";
  const demand = rungs.map(({ name, value, demand }) => ({
    name,
    x: value,
    y: demand.rate,
    interval: demand.interval,
  }));
  const revenue = rungs.map(({ name, value, ...rung }) => {
    return { name, x: value, y: rung.revenue, interval: rung.revenueInterval };
  });
  const blocks = layoutLadder(tally);
  const tests = blocks.findLastIndex(({ type }) => type === "heading");
  const across = clip(context, 24);
  return charted(
    [...blocks.slice(0, tests), folded("The tests, pair by pair", blocks.slice(tests))],
    curveChart(demand, across, { title: clip(field, 24), top: 1, tick: SHARE.tick }, `The share that said yes.${band}`),
    curveChart(revenue, across, { title: "revenue per unit", tick: figure }, `What one unit brings in.${band}`),
  );
}

export function calibrationSection({ calibration }: Tally): Part[] {
  if (!calibration) return [];
  const { measure, simulatedOnly, realOnly, estimate, interval, method } = calibration;
  const corrected = method === "ppi++" ? [{ label: "corrected", value: estimate, interval, isLead: true }] : [];
  const rows = [{ label: "simulated only", ...simulatedOnly }, { label: "real only", ...realOnly }, ...corrected].map(
    (row) => ({ ...row, note: level(row.value, measure) }),
  );
  const scale = measure === "rate" ? SHARE : numberScale(rows);
  return charted(layoutCalibration({ calibration }), intervalChart(rows, scale, BAND));
}

function countsChart(tally: Tally, field: string): Html | undefined {
  const rows = rowsOf(tally, ({ counts }) => counts[field]).map(([label, times]) => {
    return { label, times: Object.entries(times), of: sum(Object.values(times)) };
  });
  const [{ times, of }] = rows as [(typeof rows)[number]];
  const caption = "The share that chose each option.";
  if (!tally.variants) {
    const bars = times.map(([label, yes]) => ({ label, note: outOf({ yes, of }), shares: [of && yes / of] }));
    return barChart(bars, { caption });
  }
  if (times.length > COLOURS + 1) return undefined;
  const stacks = rows.map(({ label, times, of }) => {
    return { label, note: `of ${of}`, shares: times.map(([, chosen]) => of && chosen / of) };
  });
  return barChart(stacks, { caption, legend: times.map(([option]) => option) });
}

export const countSections = (tally: Tally): Part[] =>
  Object.entries(tally.counts).flatMap(([field, split]) =>
    charted(layoutCounts({ ...tally, counts: { [field]: split } }), countsChart(tally, field)),
  );

export const numberSections = (tally: Tally): Part[] =>
  Object.entries(tally.numbers).flatMap(([field, split]) => {
    const rows = rowsOf(tally, ({ numbers }) => numbers[field]).map(([label, { count, mean, min, max }]): ChartRow => {
      const interval = min === null || max === null ? null : ([min, max] as Interval);
      return { label, note: `${figure(mean)} (n = ${count})`, value: mean, interval, isLead: label === "all" };
    });
    const caption = "The dot is the mean. The band runs from the lowest answer to the highest.";
    const blocks = layoutNumbers({ ...tally, numbers: { [field]: split } });
    return charted(blocks, intervalChart(rows, numberScale(rows), caption));
  });
