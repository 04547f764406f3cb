import { clearestOf, higherFirst, type Pair } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { levelAmong, marginText, type Style } from "../../../render/figures.ts";
import { MAX_UNITS } from "../../../spec/source.ts";
import { count, either, inQuotes, wholePercent, withStop } from "../../../text/words.ts";
import type { Comparison, FieldTests } from "../tally/comparison.ts";
import type { Words } from "../tally/words.ts";
import { askIn, figureText } from "./wording.ts";

// What the tests between versions decided, in sentences.

function sides(pair: Pair, style: Style): { names: [string, string]; values: [string, string] } {
  const level = (value: number | null): string => levelAmong(value, pair.n, style, wholePercent);
  return {
    names: higherFirst(pair, inQuotes(pair.a), inQuotes(pair.b)),
    values: higherFirst(pair, level(pair.valueA), level(pair.valueB)),
  };
}

/** What would settle a close call. With `hasGaps`, other tests found a gap, which the words must not seem to deny. */
export function settling({ who, mostCards }: Words, pair: Pair, style: Style, hasGaps: boolean): string[] {
  const { unitsToSettle, margin, difference } = pair;
  if (margin && difference && unitsToSettle === null)
    return [`A gap within ${marginText(margin, style)} can come from wording alone, however many are asked.`];
  if (unitsToSettle === null) return hasGaps ? [] : ["No gap was seen, which does not show that they are equal."];
  if (unitsToSettle > MAX_UNITS) return [`A gap this small would take more ${who}s than a run can hold.`];
  if (mostCards && unitsToSettle > mostCards)
    return [`A gap this small would take about ${count(unitsToSettle, who)}, and your list has ${mostCards} people.`];
  return [`If that gap is real, about ${count(unitsToSettle, who)} would settle it.`];
}

/** It names both sides at once, since it may follow a close call between two others. */
function higherSentence(words: Words, test: FieldTests, pair: Pair): string {
  const { names, values } = sides(pair, test.measure);
  const higher = figureText(words, test, values[0], pair.option);
  return withStop(`${names[0]} is higher than ${names[1]}: ${higher}, against ${values[1]}`);
}

/** The questions on which a test found a gap, each with its clearest pair, the clearest first. */
function foundGaps(tests: FieldTests[]): { test: FieldTests; pair: Pair }[] {
  const gaps = tests.flatMap((test) => {
    const pair = clearestOf(test.pairs.filter(({ verdict }) => verdict !== "too-close"));
    return pair ? [{ test, pair }] : [];
  });
  return gaps.sort((a, b) => a.pair.unadjustedP - b.pair.unadjustedP);
}

export const gapsIn = (words: Words, tests: FieldTests[]): string[] =>
  foundGaps(tests).map(({ test, pair }) => higherSentence(words, test, pair));

/** Names the question with the clearest gap, and counts the rest. */
export function gapsElsewhere(words: Words, tests: FieldTests[]): string[] {
  const [clearest, ...rest] = foundGaps(tests);
  if (!clearest) return [];
  const { test, pair } = clearest;
  const where = pair.option === undefined ? ` (${sides(pair, test.measure).names[0]} is higher)` : "";
  const more = rest.length ? ` and on ${count(rest.length, "more question")}` : "";
  return [withStop(`There is a clear gap on ${inQuotes(askIn(words, test.field))}${where}${more}`)];
}

function leadVerdict(words: Words, comparison: Comparison, hasGaps: boolean): string[] {
  const { pairs, winner, field, measure } = comparison;
  const pair = decidingPair(comparison);
  const { names, values } = sides(pair, measure);
  const ask = inQuotes(askIn(words, field));
  if (pair.n === 0) return [`No result yet: no ${words.who} has answered ${ask} for both ${either(names, "and")}.`];
  if (pair.verdict === "too-close") {
    const figures = figureText(words, comparison, values.join(" against "), pair.option);
    const close = withStop(`Too close to call between ${either(names, "and")}: ${figures}`);
    return [close, ...settling(words, pair, measure, hasGaps)];
  }
  if (pair.option !== undefined) return [higherSentence(words, comparison, pair)];
  if (winner === null) return [`Too close to call on ${ask}: no version beats all the others.`];
  const verb = measure === "mean" ? "comes out highest" : "wins";
  const rival = pairs.length > 1 ? `its closest rival, ${names[1]}` : names[1];
  const higher = figureText(words, comparison, values[0]);
  return [withStop(`${names[0]} ${verb}: ${higher}, against ${values[1]} for ${rival}`)];
}

/** Two runs' figures, each with its own question. They answer different things, so neither is ahead. */
export function figuresApart(words: [Words, Words], comparison: Comparison): string[] {
  const { a, b, valueA, valueB, n, option } = decidingPair(comparison);
  const told = (name: string, own: Words, value: number | null): string =>
    withStop(
      `In ${name}, ${figureText(own, comparison, levelAmong(value, n, comparison.measure, wholePercent), option)}`,
    );
  return n ? [told(a, words[0], valueA), told(b, words[1], valueB)] : [];
}

/** On the question that leads, and on where else there is a gap. A gap goes before a close call, unless the study chose its lead. */
export function verdictOf(words: Words, comparison: Comparison): string[] {
  const { primary, others } = comparison;
  const isClose = decidingPair(comparison).verdict === "too-close";
  // The two best may be level, and yet both beat a third.
  const ownGaps = isClose ? gapsIn(words, [comparison]) : [];
  const [clearest, ...rest] = foundGaps(others).map(({ test }) => test);
  const lead = [...leadVerdict(words, comparison, ownGaps.length > 0 || clearest !== undefined), ...ownGaps];
  if (clearest && isClose && !primary) return [...gapsIn(words, [clearest]), ...gapsElsewhere(words, rest), ...lead];
  return [...lead, ...gapsElsewhere(words, others)];
}
