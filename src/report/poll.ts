import type { State } from "../plan/state.ts";
import type { Poll } from "../plan/study.ts";
import { calibrationVerdict, finding } from "../tally/finding.ts";
import { cautions, layoutUnits } from "../tally/layout.ts";
import { layoutNoise } from "../tally/layout-comparison.ts";
import { layoutJurors } from "../tally/layout-figures.ts";
import type { Tally } from "../tally/tally.ts";
import { hiddenGroups } from "../tally/wording.ts";
import { notice, paragraph } from "../text/blocks.ts";
import {
  calibrationSection,
  comparisonSection,
  countSections,
  ladderSection,
  modelSection,
  numberSections,
  rateSection,
} from "./figures.ts";
import type { Content } from "./page.ts";
import { quoteSection } from "./quotes.ts";

/** A panel, a jury or a fan-out. */
export function pollContent(study: Poll, state: State, tally: Tally): Content {
  const units = layoutUnits(tally);
  return {
    title: tally.title,
    finding: finding(tally),
    summary: [
      ...(tally.calibration ? [paragraph(calibrationVerdict(tally.calibration))] : []),
      ...units.filter(({ type }) => type !== "list"),
      ...cautions(tally).map(notice),
    ],
    sections: [
      ...rateSection(tally),
      ...(tally.variants ? [] : hiddenGroups(tally.groups)),
      ...calibrationSection(tally),
      ...comparisonSection(tally),
      ...ladderSection(tally),
      ...quoteSection(study, state, tally),
      ...countSections(tally),
      ...numberSections(tally),
      ...layoutJurors(tally),
      ...layoutNoise(tally),
      ...modelSection(tally),
    ],
    failures: units.filter(({ type }) => type === "list"),
  };
}
