import type { Interval } from "../../../analysis/describe.ts";
import type { Chart } from "../../../render/chart.ts";
import { BAND_CAPTION, numberScale, SHARE_SCALE } from "../../../render/chart.ts";
import { type Block, heading, list, table } from "../../../render/doc.ts";
import { gapText, level, span } from "../../../render/figures.ts";
import { count } from "../../../text/words.ts";
import type { Calibration, Estimate } from "../tally/calibration.ts";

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
    "Nothing is corrected: cards dealt from a profile are nobody in particular, so no real answer pairs with a " +
    "simulated one. For a correction, deal the panel with --population.";
  return [
    `The panel's bias is ${gapText(bias, measure)}${interval ? `, ${reading}` : ""}.`,
    method === "ppi++" ? value : uncorrected,
    "This holds only if the people are a random sample of those you care about.",
    ...(blank
      ? [`${count(blank, "row")} had no answer. If those people differ from the rest, the figure is off.`]
      : []),
    ...(real < ENOUGH_PEOPLE ? [`With fewer than ${ENOUGH_PEOPLE} people, the interval can be too narrow.`] : []),
  ];
}

function calibrationChart({ measure, simulatedOnly, realOnly, estimate, interval, method }: Calibration): Chart {
  const corrected = method === "ppi++" ? [{ label: "corrected", value: estimate, interval, isLead: true }] : [];
  const estimates = [{ label: "simulated only", ...simulatedOnly }, { label: "real only", ...realOnly }, ...corrected];
  const rows = estimates.map((row) => ({ ...row, note: level(row.value, measure) }));
  return {
    type: "intervals",
    rows,
    scale: measure === "rate" ? SHARE_SCALE : numberScale(rows),
    caption: BAND_CAPTION,
  };
}

export function layoutCalibration({ calibration }: { calibration?: Calibration }): Block[] {
  if (!calibration) return [];
  const { field, measure, real, units, estimate, interval, method } = calibration;
  const show = (value: number): string => level(value, measure);
  const row = (name: string, among: string, figure: Estimate): string[] => {
    return [name, among, show(figure.value), figure.interval ? span(figure.interval, show) : "no variation"];
  };
  const rows = [
    row("simulated only", count(units, "unit"), calibration.simulatedOnly),
    row("real only", `${real} people`, calibration.realOnly),
    ...(method === "ppi++" ? [row("corrected (PPI++)", "both", { value: estimate, interval })] : []),
  ];
  return [
    heading(2, `Real people: ${field}`),
    table(["figure", "from", measure, "95% interval"], rows, { charts: [calibrationChart(calibration)] }),
    list(remarks(calibration)),
  ];
}
