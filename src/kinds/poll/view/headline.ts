import { clearestOf, type Pair } from "../../../analysis/pairs.ts";
import { isFraction, levelAmong, marginText, roundLevel, type Style, span } from "../../../render/figures.ts";
import { MAX_UNITS } from "../../../spec/source.ts";
import { count, either, some, wholePercent } from "../../../text/words.ts";
import { keyFigureOf, questionHeadline } from "../survey/view.ts";
import type { Calibration } from "../tally/calibration.ts";
import type { Comparison, FieldTests } from "../tally/comparison.ts";
import { countedIn } from "../tally/figures.ts";
import type { Ladder } from "../tally/ladder.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { failedAudits, measuredErrors } from "./audits.ts";
import { splitHeadline } from "./segments.ts";
import { comparedText, subjectOf } from "./wording.ts";

const GAPS_SPELT_OUT = 2;

/** A result in words, and the answer fields that it is about. */
interface Headline {
  text: string;
  fields: string[];
}

const joined = (findings: Headline[]): Headline => ({
  text: findings.map(({ text }) => text).join(" "),
  fields: [...new Set(findings.flatMap(({ fields }) => fields))],
});

interface Sides {
  names: string[];
  values: string;
  /** How many units the values are over, unless they say so themselves. */
  over: string;
}

/** The higher side first. */
function sides({ a, b, valueA, valueB, n, difference }: Pair, style: Style): Sides {
  const ordered = <T>(x: T, y: T): T[] => ((difference ?? 0) > 0 ? [y, x] : [x, y]);
  const values = ordered(valueA, valueB).map((value) => levelAmong(value, n, style, wholePercent));
  const over = style === "rate" ? "" : `, over ${count(n, "unit")}`;
  return { names: ordered(a, b), values: values.join(" against "), over };
}

/** What would settle a close call. With `hasGaps`, other tests found a gap, which the words must not seem to deny. */
function settling({ unitsToSettle, margin, difference }: Pair, style: Style, hasGaps: boolean): string {
  if (margin && difference && unitsToSettle === null)
    return `; a gap within ${marginText(margin, style)} can come from wording alone, however many units are asked`;
  if (unitsToSettle === null) return hasGaps ? "" : "; no gap was seen, which does not show that they are equal";
  if (unitsToSettle > MAX_UNITS) return "; a gap this small would take more units than a run can hold";
  return `; if that gap is real, about ${unitsToSettle} units would settle it`;
}

function gapSentence({ field, measure }: FieldTests, pair: Pair): string {
  const { names, values, over } = sides(pair, measure);
  if (pair.option !== undefined)
    return `${names[0]} draws ${subjectOf(field, pair)} more often than ${names[1]}: ${values}${over}.`;
  const more = isFraction(measure) ? "more yeses on" : "a higher mean";
  return `${names[0]} has ${more} ${field} than ${names[1]}: ${values}${over}.`;
}

/** The fields on which a test found a gap, the clearest first. */
function gapsIn(tests: FieldTests[]): Headline[] {
  const gaps = tests
    .flatMap((test) => {
      const pair = clearestOf(test.pairs.filter(({ verdict }) => verdict !== "too-close"));
      return pair ? [{ p: pair.unadjustedP, text: gapSentence(test, pair), fields: [test.field] }] : [];
    })
    .sort((a, b) => a.p - b.p);
  const rest = gaps.slice(GAPS_SPELT_OUT).flatMap(({ fields }) => fields);
  const more = rest.length ? [{ text: `There are gaps on ${some(rest)} too.`, fields: [] }] : [];
  return [...gaps.slice(0, GAPS_SPELT_OUT), ...more];
}

