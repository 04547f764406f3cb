import { MAX_UNITS } from "../spec/source.ts";
import { sum } from "../stats/describe.ts";
import { count, either, figure, percent } from "../text/words.ts";
import type { Calibration } from "./calibration.ts";
import type { Comparison } from "./comparison.ts";
import type { Ladder } from "./ladder.ts";
import type { Pair } from "./pairs.ts";
import type { Tally } from "./tally.ts";
import { level, levelAmong, type Style, span, subjectOf } from "./wording.ts";

/** The higher side first. */
function sides({ a, b, valueA, valueB, n, difference }: Pair, style: Style): { names: string[]; values: string } {
  const ordered = <T>(x: T, y: T): T[] => ((difference ?? 0) > 0 ? [y, x] : [x, y]);
  const values = ordered(valueA, valueB).map((value) => levelAmong(value, n, style));
  const over = style === "rate" ? "" : ` over ${count(n, "unit")}`;
  return { names: ordered(a, b), values: values.join(" against ") + over };
}

function settling({ unitsToSettle }: Pair): string {
  if (unitsToSettle === null) return "no gap was seen, which does not show that they are equal";
  if (unitsToSettle > MAX_UNITS) return "a gap this small would take more units than a run can hold";
  return `if that gap is real, about ${unitsToSettle} units would settle it`;
}

/** What the test decided. */
export function verdictOf({ pairs, deciding, winner, field, measure }: Comparison): string {
  const pair = pairs[deciding] as Pair;
  if (pair.n === 0) return `Too close to call: no unit has a pair of answers on ${field} for ${pair.a} and ${pair.b}.`;
  const { names, values } = sides(pair, measure);
  const subject = subjectOf(field, pair);
  if (pair.verdict === "too-close")
    return `Too close to call between ${either(names, "and")} on ${subject}: ${values}; ${settling(pair)}.`;
  if (pair.option !== undefined) return `${names[0]} draws ${subject} more often than ${names[1]}: ${values}.`;
  if (winner === null) return `Too close to call on ${field}: no variant beats all.`;
  const rival = `${pairs.length > 1 ? "its closest rival, " : ""}${winner === pair.a ? pair.b : pair.a}`;
  return `${winner} wins ${measure === "rate" ? "on" : "with the higher mean"} ${field}: ${values} for ${rival}.`;
}

export function ladderVerdict({ revenue: { pairs, deciding, winner }, context, n, rungs }: Ladder): string {
  if (n === 0) return `No unit has answered at every ${context} yet.`;
  const pair = pairs[deciding] as Pair;
  if (pairs.every(({ valueA, valueB }) => !valueA && !valueB)) return `None of ${n} units said yes at any ${context}.`;
  const { names, values } = sides(pair, "money");
  if (winner === null)
    return `Too close to call between ${context} ${either(names, "and")}: revenue per unit is ${values}; ${settling(pair)}.`;
  const end = winner === rungs[0]?.name ? "lower" : winner === rungs.at(-1)?.name && "higher";
  const beyond = end ? `; no ${end} ${context} was tried, and one may do better` : "";
  return `Revenue per unit is highest at ${context} ${winner}: ${values} at ${names[1]}${beyond}.`;
}

export function calibrationVerdict({ real, field, measure, variant, method, ...figures }: Calibration): string {
  const show = (value: number): string => level(value, measure);
  const interval = figures.interval ? `95% interval ${span(figures.interval, show)}` : "no variation";
  return (
    `The panel was checked against ${real} people: ${field}${variant ? ` for ${variant}` : ""} is ` +
    `${show(figures.estimate)} ${method === "ppi++" ? "once corrected" : "among them"} (${interval}), ` +
    `where the panel alone gave ${show(figures.simulated)}.`
  );
}

function plainResult({ rate, counts, numbers, kind, units }: Tally): string {
  const who = kind === "jury" ? "jurors" : kind === "panel" ? "simulated units" : "units";
  if (rate?.all.of)
    return `${rate.field}: ${rate.all.yes} of ${rate.all.of} ${who} (${percent(rate.all.rate)}) said yes.`;
  for (const [field, { all }] of Object.entries(counts)) {
    const chosen = Object.entries(all).filter(([, times]) => times > 0);
    const leading = chosen.sort((a, b) => b[1] - a[1]).map(([option, times]) => `${times} ${option}`);
    const shown = leading.length > 5 ? [...leading.slice(0, 4), `${leading.length - 4} other options`] : leading;
    const of = sum(Object.values(all));
    if (of) return `${field}, among ${of} ${who}: ${either(shown, "and")}.`;
  }
  for (const [field, { all }] of Object.entries(numbers))
    if (all.count) return `${field}: a median of ${figure(all.median)} among ${all.count} ${who}.`;
  return `${units.valid} of ${units.total} ${who} answered.`;
}

/** The result in one sentence. */
export function finding(tally: Tally): string {
  const { ladder, comparison, variants, units } = tally;
  if (ladder) return ladderVerdict(ladder);
  if (comparison) return verdictOf(comparison);
  if (variants) return `The ${variants.length} variants are set side by side: the tally counts no field to test.`;
  return units.valid ? plainResult(tally) : "No unit has given a valid answer yet.";
}
