import type { State } from "../plan/state.ts";
import type { Poll } from "../plan/study.ts";
import { sum } from "../stats/describe.ts";
import { headlineOf } from "../tally/finding.ts";
import { cautions, layoutUnits } from "../tally/layout.ts";
import { layoutJurors, layoutNoise } from "../tally/layout-figures.ts";
import type { Tally } from "../tally/tally.ts";
import { hiddenGroups } from "../tally/wording.ts";
import { type Block, notice, paragraph } from "../text/blocks.ts";
import {
  calibrationSection,
  comparisonSection,
  countSections,
  ladderSection,
  modelSection,
  numberSections,
  rateSection,
} from "./figures.ts";
import type { Part } from "./html.ts";
import type { Content } from "./page.ts";
import { quoteSection } from "./quotes.ts";

/** What a field in the finding stands for, since a reader has not seen the definition. */
function question({ definition }: Poll, field: string): Block[] {
  const meaning = definition.answer.fields[field]?.description;
  return meaning ? [paragraph(`“${field}” was asked as: ${meaning}`)] : [];
}

const sectionsOf = (study: Poll, state: State, tally: Tally): Part[] => [
  ...calibrationSection(tally),
  ...rateSection(tally),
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
export function pollContent(study: Poll, state: State, tally: Tally): Content {
  // Advice on changing a preset's audience is for whoever ran it, not for whoever is sent the page.
  const units = layoutUnits({ ...tally, audience: tally.audience && { ...tally.audience, stock: false } });
  const answers = sum(tally.answeredBy.map((one) => one.answers));
  const { calls, repeat } = study.manifest;
  // A unit counts by its first valid answer, so a failed repeat skips nobody and would go unseen.
  const repeats =
    repeat > 1 && answers < calls ? [`Over all repeats, ${calls - answers} of ${calls} answers are missing.`] : [];
  const headline = headlineOf(tally);
  return {
    title: tally.title,
    finding: headline.text,
    summary: [
      ...headline.fields.flatMap((field) => question(study, field)),
      ...units.filter(({ type }) => type !== "list"),
      ...cautions(tally).map(notice),
    ],
    sections: answers ? sectionsOf(study, state, tally) : [],
    failures: [...units.filter(({ type }) => type === "list"), ...repeats.map(paragraph)],
  };
}
