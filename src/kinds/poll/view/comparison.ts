import { isBeyond, type Pair } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { BAND_CAPTION, type Chart, figuresIn, type IntervalRow, type Scale } from "../../../render/chart.ts";
import { type Block, details, heading, list, paragraph, shortTable, type TableCharts } from "../../../render/doc.ts";
import {
  gapText,
  isFraction,
  levelAmong,
  marginText,
  pText,
  type Style,
  signed,
  span,
} from "../../../render/figures.ts";
import { clip, count, figure, inQuotes, some } from "../../../text/words.ts";
import { given } from "../tally/answers.ts";
import type { Comparison, Switch } from "../tally/comparison.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";
import { gapsIn } from "./verdict.ts";
import { shownGroups, subjectOf, yesOrNo } from "./wording.ts";

type Compared = Pick<Tally, "comparison" | "groups" | "ladder" | "segments" | "words">;

const SWITCHES_SHOWN = 3;
const REASON_MAX = 300;

const PAIR_COLUMNS = ["a", "b", "pairs", "b minus a", "95% interval", "p", "verdict"];

function pairRow(pair: Pair, style: Style): (string | number)[] {
  const { a, b, n, difference, interval, p, verdict } = pair;
  const range = interval || n < 2 ? span(interval, (value) => signed(value, style)) : "no variation";
  const reading = verdict === "too-close" ? "too close to call" : `${pair[verdict]} is higher`;
  return [a, b, n, gapText(difference, style), range, ...(n ? [pText(p), reading] : ["n/a", "no answers"])];
}

const TESTS = { rate: "exact McNemar test", share: "paired t-test", mean: "paired t-test", money: "paired test" };

/** `tests` is how many the p-values are corrected for. */
export function layoutPairs(pairs: Pair[], style: Style, tests = pairs.length, charts?: TableCharts): Block[] {
  const byOption = pairs[0]?.option !== undefined;
  const corrected = tests > 1 ? `, with Holm's correction for ${tests} tests,` : "";
  const clash = pairs.some(
    ({ interval, margin, verdict }) => interval && isBeyond(interval, margin) === (verdict === "too-close"),
  );
  const margins = [...new Set(given(pairs.map(({ margin }) => margin && marginText(margin, style))))];
  const size = margins.length > 1 ? "the margin, at the pair's mean price" : `a margin of ${margins[0]}`;
  const beyond = margins.length ? `, and the whole interval must lie beyond ${size}` : "";
  const odds = clash ? " An interval is approximate and for one pair alone: where they disagree, go by p." : "";
  const head = byOption ? ["option", ...PAIR_COLUMNS] : PAIR_COLUMNS;
  const rows = pairs.map((pair) => [...given([pair.option]), ...pairRow(pair, style)]);
  const rule = `The ${TESTS[style]}${corrected} decides, at p ≤ 0.05${beyond}. It speaks of this simulation, not of people.`;
  return [...shortTable(head, rows, charts), paragraph(rule + odds)];
}

function gapsChart({ pairs, deciding, measure }: Comparison): Chart {
  const rows = pairs.map(({ a, b, option, difference, interval }, i): IntervalRow => {
    const label = `${option === undefined ? "" : `${option}: `}${b} minus ${a}`;
    return { label, note: gapText(difference, measure), value: difference, interval, isLead: i === deciding };
  });
  const widest = Math.max(0, ...figuresIn(rows).map(Math.abs));
  const step = isFraction(measure) ? 0.1 : 0.5;
  const reach = Math.max(1, Math.ceil(widest / step)) * step;
  const scale: Scale = { domain: [-reach, reach], ticks: isFraction(measure) ? "points" : "signed" };
  const caption = `The gap over the same cards. ${BAND_CAPTION} The stroke marks no difference.`;
  return { type: "intervals", rows, scale, caption, reference: 0 };
}

