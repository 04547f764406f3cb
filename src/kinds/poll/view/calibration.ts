import { groupBy } from "../../../analysis/describe.ts";
import { BAND_CAPTION, type Chart, numberScale, SHARE_SCALE } from "../../../render/chart.ts";
import { type Block, heading, list, paragraph, table } from "../../../render/doc.ts";
import { gapText, isFraction, level, roundLevel, span } from "../../../render/figures.ts";
import { count, inQuotes, withStop } from "../../../text/words.ts";
import type { Calibration } from "../tally/calibration.ts";
import type { Tally } from "../tally/tally.ts";
import type { Words } from "../tally/words.ts";
import { askIn } from "./wording.ts";

/** From this many people on, the interval's coverage has been measured. */
const ENOUGH_PEOPLE = 10;
const TITLE = "Beside real people";

type Estimate = Calibration["realOnly"];

/** Whether two figures lie further apart than their ranges reach together. */
function areApart(a: Estimate, b: Estimate): boolean {
  const reach = ({ value, interval }: Estimate, toward: Estimate): number =>
    interval ? Math.abs(interval[toward.value > value ? 1 : 0] - value) : 0;
  return Math.abs(a.value - b.value) > Math.hypot(reach(a, b), reach(b, a));
}

const estimateOf = ({ estimate, interval }: Calibration): Estimate => ({ value: estimate, interval });

/** Whether the bias is more than the people's margin and the panel's own noise together. */
const isClear = (own: Calibration): boolean => own.interval !== null && areApart(own.simulatedOnly, estimateOf(own));

const seenBy = ({ variant, offer = variant }: Calibration): string => inQuotes(offer ?? "");

/** The question that was answered, and what the people saw. */
const subjectText = (words: Words, own: Calibration): string =>
  inQuotes(askIn(words, own.field)) + (own.variant ? ` for ${seenBy(own)}` : "");

/** For each question that people answered of several variants: whether the highest is clear of the next. */
export function realRankings(words: Words, calibrations: Calibration[]): string[] {
  return [...groupBy(calibrations, ({ field }) => field)].flatMap(([field, all]) => {
    const [first, next] = all.toSorted((a, b) => b.estimate - a.estimate);
    if (!first || !next) return [];
    const isHigher = first.interval && next.interval && areApart(estimateOf(first), estimateOf(next));
    const [ahead, behind] = [first, next].map(seenBy);
    const verdict = isHigher ? `${ahead} is higher than ${behind}` : `${ahead} and ${behind} are too close to call`;
    return withStop(`By real people's answers, ${verdict} on ${inQuotes(askIn(words, field))}`);
  });
}

function remarks(calibration: Calibration): string[] {
  const { method, measure, interval, bias, worth, real, blank } = calibration;
  const reading = isClear(calibration) ? `so it ran too ${bias > 0 ? "high" : "low"}` : "which chance could explain";
  const value = worth
    ? `The panel was worth about ${count(worth, "more person", "more people")}, beside the ${real} who answered.`
    : `The panel was worth no extra people: the ${real} real answers did all the work.`;
  const uncorrected =
    "Nothing is corrected: the simulated respondents are nobody in particular, so no real answer pairs with a " +
    "simulated one. A correction needs a panel that is drawn from a list of real people.";
  const said = [
    `The panel's bias is ${gapText(bias, measure)}${interval ? `, ${reading}` : ""}.`,
    method === "ppi++" ? value : uncorrected,
    "This holds only if the people are a random sample of those you care about.",
  ];
  if (blank)
    said.push(`${count(blank, "row")} had no answer. If those people differ from the rest, the figure is off.`);
  if (real < ENOUGH_PEOPLE) said.push(`With fewer than ${ENOUGH_PEOPLE} people, the range can be too narrow.`);
  return said;
}

/** What real answers showed of the whole panel, for a view of a part of it. */
export function errorOfWhole(words: Words, whole: Calibration): string {
  const { real, measure, bias, simulated, estimate } = whole;
  const size = isFraction(measure) ? count(Math.round(Math.abs(bias) * 100), "point") : level(Math.abs(bias), measure);
  const on = subjectText(words, whole);
  const figures = `${roundLevel(simulated, measure)} against an estimated ${roundLevel(estimate, measure)}`;
  const chance = isClear(whole) ? "" : ", which chance could explain";
  const error = `the whole panel was ${size} too ${bias > 0 ? "high" : "low"} on ${on} (${figures})${chance}`;
  return `By the answers of ${real} real people, ${error}. No figure here is corrected for that.`;
}

export function layoutCalibration(calibration: Calibration, title = TITLE): Block[] {
  const { measure, real, units, estimate, interval, method, simulatedOnly, realOnly } = calibration;
  const show = (value: number): string => level(value, measure);
  const estimates = [
    { label: "simulated only", from: count(units, "simulated answer"), ...simulatedOnly, isLead: false },
    { label: "real only", from: `${real} people`, ...realOnly, isLead: false },
  ];
  if (method === "ppi++") estimates.push({ label: "corrected", from: "both", value: estimate, interval, isLead: true });
  const cells = estimates.map(({ label, from, value, interval }) => {
    return [label, from, show(value), interval ? span(interval, show) : "no variation"];
  });
  const rows = estimates.map((row) => ({ ...row, note: show(row.value) }));
  const scale = isFraction(measure) ? SHARE_SCALE : numberScale(rows);
  const charts: Chart[] = [{ type: "intervals", rows, scale, caption: BAND_CAPTION }];
  const head = ["figure", "from", "result", "95% range"];
  return [heading(2, title), table(head, cells, { charts }), list(remarks(calibration))];
}

export function layoutCalibrations({ calibrations = [], words }: Tally): Block[] {
  const titleOf = (own: Calibration): string =>
    calibrations.length > 1 ? `${TITLE}: ${subjectText(words, own)}` : TITLE;
  return calibrations.flatMap((own) => layoutCalibration(own, titleOf(own)));
}

export function calibrationMethod(calibrations: Calibration[] = []): Block[] {
  const texts = calibrations.map(({ method, field }) =>
    method === "ppi++"
      ? `${field} is corrected by prediction-powered inference (PPI++).`
      : `To correct ${field} by real answers, deal the panel with --population.`,
  );
  return [...new Set(texts)].map(paragraph);
}
