import { higherFirst } from "../../../analysis/pairs.ts";
import { decidingPair } from "../../../analysis/ranking.ts";
import { type Doc, notice } from "../../../render/doc.ts";
import { isFraction, level, marginText, span } from "../../../render/figures.ts";
import { count, either, inQuotes, some, wholePercent, withStop } from "../../../text/words.ts";
import { keyFigureOf } from "../survey/view.ts";
import { given } from "../tally/answers.ts";
import type { Bias } from "../tally/bias.ts";
import type { Calibration } from "../tally/calibration.ts";
import type { Tally } from "../tally/tally.ts";
import { measuredErrors, plainAudits } from "./audits.ts";
import { errorOfWhole } from "./calibration.ts";
import { askIn, groupText } from "./wording.ts";

// How far a result can be trusted, for a reader. The method has the same in full.

const SHOWN = 5;

/** The figures are those of docs/accuracy.md. */
const RECORD = {
  shares:
    "In tests with a strong model, this method missed real purchase rates by 5 points on average, and often by more than its range.",
  votes:
    "In tests with a strong model, asking one by one like this missed real purchase rates by 18 points on average.",
};

export const orMore = (items: string[], noun: string): string[] =>
  items.length > SHOWN ? [...items.slice(0, SHOWN), `And ${count(items.length - SHOWN, `more ${noun}`)}.`] : items;

function gapRange({ comparison, ladder, words, calibrations, units }: Tally): string | undefined {
  const pair = comparison && decidingPair(comparison);
  if (!comparison || comparison.field === ladder?.field || !pair?.interval) return undefined;
  const { measure, field, primary } = comparison;
  const { interval, margin } = pair;
  const [low, high] = (pair.difference ?? 0) > 0 ? interval : [-interval[1], -interval[0]];
  const show = (gap: number): string =>
    isFraction(measure) ? String(Math.round(gap * 100) || 0) : level(gap, measure);
  const range = `${show(low)} to ${show(high)}${isFraction(measure) ? " points" : ""}`;
  const [ahead, behind] = higherFirst(pair, pair.a, pair.b).map(inQuotes);
  const isClose = pair.verdict === "too-close";
  // The headline may then be about another question.
  const on = isClose && !primary && comparison.others.length ? ` on ${inQuotes(askIn(words, field))}` : "";
  const wording = margin ? ` Wording alone can move it by ${marginText(margin, measure)}.` : "";
  const rough = isClose && low > (margin ?? 0) ? " That range is rough: a stricter check cannot rule out chance." : "";
  const base = pair.n < units.total ? ` It counts only the ${count(pair.n, words.who)} who answered for both.` : "";
  const lead = calibrations ? "In the simulation alone, the lead" : "The lead";
  return `${lead} of ${ahead} over ${behind}${on} could be from ${range} (95% range).${base}${wording}${rough}`;
}

/** Whether real people answered the question that leads. */
const isCalibrated = ({ primary, rate }: Tally, calibrations: Calibration[] = []): boolean =>
  calibrations.some(({ field }) => field === (primary ?? rate?.field));

function levelRange(tally: Tally): string | undefined {
  const { questions, primary = "", rate, variants, calibrations } = tally;
  const leading = questions?.[primary];
  const interval = leading ? leading.interval : rate?.all.interval;
  const show = (leading && keyFigureOf(leading)?.show) ?? wholePercent;
  const isOtherField = !leading && primary && primary !== rate?.field;
  if (!interval || variants || isCalibrated(tally, calibrations) || isOtherField) return undefined;
  const opening = calibrations ? "For the figure that is only simulated, another" : "Another";
  return `${opening} panel like it could give ${span(interval, show)} (95% range).`;
}

function turnout({ units, words }: Tally): string | undefined {
  const lost = units.skipped.length - units.owed;
  if (!lost) return undefined;
  const owed = units.owed ? `, ${units.owed} of which may still answer` : "";
  return `Not counted, for want of a valid answer: ${units.skipped.length} of ${count(units.total, words.who)}${owed}.`;
}

/** The range of the answer, and the model's error where that is known. */
export function caveatsOf(tally: Tally): string[] {
  const ofWhole = tally.wholeCalibrations?.map((whole) => errorOfWhole(tally.words, whole)) ?? [];
  return given([...ofWhole, gapRange(tally) ?? levelRange(tally), ...measuredErrors(tally.audits)]);
}

export function trustPoints(tally: Tally): string[] {
  const { audits, method, units, jurors, answeredBy } = tally;
  if (units.valid === 0) return given([turnout(tally)]);
  const isMeasured = isCalibrated(tally, tally.calibrations ?? tally.wholeCalibrations);
  const record = audits && !isMeasured && measuredErrors(audits).length === 0 ? RECORD[method] : undefined;
  const alike =
    jurors && answeredBy.length === 1 ? "One model played every juror, so they tend to err together." : undefined;
  return given([...caveatsOf(tally), record, ...plainAudits(audits), alike, turnout(tally)]);
}

function biasTexts({ bias, words }: Tally): string[] {
  const on = (check: Bias["check"]): string => {
    const asks = bias.flatMap((own) => (own.check === check && own.field ? inQuotes(askIn(words, own.field)) : []));
    return asks.length > 2 ? some(asks, 2) : either(asks, "and");
  };
  const texts: Record<Bias["check"], string> = {
    "card-ignored": `Every ${words.who} was told the same thing, so they are not varied.`,
    unanimous: `Nearly all gave the same answer to ${on("unanimous")}, which real people seldom do.`,
    "near-identical": "Many of the written answers are nearly the same, so the panel is not varied.",
    position: `The order of the options may have swayed the answers to ${on("position")}`,
    "models-disagree": "The models disagree, so the result depends on which one is asked.",
  };
  return [...new Set(bias.map(({ check }) => withStop(texts[check])))];
}

/** Whatever should make a reader trust the result less. */
export function layoutCautions(tally: Tally): Doc {
  const { units, audience, comparison, best, warnings, words, groups } = tally;
  const bunches = units.bunched.map(
    (own) => `${groupText(groups, own.field, own.value)} (${own.skipped} of ${own.of})`,
  );
  const mixed = comparison?.mixedModels;
  const cautions = [
    bunches.length && `Missing answers bunch in ${some(bunches, 3)}, so the result leans on the other groups.`,
    audience?.sent === false && "Those who answered were not told of this audience.",
    mixed && `The comparison leaves out ${count(mixed, words.who)} whose versions were answered by different models.`,
    best?.mixedModels &&
      `Demand and revenue leave out ${count(best.mixedModels, words.who)} that more than one model answered.`,
    biasTexts(tally).join(" ") || undefined,
    ...orMore(warnings, "warning"),
  ];
  return cautions.filter((text) => typeof text === "string").map(notice);
}
