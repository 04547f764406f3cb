import { higherFirst, type Pair } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { roundLevel, span } from "../../../render/figures.ts";
import { capitalized, count, either, inQuotes, wholePercent, withStop } from "../../../text/words.ts";
import { questionHeadline } from "../survey/view.ts";
import type { Calibration } from "../tally/calibration.ts";
import { countedIn } from "../tally/figures.ts";
import type { Ladder, Rung } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";
import { failedAudits } from "./audits.ts";
import { realRankings } from "./calibration.ts";
import { splitHeadline } from "./segments.ts";
import { gapsElsewhere, gapsIn, settling, verdictOf } from "./verdict.ts";
import { askIn, figureText, moneyOf } from "./wording.ts";

// The answer, in sentences. The first can stand alone.

const opened = (opening: string, sentence: string): string =>
  `${opening}, ${sentence.charAt(0).toLowerCase()}${sentence.slice(1)}`;

/** A warning where the best price is at an end of the ladder. */
function untried(price: string, { rungs, context }: Ladder): string[] {
  const end = price === rungs[0]?.name ? "lower" : price === rungs.at(-1)?.name && "higher";
  return end ? [`No ${end} ${context} was tried, and one may do better.`] : [];
}

const perPerson = (ladder: Ladder, pair: Pair): [string, string] =>
  higherFirst(pair, moneyOf(ladder)(pair.valueA), moneyOf(ladder)(pair.valueB));

function ladderVerdict(words: Words, ladder: Ladder, hasGaps: boolean): string[] {
  const { revenue, context, n, rungs, canPrice } = ladder;
  if (n === 0) return [`No ${words.who} has answered at every ${context} yet.`];
  const demandAt = (price?: string): string =>
    wholePercent(rungs.find(({ name }) => name === price)?.demand.rate ?? null);
  if (!canPrice) {
    const ends = [rungs[0], rungs.at(-1)].map((rung) => `${demandAt(rung?.name)} at ${rung?.name}`);
    const demand = withStop(capitalized(figureText(words, ladder, either(ends, "and"))));
    return [`No best ${context} can be named, since that takes a forecast.`, demand];
  }
  const pair = decidingPair(revenue);
  if (revenue.pairs.every(({ valueA, valueB }) => !valueA && !valueB))
    return [`None of ${count(n, words.who)} said yes at any ${context}.`];
  const [best, next] = higherFirst(pair, pair.a, pair.b);
  const [most, less] = perPerson(ladder, pair);
  if (revenue.winner === null) {
    const close = `Too close to call on ${context}, between ${best} and ${next}: they bring in ${most} and ${less} for each person asked.`;
    return [close, ...settling(words, pair, "money", hasGaps)];
  }
  return [
    `The ${context} that brings in most is ${best}: ${most} for each person asked, against ${less} at ${next}.`,
    withStop(`At ${best}, ${figureText(words, ladder, demandAt(best))}`),
    ...untried(best, ladder),
  ];
}

/** Which version and price bring in most, in a run that has both. */
function offerVerdict({ best, ladders: [ladder] = [], cut, words }: Tally): string[] {
  if (!best || !ladder) return [];
  const { context, n, canPrice } = ladder;
  if (n === 0) return [`No ${words.who} has answered for every version at every ${context} yet.`];
  const cause = cut?.variesByPrice ? `they were chosen by what they said at one ${context}` : "that takes a forecast";
  if (!canPrice) return [`No best ${context} can be named, since ${cause}.`];
  const [leader, rival] = [best.leader, best.rival].map(({ version, price }) => `${inQuotes(version)} at ${price}`);
  const [most, less] = perPerson(ladder, best.pair);
  if (best.winner === null)
    return [`On revenue, ${leader} and ${rival} are too close to call: ${most} against ${less} for each person asked.`];
  return [
    `${leader} brings in most: ${most} for each person asked, against ${less} for ${rival}.`,
    ...untried(best.leader.price, ladder),
  ];
}

/** A warning where the version that leads at the compared price is behind at another. */
function reversal({ comparison, ladders = [] }: Tally): string[] {
  const pair = comparison && decidingPair(comparison);
  if (!pair?.difference || comparison?.field !== ladders[0]?.field) return [];
  const [leader, rival] = higherFirst(pair, pair.a, pair.b);
  const rungsOf = (name: string): Rung[] => ladders.find(({ version }) => version === name)?.rungs ?? [];
  const gaps = rungsOf(leader).map(({ name, demand }, i) => {
    const [own, other] = [demand.rate ?? 0, rungsOf(rival)[i]?.demand.rate ?? 0];
    return { name, own, other, behind: other - own };
  });
  const [worst] = gaps.sort((a, b) => b.behind - a.behind);
  if (!worst || worst.behind <= (pair.margin ?? 0)) return [];
  const figures = `${wholePercent(worst.other)} against ${wholePercent(worst.own)}`;
  return [
    `The order may turn with the ${ladders[0]?.context}: at ${worst.name}, ${inQuotes(rival)} is ahead, ${figures}.`,
  ];
}