function leadVerdict(comparison: Comparison, hasGaps: boolean): string {
  const { pairs, deciding, winner, field, measure } = comparison;
  const pair = pairs[deciding] as Pair;
  if (pair.n === 0) return `Too close to call: no unit has a pair of answers on ${field} for ${pair.a} and ${pair.b}.`;
  const { names, values, over } = sides(pair, measure);
  const subject = subjectOf(field, pair);
  if (pair.verdict === "too-close")
    return `Too close to call between ${either(names, "and")} on ${subject}: ${values}${over}${settling(pair, measure, hasGaps)}.`;
  if (pair.option !== undefined) return gapSentence(comparison, pair);
  if (winner === null) return `Too close to call on ${field}: no variant beats all.`;
  const rival = `${pairs.length > 1 ? "its closest rival, " : ""}${winner === pair.a ? pair.b : pair.a}`;
  return `${winner} wins ${isFraction(measure) ? "on" : "with the higher mean"} ${field}: ${values} for ${rival}${over}.`;
}

/** What the tests decided: on the field that leads, and wherever else they found a gap. */
export function verdictOf(comparison: Comparison): Headline {
  const { pairs, deciding, field, primary, others } = comparison;
  const isClose = pairs[deciding]?.verdict === "too-close";
  // The two best may be level, and yet both beat a third.
  const [ownGaps, otherGaps] = [gapsIn(isClose ? [comparison] : []), gapsIn(others)];
  const hasGaps = ownGaps.length + otherGaps.length > 0;
  const lead = [{ text: leadVerdict(comparison, hasGaps), fields: [field] }, ...ownGaps];
  return joined(isClose && !primary ? [...otherGaps, ...lead] : [...lead, ...otherGaps]);
}

/** A warning where the best price is at an end of the ladder. */
function untried(price: string, rungs: Ladder["rungs"], context: string): string {
  const end = price === rungs[0]?.name ? "lower" : price === rungs.at(-1)?.name && "higher";
  return end ? `; no ${end} ${context} was tried, and one may do better` : "";
}

function ladderVerdict(
  { revenue: { pairs, deciding, winner }, context, n, rungs, canPrice }: Ladder,
  hasGaps: boolean,
): string {
  if (n === 0) return `No unit has answered at every ${context} yet.`;
  const ends = [rungs[0], rungs.at(-1)].map((rung) => `${wholePercent(rung?.demand.rate ?? null)} at ${rung?.name}`);
  if (!canPrice)
    return `No best ${context} can be named, since that takes a forecast. Demand was ${either(ends, "and")}.`;
  const pair = pairs[deciding] as Pair;
  if (pairs.every(({ valueA, valueB }) => !valueA && !valueB)) return `None of ${n} units said yes at any ${context}.`;
  const { names, values, over } = sides(pair, "money");
  if (winner === null)
    return `Too close to call between ${context} ${either(names, "and")}: revenue per unit is ${values}${over}${settling(pair, "money", hasGaps)}.`;
  const beyond = untried(winner, rungs, context);
  return `Revenue per unit is highest at ${context} ${winner}: ${values} at ${names[1]}${over}${beyond}.`;
}

/** Which version and price bring in most, in a run that has both. */
function offerVerdict({ best, ladders, cut }: Tally): string[] {
  if (!best || !ladders?.[0]) return [];
  const { context, n, rungs, canPrice } = ladders[0];
  const { pair, leader, rival, winner } = best;
  if (n === 0) return [`No unit has answered every version at every ${context} yet.`];
  const cause = cut?.variesByPrice
    ? `the units were chosen by what they said at one ${context}`
    : "that takes a forecast";
  if (!canPrice) return [`No best ${context} can be named, since ${cause}.`];
  const { values, over } = sides(pair, "money");
  if (winner === null)
    return [
      `On revenue per unit, ${leader.name} and ${rival.name} are too close to call: ${values}${over}${settling(pair, "money", true)}.`,
    ];
  return [
    `Revenue per unit is highest for ${winner}: ${values} for ${rival.name}${over}${untried(leader.price, rungs, context)}.`,
  ];
}

