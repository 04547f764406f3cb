import { groupBy, sum } from "../../../analysis/describe.ts";
import { layoutProvenance } from "../../../engine/provenance.ts";
import {
  type Block,
  type Doc,
  heading,
  list,
  methodSection,
  notice,
  paragraph,
  paragraphsOf,
  type ReportContent,
} from "../../../render/doc.ts";
import { clip, some } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { layoutQuestions } from "../survey/view.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { auditNotes } from "./audits.ts";
import { calibrationMethod, layoutCalibrations } from "./calibration.ts";
import { layoutComparison, layoutDifferences } from "./comparison.ts";
import { layoutCounted, layoutJurors, layoutModels, layoutNoise, layoutQuotes, showsEveryJuror } from "./figures.ts";
import { layoutFollowUps } from "./follow-ups.ts";
import { headlineOf } from "./headline.ts";
import { ladderMethod, layoutLadders } from "./ladder.ts";
import { layoutSummary, testedText } from "./lead.ts";
import { layoutMaterial } from "./material.ts";
import { layoutBestPrices, layoutComparedPrice, layoutObjections, offersMethod } from "./offers.ts";
import { GROUP_TESTS, layoutCut, layoutPreferences } from "./segments.ts";
import { layoutOpenFields, layoutReasons, themesMethod } from "./themes.ts";
import { caveatsOf, orMore } from "./trust.ts";
import { hiddenGroups, TARGET_NOT_SENT } from "./wording.ts";

const AUDIENCE_ADVICE =
  'This is the preset\'s own audience: change it with --audience "a sentence", --profile FILE, or --population FILE --columns A,B.';

function layoutTurnout({ units, seed, variants, ladder, comparedAt }: Tally): Block {
  const priced = ladder ?? comparedAt;
  const everyVariant = (ladder ? "" : " to every variant") + (priced ? ` at every ${priced.context}` : "");
  const lost = units.skipped.length - units.owed;
  const rest = units.owed ? [`${units.owed} still to answer`] : [];
  if (lost || !units.owed) rest.push(`${lost} skipped`);
  const valid = `${units.valid} of ${units.total} units gave a valid answer${variants ? everyVariant : ""}`;
  return paragraph(`${valid}; ${rest.join("; ")}.${seed === null ? "" : ` Seed ${seed}.`}`);
}

/** The units that are not counted, by reason. */
function layoutSkipped({ units }: Tally): Doc {
  const byReason = (label: string, isOwed: boolean): string[] => {
    const listed = units.skipped.filter(({ owed = false }) => owed === isOwed);
    const reasons = [...groupBy(listed, ({ reason }) => reason)].sort((a, b) => b[1].length - a[1].length);
    const lines = reasons.map(([reason, all]) => `${label} ${some(all.map(({ unit }) => unit))}: ${clip(reason, 300)}`);
    return orMore(lines, "reason");
  };
  return units.skipped.length ? [list([...byReason("Skipped", false), ...byReason("Still owed by", true)])] : [];
}

/** The figures are those of docs/accuracy.md. */
const VOTES_RECORD =
  "Each unit voted as one person. In tests against real people, votes missed purchase rates by 18 points and did " +
  "worse than a uniform guess on survey questions; shares missed by 5 points. Try --method shares.";

/** All that names a field, a test or a command. */
function layoutMethod(tally: Tally): Doc {
  const { audits, method, audience, bias, segments } = tally;
  const warnings = bias.map(({ text }) => text);
  const notes = [
    audience?.stock && AUDIENCE_ADVICE,
    audience?.sent === false && TARGET_NOT_SENT,
    ...auditNotes(audits),
    audits && method === "votes" && VOTES_RECORD,
    ...orMore(warnings, "bias warning"),
    segments && GROUP_TESTS,
  ];
  return [
    ...notes.filter((text) => typeof text === "string").map(paragraph),
    ...themesMethod(tally),
    ...calibrationMethod(tally.calibrations),
    ...ladderMethod(tally),
    ...offersMethod(tally),
    ...layoutComparison(tally),
    ...layoutNoise(tally),
    ...layoutModels(tally),
  ];
}

/** `quotes` are the words of a definition's own text fields, which a page and a text give in their own ways. */
const layoutSections = (tally: Tally, traits: PollTraits, quotes: Doc): Doc => [
  ...layoutCalibrations(tally),
  ...layoutLadders(tally),
  ...layoutBestPrices(tally),
  ...layoutObjections(tally),
  ...layoutComparedPrice(tally),
  ...layoutCounted(tally, traits, "rate"),
  ...layoutReasons(tally),
  ...layoutFollowUps(tally),
  ...layoutDifferences(tally),
  ...layoutPreferences(tally),
  ...layoutCounted(tally, traits, "others"),
  ...layoutQuestions(tally),
  ...hiddenGroups(tally.groups),
  ...layoutJurors(tally),
  ...quotes,
];

export function layoutTally(tally: Tally, traits: PollTraits): Doc {
  const quotes = [...layoutOpenFields(tally, true), ...layoutQuotes(tally)];
  const method = [layoutTurnout(tally), ...layoutSkipped(tally), ...layoutMethod(tally), ...layoutProvenance(tally)];
  return [
    notice(tally.disclosure),
    heading(1, `${tally.title} (run ${tally.run})`),
    paragraph(testedText(tally)),
    ...layoutCut(tally),
    ...paragraphsOf(headlineOf(tally)).map(paragraph),
    ...layoutSummary(tally),
    ...(tally.answeredBy.length ? layoutSections(tally, traits, quotes) : []),
    ...methodSection(method),
  ];
}

/** An audience that has no words of its own is named by its file. A report leaves out the folders. */
function audienceIn({ manifest: { audience, population } }: Poll): Tally["audience"] {
  const file = population?.file ?? /^dealt from (.*)/.exec(audience?.text ?? "")?.[1] ?? "";
  return audience && { ...audience, text: audience.text.replace(file, () => file.replace(/.*[/\\]/, "")) };
}

export function pollReport(study: Poll, tally: Tally, traits: PollTraits): ReportContent {
  const answers = sum(tally.answeredBy.map(({ answers }) => answers));
  const { calls, repeat } = study.manifest;
  const failures = layoutSkipped(tally);
  // A unit counts by its first valid answer, so a failed repeat skips nobody and would go unseen.
  if (repeat > 1 && answers < calls)
    failures.push(paragraph(`Over all repeats, ${calls - answers} of ${calls} answers are missing.`));
  const [finding, ...more] = headlineOf(tally);
  const sections = answers ? layoutSections(tally, traits, layoutOpenFields(tally, showsEveryJuror(tally))) : [];
  return {
    title: tally.title,
    tested: testedText({ ...tally, audience: audienceIn(study) }),
    finding,
    more,
    caveats: caveatsOf(tally),
    summary: [...layoutCut(tally, { inWords: true }), ...layoutSummary(tally)],
    sections,
    material: () => layoutMaterial(study),
    method: [layoutTurnout(tally), ...(answers ? layoutMethod(tally) : [])],
    failures,
  };
}