export function calibrationVerdict(words: Words, calibration: Calibration): string {
  const { real, measure, variant, offer = variant, method, estimate, interval, simulated } = calibration;
  const show = (value: number): string => roundLevel(value, measure);
  const range = interval ? `95% range ${span(interval, show)}` : "no variation";
  const opening = method === "ppi++" ? `Corrected by the answers of ${real} real people` : `Among ${real} real people`;
  const shown = offer ? ` who saw ${inQuotes(offer)}` : "";
  const [figure, told] =
    method === "ppi++" ? [`an estimated ${show(estimate)}`, "share" as const] : [show(estimate), "rate" as const];
  const result = figureText(words, { ...calibration, measure: measure === "mean" ? measure : told }, figure);
  return `${opening}${shown}, ${result} (${range}), where the simulation alone gave ${show(simulated)}.`;
}

/** The result of the first field that anyone answered, the primary one before the others. */
function plainResult(tally: Tally): { text: string; field?: string } {
  const { primary, units, words, method } = tally;
  if (units.valid === 0) return { text: `No ${words.who} has given a valid answer yet.` };
  const leading = tally.questions?.[primary ?? ""];
  const answer = leading && questionHeadline(leading, tally);
  if (answer) return { text: withStop(answer), field: primary };
  const counted = countedIn(tally, method);
  for (const { name, counting, split } of [...counted.filter(({ name }) => name === primary), ...counted]) {
    const text = counting.headline(inQuotes(askIn(words, name)), split.all, words.who);
    if (text) return { text: withStop(text), field: name };
  }
  return { text: `${units.valid} of ${count(units.total, words.who)} answered.` };
}

function versionsResult(tally: Tally): string[] {
  const { ladder, comparison, comparedAt, variants = [], words } = tally;
  if (!comparison)
    return [`The ${variants.length} versions are set side by side: no question is counted that could rank them.`];
  if (!ladder) {
    const [first = "", ...rest] = verdictOf(words, comparison);
    const lead = comparedAt ? opened(`At ${comparedAt.name}`, first) : first;
    return [lead, ...rest, ...reversal(tally), ...offerVerdict(tally)];
  }
  const revenue = ladderVerdict(words, ladder, gapsIn(words, [comparison, ...comparison.others]).length > 0);
  return comparison.field === ladder.field
    ? [...revenue, ...gapsElsewhere(words, comparison.others)]
    : [...verdictOf(words, comparison), ...revenue];
}

/** What people said comes before what the simulation says, and replaces it where both are the same figure. */
function resultOf(tally: Tally): string[] {
  const { calibrations, variants, words } = tally;
  const plain = variants ? undefined : plainResult(tally);
  const [first = "", ...rest] = plain ? [plain.text] : versionsResult(tally);
  const split = splitHeadline(tally);
  const simulated = split ? [split, opened("Over all groups", first), ...rest] : [first, ...rest];
  if (tally.wholeCalibrations) return [`Simulated only: ${simulated[0]}`, ...simulated.slice(1)];
  if (!calibrations) return simulated;
  const isLeading = ({ field }: Calibration): boolean => field === (plain?.field ?? tally.comparison?.field);
  const ordered = calibrations.toSorted((a, b) => Number(isLeading(b)) - Number(isLeading(a)));
  const checked = [...realRankings(words, ordered), ...ordered.map((own) => calibrationVerdict(words, own))];
  // Each item may become a paragraph, so all that the mark covers is one.
  const marked = `Simulated only: ${simulated.join(" ")}`;
  return plain && ordered.some(isLeading) ? checked : [...checked, marked];
}

/** Opens a result with the warning that it may still change. */
export function soFar(text: string, { planned, owed }: Tally["answers"]): string {
  return owed ? `Unfinished, with ${owed} of ${count(planned, "answer")} still owed. So far: ${text}` : text;
}

export function headlineOf(tally: Tally): [string, ...string[]] {
  const [first = "", ...rest] = resultOf(tally);
  return [[...failedAudits(tally.audits), soFar(first, tally.answers)].join(" "), ...rest];
}
