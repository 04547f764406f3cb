import { type Block, heading, list, paragraph, table } from "../text/blocks.ts";
import { clip, count, figure, percent, some } from "../text/words.ts";
import type { Comparison, Switch } from "./comparison.ts";
import type { Ladder } from "./ladder.ts";
import type { Measure, Pair } from "./pairs.ts";
import type { Tally } from "./tally.ts";
import { gapText, levelAmong, outOf, pText, shortTable, shownGroups, signed, span } from "./wording.ts";

const SWITCHES_SHOWN = 3;
const REASON_MAX = 300;

const PAIR_COLUMNS = ["a", "b", "pairs", "b minus a", "95% interval", "p", "verdict"];

function pairRow(pair: Pair, measure: Measure): (string | number)[] {
  const { a, b, n, difference, interval, p, verdict } = pair;
  const range = interval || n < 2 ? span(interval, (value) => signed(value, measure)) : "no variation";
  const reading = verdict === "too-close" ? "too close to call" : `${pair[verdict]} is higher`;
  return [a, b, n, gapText(difference, measure), range, pText(p), reading];
}

const TESTS = { rate: "exact McNemar test", mean: "paired t-test" };

function layoutPairs(pairs: Pair[], measure: Measure, test = TESTS[measure]): Block[] {
  const corrected = pairs.length > 1 ? `, with Holm's correction for ${pairs.length} pairs,` : "";
  const atOdds = pairs.some(
    ({ interval, verdict }) => interval && (interval[0] > 0 || interval[1] < 0) === (verdict === "too-close"),
  );
  const odds = atOdds ? " An interval is approximate and for one pair alone: where they disagree, go by p." : "";
  return [
    ...shortTable(
      PAIR_COLUMNS,
      pairs.map((pair) => pairRow(pair, measure)),
    ),
    paragraph(`The ${test}${corrected} decides, at p ≤ 0.05. It speaks of this simulation, not of people.${odds}`),
  ];
}

function layoutSwitches({ switched, pairs, deciding, measure }: Comparison): Block[] {
  const pair = pairs[deciding] as Pair;
  const said = (one: Switch, side: "a" | "b"): string => {
    const { value, why } = one[side];
    const answer = measure === "rate" ? (value ? "yes" : "no") : figure(value);
    return `${answer} to ${pair[side]}${why ? `: "${clip(why, REASON_MAX)}"` : "."}`;
  };
  const directions = [
    ["b", "a", pair.forB],
    ["a", "b", pair.forA],
  ] as const;
  return directions.flatMap(([side, other, units]) => {
    const shown = switched.filter(({ toward }) => toward === side).slice(0, SWITCHES_SHOWN);
    if (shown.length === 0) return [];
    const how = measure === "rate" ? `yes to ${pair[side]} but no to` : `higher for ${pair[side]} than for`;
    return [
      heading(3, `Who switched: ${count(units, "unit")} answered ${how} ${pair[other]}`),
      list(shown.map((one) => `${one.unit} said ${said(one, side)} And ${said(one, other)}`)),
    ];
  });
}

function layoutExploratory(
  { segments, numbers, pairs, deciding, measure }: Comparison,
  groups: Tally["groups"],
): Block[] {
  const { a, b } = pairs[deciding] as Pair;
  const bySegment = shownGroups(groups, segments).map(([name, { n, valueA, valueB, difference }]) => {
    return [name, n, levelAmong(valueA, n, measure), levelAmong(valueB, n, measure), gapText(difference, measure)];
  });
  const byNumber = Object.entries(numbers).flatMap(([field, tested]) =>
    tested.filter(({ n }) => n > 0).map((pair) => [field, ...pairRow(pair, "mean").slice(0, -1)]),
  );
  const section = (title: string, head: string[], rows: (string | number)[][]): Block[] =>
    rows.length ? [heading(3, `${title} (exploratory: no part of the verdict)`), ...shortTable(head, rows)] : [];
  return [
    ...section("By segment", ["group", "pairs", a, b, "difference"], bySegment),
    ...section("Other numbers", ["field", ...PAIR_COLUMNS.slice(0, -1)], byNumber),
  ];
}

const layoutDropped = (dropped: string[]): Block[] =>
  dropped.length
    ? [paragraph(`Only complete pairs count. Dropped for lack of an answer (${dropped.length}): ${some(dropped)}.`)]
    : [];

/** A ladder's comparison is laid out by `layoutLadder`: that the lowest price sells most is no verdict. */
export function layoutComparison({
  comparison,
  groups,
  ladder,
}: Pick<Tally, "comparison" | "groups" | "ladder">): Block[] {
  if (!comparison || ladder) return [];
  return [
    heading(2, `Comparison: ${comparison.field}`),
    ...layoutPairs(comparison.pairs, comparison.measure),
    ...layoutDropped(comparison.dropped),
    ...layoutSwitches(comparison),
    ...layoutExploratory(comparison, groups),
  ];
}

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
    return [name, outOf(demand), span(demand.interval), figure(revenue), span(revenueInterval, figure)];
  });
  return [
    heading(2, `Demand and revenue by ${ladder.context}`),
    table([ladder.context, ladder.field, "95% interval", "revenue per unit", "95% interval"], rows),
    paragraph(
      `Revenue per unit is the ${ladder.context} times the rate. The intervals are the simulation's own noise.`,
    ),
    ...layoutDropped(comparison?.dropped ?? []),
    layoutInconsistent(ladder),
    heading(3, "Revenue per unit, pair by pair"),
    ...layoutPairs(ladder.revenue.pairs, "mean", "paired score test"),
  ];
}

export function layoutNoise({ noise, variants }: Tally): Block[] {
  if (!noise) return [];
  const rows = Object.entries(noise.fields).map(([field, { changed, of, rate }]) => {
    return [field, outOf({ yes: changed, of }), percent(rate)];
  });
  return [
    heading(2, "Noise: the same question again"),
    table(
      [
        "field",
        `units that changed ${variants ? "an answer to any variant" : "their answer"}`,
        "chance that two askings differ",
      ],
      rows,
    ),
    paragraph(
      `Each unit was asked ${noise.repeat} times with nothing changed. It counts once, by its first valid answer: ` +
        "repeats are not more units.",
    ),
  ];
}
