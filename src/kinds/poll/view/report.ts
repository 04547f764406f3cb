import { sum } from "../../../analysis/describe.ts";
import type { State } from "../../../engine/state.ts";
import { type Block, notice, paragraph } from "../../../render/doc.ts";
import type { Part } from "../../../render/html.ts";
import type { ReportContent } from "../../../render/page.ts";
import type { Poll } from "../definition.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import {
  calibrationSection,
  comparisonSection,
  countSections,
  ladderSection,
  modelSection,
  numberSections,
  rateSection,
} from "./charts.ts";
import { layoutJurors, layoutNoise } from "./figures.ts";
import { headlineOf } from "./headline.ts";
import { quoteSection } from "./sides.ts";
import { cautions, layoutUnits } from "./tally.ts";
import { hiddenGroups } from "./wording.ts";

/** What a field in the finding stands for, since a reader has not seen the definition. */
function question({ definition }: Poll, field: string): Block[] {
  const meaning = definition.answer.fields[field]?.description;
  return meaning ? [paragraph(`“${field}” was asked as: ${meaning}`)] : [];
}

const sectionsOf = (study: Poll, state: State, tally: Tally, traits: PollTraits): Part[] => [
  ...calibrationSection(tally),
  ...rateSection(tally, traits),
  ...(tally.variants ? [] : hiddenGroups(tally.groups)),
  ...ladderSection(tally),
  ...comparisonSection(tally),
  ...quoteSection(study, state, tally),
  ...countSections(tally),
  ...numberSections(tally),
  ...layoutJurors(tally),
  ...layoutNoise(tally),
  ...modelSection(tally),
];

/** A panel, a jury or a fan-out. */
export function pollReport(study: Poll, state: State, tally: Tally, traits: PollTraits): ReportContent {
  // Advice on changing a preset's audience is for whoever ran it, not for whoever is sent the page.
  const units = layoutUnits({ ...tally, audience: tally.audience && { ...tally.audience, stock: false } });
  const answers = sum(tally.answeredBy.map((one) => one.answers));
  const { calls, repeat } = study.manifest;
  // A unit counts by its first valid answer, so a failed repeat skips nobody and would go unseen.
  const repeats =
    repeat > 1 && answers < calls ? [`Over all repeats, ${calls - answers} of ${calls} answers are missing.`] : [];
  const headline = headlineOf(tally, traits);
  return {
    title: tally.title,
    finding: headline.text,
    summary: [
      ...headline.fields.flatMap((field) => question(study, field)),
      ...units.filter(({ type }) => type !== "list"),
      ...cautions(tally).map(notice),
    ],
    sections: answers ? sectionsOf(study, state, tally, traits) : [],
    failures: [...units.filter(({ type }) => type === "list"), ...repeats.map(paragraph)],
  };
}