function layoutSwitches(comparison: Comparison, { who }: Words): Block[] {
  const { switched, measure } = comparison;
  const pair = decidingPair(comparison);
  const writeScore = measure === "rate" ? yesOrNo : figure;
  const said = (card: Switch, side: "a" | "b"): string => {
    const { value, why } = card[side];
    const answer = typeof value === "string" ? inQuotes(value) : writeScore(value);
    return `${answer} to ${inQuotes(pair[side])}${why ? ` (${inQuotes(clip(why, REASON_MAX))})` : ""}`;
  };
  return (["b", "a"] as const).flatMap((side) => {
    const [other, units] = side === "b" ? (["a", pair.forB] as const) : (["b", pair.forA] as const);
    const shown = switched.filter(({ toward }) => toward === side).slice(0, SWITCHES_SHOWN);
    if (shown.length === 0) return [];
    const [yes, no] = pair.option === undefined ? ["yes", "no"] : [inQuotes(pair.option), "not"];
    const [toward, from] = [pair[side], pair[other]].map(inQuotes);
    const how = measure === "rate" ? `${yes} to ${toward} but ${no} to` : `higher for ${toward} than for`;
    return [
      heading(3, `Who switched: ${count(units, who)} answered ${how} ${from}`),
      list(shown.map((card) => `${card.unit} said ${said(card, side)} and ${said(card, other)}.`)),
    ];
  });
}

function layoutSegments({ field, segments, pairs, deciding, measure }: Comparison, groups: Tally["groups"]): Block[] {
  const { a, b, option } = pairs[deciding] as Pair;
  const rows = shownGroups(groups, segments).map(([name, { n, valueA, valueB, difference }]) => {
    return [name, n, levelAmong(valueA, n, measure), levelAmong(valueB, n, measure), gapText(difference, measure)];
  });
  if (rows.length === 0) return [];
  const title = option === undefined ? "By segment" : `By segment, for ${subjectOf(field, { option })}`;
  const head = ["group", "pairs", a, b, "difference"];
  return [heading(3, `${title} (exploratory: no part of the verdict)`), ...shortTable(head, rows)];
}

const allTests = ({ pairs, others }: Comparison): number => pairs.length + others.flatMap((test) => test.pairs).length;

/** The surest gaps come first, so that a long table never cuts one off. */
export function layoutOthers(comparison: Comparison): Block[] {
  const rows = comparison.others
    .flatMap(({ field, measure, pairs }) => pairs.map((pair) => ({ field, measure, pair })))
    .sort((x, y) => x.pair.p - y.pair.p)
    .map(({ field, measure, pair }) => [subjectOf(field, pair), ...pairRow(pair, measure)]);
  if (rows.length === 0) return [];
  const tests = shortTable(["field", ...PAIR_COLUMNS], rows);
  const rule = paragraph(`Each p has Holm's correction for the ${allTests(comparison)} tests of all fields.`);
  return [heading(2, "Comparison: the other fields"), details("The tests, field by field", [...tests, rule])];
}

export const layoutDropped = (dropped: string[]): Block[] =>
  dropped.length ? [paragraph(`Only complete pairs count. Dropped (${dropped.length}): ${some(dropped)}.`)] : [];

/** A ladder's own field is laid out by `layoutLadders`: that the lowest price sells most is no verdict. */
const leadsLadder = ({ comparison, ladder }: Compared): boolean => comparison?.field === ladder?.field;

/** What the tests found on the other questions, and the cards that changed sides. */
export function layoutDifferences(compared: Compared): Block[] {
  const { comparison, words, ladder } = compared;
  if (!comparison) return [];
  const gaps = gapsIn(words, comparison.others);
  const switches = leadsLadder(compared) ? [] : layoutSwitches(comparison, words);
  const none = comparison.others.length ? [paragraph("On no other question is one clearly above another.")] : [];
  const found = [...(gaps.length ? [list(gaps)] : none), ...switches];
  return found.length ? [heading(2, `Where the ${ladder ? "prices" : "versions"} differ`), ...found] : [];
}

/** The tests, for the method. */
export function layoutComparison(compared: Compared): Block[] {
  const { comparison, groups, segments } = compared;
  if (!comparison) return [];
  const { field, pairs, measure, primary, dropped } = comparison;
  if (leadsLadder(compared)) return layoutOthers(comparison);
  const tests = primary ? pairs.length : allTests(comparison);
  return [
    heading(2, `Comparison: ${field}`),
    // The table holds the p-values and verdicts, so it stays open.
    ...layoutPairs(pairs, measure, tests, { charts: [gapsChart(comparison)], staysOpen: true }),
    ...layoutDropped(dropped),
    ...(segments?.preferences.length ? [] : layoutSegments(comparison, groups)),
    ...layoutOthers(comparison),
  ];
}
