import type { Interval } from "../../../analysis/describe.ts";
import { BAND_CAPTION, type Chart, numberScale, SHARE_SCALE } from "../../../render/chart.ts";
import { type Block, heading, list, paragraph, table } from "../../../render/doc.ts";
import { gapText, isFraction, level, roundLevel, span } from "../../../render/figures.ts";
import { count, inQuotes } from "../../../text/words.ts";
import type { Calibration } from "../tally/calibration.ts";
import type { Tally } from "../tally/tally.ts";
import { askIn } from "./wording.ts";

/** From this many people on, the interval's coverage has been measured. */
const ENOUGH_PEOPLE = 10;

/** Whether the bias is more than the people's margin and the panel's own noise together. */
function isClear({ bias, estimate, interval, simulated, simulatedOnly }: Calibration): boolean {
  const reach = (value: number, [low, high]: Interval, upward: boolean): number =>
    upward ? high - value : value - low;
  const own = simulatedOnly.interval ? reach(simulated, simulatedOnly.interval, bias < 0) : 0;
  return interval !== null && Math.abs(bias) > Math.hypot(own, reach(estimate, interval, bias > 0));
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
export function errorOfWhole({ wholeCalibration: whole, words }: Tally): string | undefined {
  if (!whole) return undefined;
  const { real, field, measure, bias, simulated, estimate, variant, offer = variant } = whole;
  const size = isFraction(measure) ? count(Math.round(Math.abs(bias) * 100), "point") : level(Math.abs(bias), measure);
  const on = inQuotes(askIn(words, field)) + (offer ? ` for ${inQuotes(offer)}` : "");
  const figures = `${roundLevel(simulated, measure)} against an estimated ${roundLevel(estimate, measure)}`;
  const chance = isClear(whole) ? "" : ", which chance could explain";
  const error = `the whole panel was ${size} too ${bias > 0 ? "high" : "low"} on ${on} (${figures})${chance}`;
  return `By the answers of ${real} real people, ${error}. No figure here is corrected for that.`;
}

export function layoutCalibration({ calibration }: { calibration?: Calibration }): Block[] {
  if (!calibration) return [];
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
  return [heading(2, "Beside real people"), table(head, cells, { charts }), list(remarks(calibration))];
}

export function calibrationMethod({ calibration }: { calibration?: Calibration }): Block[] {
  if (!calibration) return [];
  const text =
    calibration.method === "ppi++"
      ? `${calibration.field} is corrected by prediction-powered inference (PPI++).`
      : `To correct ${calibration.field} by real answers, deal the panel with --population.`;
  return [paragraph(text)];
}