export function calibrationVerdict({ real, field, measure, variant, method, ...figures }: Calibration): string {
  const show = (value: number): string => roundLevel(value, measure);
  const interval = figures.interval ? `95% interval ${span(figures.interval, show)}` : "no variation";
  const subject = variant ? `${field} for ${variant}` : field;
  const result = `${show(figures.estimate)} ${method === "ppi++" ? "once corrected" : "among them"} (${interval})`;
  const alone = `where the panel alone gave ${show(figures.simulated)}`;
  return `The panel was checked against ${real} people: ${subject} is ${result}, ${alone}.`;
}

/** The result of the first field that anyone answered, the primary one before the others. */
function plainResult(tally: Tally, who: string): Headline {
  const { primary, units } = tally;
  if (units.valid === 0) return { text: "No unit has given a valid answer yet.", fields: [] };
  const leading = tally.questions?.[primary ?? ""];
  const answer = leading && questionHeadline(leading, tally.method);
  if (primary && answer) return { text: answer, fields: [primary] };
  const counted = countedIn(tally, tally.method);
  for (const { name, counting, split } of [...counted.filter(({ name }) => name === primary), ...counted]) {
    const text = counting.headline(name, split.all, who);
    if (text) return { text, fields: [name] };
  }
  return { text: `${units.valid} of ${units.total} ${who} answered.`, fields: [] };
}

function ladderResult(ladder: Ladder, comparison: Comparison): Headline {
  const hasGaps = gapsIn([comparison, ...comparison.others]).length > 0;
  const revenue = { text: ladderVerdict(ladder, hasGaps), fields: [ladder.field] };
  if (comparison.field !== ladder.field) return joined([verdictOf(comparison), revenue]);
  return joined([revenue, ...gapsIn(comparison.others)]);
}

function simulatedResult(tally: Tally, who: string): Headline {
  const { ladder, comparison, variants } = tally;
  if (comparison) return ladder ? ladderResult(ladder, comparison) : verdictOf(comparison);
  if (!variants) return plainResult(tally, who);
  const text = `The ${variants.length} variants are set side by side: the tally counts no field to test.`;
  return { text, fields: [] };
}

/** Says what a survey's question stands for, where a verdict names it by its id. */
function questionsNamed({ questions, comparison, calibration }: Tally, fields: string[]): string[] {
  return fields.flatMap((field) => {
    const question = comparison || calibration ? questions?.[field] : undefined;
    const counts = question && keyFigureOf(question)?.label;
    return question ? [`Here ${field} is “${question.ask}”${counts ? ` (${counts})` : ""}.`] : [];
  });
}

/** What people said comes before what the simulation says, and replaces it where both are the same figure. */
function calibratedResult(calibration: Calibration, simulated: Headline): Headline {
  const checked = { text: calibrationVerdict(calibration), fields: [calibration.field] };
  if (calibration.variant === undefined && simulated.fields[0] === calibration.field) return checked;
  return joined([checked, { ...simulated, text: `Simulated only: ${simulated.text}` }]);
}

/** Opens a result with the warning that it may still change. */
export function soFar(text: string, { planned, owed }: Tally["answers"]): string {
  return owed ? `Unfinished, with ${owed} of ${count(planned, "answer")} still owed. So far: ${text}` : text;
}

/** The result in a sentence or a few. */
export function headlineOf(tally: Tally, { who }: PollTraits): Headline {
  const simulated = simulatedResult(tally, who);
  const { text, fields } = tally.calibration ? calibratedResult(tally.calibration, simulated) : simulated;
  const compared = tally.comparedAt ? [comparedText(tally.comparedAt)] : [];
  const sentences = [
    ...failedAudits(tally.audits),
    soFar([...compared, ...splitHeadline(tally), text, ...offerVerdict(tally)].join(" "), tally.answers),
    ...questionsNamed(tally, fields),
    ...measuredErrors(tally.audits),
  ];
  return { text: sentences.join(" "), fields };
}
