import { groupBy, sum } from "../../../analysis/describe.ts";
import { layoutProvenance } from "../../../engine/provenance.ts";
import type { State } from "../../../engine/state.ts";
import { type Block, type Doc, heading, list, notice, paragraph, type ReportContent } from "../../../render/doc.ts";
import { clip, count, some } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { layoutQuestions } from "../survey/view.ts";
import type { Tally } from "../tally/tally.ts";
import type { PollTraits } from "../traits.ts";
import { auditNotes } from "./audits.ts";
import { layoutCalibration } from "./calibration.ts";
import { layoutComparison } from "./comparison.ts";
import { layoutCounted, layoutJurors, layoutModels, layoutNoise, layoutQuotes } from "./figures.ts";
import { headlineOf } from "./headline.ts";
import { layoutLadder } from "./ladder.ts";
import { layoutComparedPrice, layoutOffers } from "./offers.ts";
import { layoutCut, layoutSegments } from "./segments.ts";
import { layoutSides } from "./sides.ts";
import { groupName, hiddenGroups, TARGET_NOT_SENT } from "./wording.ts";

const SHOWN = 5;
const AUDIENCE_ADVICE =
  ' This is the preset\'s own audience: change it with --audience "a sentence", --profile FILE, or --population FILE --columns A,B.';

const orMore = (items: string[], noun: string): string[] =>
  items.length > SHOWN ? [...items.slice(0, SHOWN), `And ${count(items.length - SHOWN, `more ${noun}`)}.`] : items;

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

const layoutAudience = ({ audience }: Tally, advice = ""): Doc =>
  audience ? [paragraph(`Audience: ${audience.text.replace(/\.$/, "")}.${advice}`)] : [];

/** The figures are those of docs/accuracy.md. */
const VOTES_RECORD =
  "Each unit voted as one person. In tests against real people, votes missed purchase rates by 18 points and did " +
  "worse than a uniform guess on survey questions; shares missed by 5 points. Try --method shares.";

/** How far the method and the models are known to be right. Only a panel has audits. */
function layoutStanding({ audits, method }: Tally): Doc {
  const votes = audits && method === "votes" ? [VOTES_RECORD] : [];
  return [...auditNotes(audits), ...votes].map(paragraph);
}

/** Whatever should make a reader trust the result less. */
function layoutCautions({ units, audience, bias, comparison, best, warnings, idle = [] }: Tally): Doc {
  const bunches = units.bunched.map((own) => `${groupName(own.field, own.value)} (${own.skipped} of ${own.of})`);
  const mixed = comparison?.mixedModels;
  const biases = bias.map(({ text }) => text);
  const cautions = [
    bunches.length && `Missing answers bunch in ${some(bunches, 3)}, so the result leans on the other groups.`,
    audience?.sent === false && TARGET_NOT_SENT,
    mixed && `The comparison leaves out ${count(mixed, "unit")} whose variants were answered by different models.`,
    best?.mixedModels &&
      `Demand and revenue leave out ${count(best.mixedModels, "unit")} that more than one model answered.`,
    idle.length && `${count(idle.length, "unit")} changed no file, whatever the answer says: ${some(idle)}.`,
    ...orMore(biases, "bias warning"),
    ...orMore(warnings, "warning"),
  ];
  return cautions.filter((text) => typeof text === "string").map(notice);
}

export function layoutTally(tally: Tally, traits: PollTraits): Block[] {
  return [
    notice(tally.disclosure),
    heading(1, `${tally.title} (run ${tally.run})`),
    ...layoutCut(tally),
    paragraph(headlineOf(tally, traits).text),
    layoutTurnout(tally),
    ...layoutSkipped(tally),
    ...layoutAudience(tally, tally.audience?.stock ? AUDIENCE_ADVICE : ""),
    ...layoutStanding(tally),
    ...layoutCautions(tally),
    ...layoutCalibration(tally),
    ...layoutLadder(tally),
    ...layoutOffers(tally),
    ...layoutComparedPrice(tally),
    ...layoutComparison(tally),
    ...layoutSegments(tally),
    ...layoutCounted(tally, traits, "rate"),
    ...layoutCounted(tally, traits, "others"),
    ...layoutQuestions(tally),
    ...hiddenGroups(tally.groups),
    ...layoutJurors(tally),
    ...layoutQuotes(tally),
    ...layoutNoise(tally),
    ...layoutModels(tally),
    ...layoutProvenance(tally),
  ];
}

const reportSections = (study: Poll, state: State, tally: Tally, traits: PollTraits): Doc => [
  ...layoutCalibration(tally),
  ...layoutOffers(tally),
  ...layoutComparedPrice(tally),
  ...layoutCounted(tally, traits, "rate"),
  ...(tally.variants ? [] : hiddenGroups(tally.groups)),
  ...layoutLadder(tally),
  ...layoutComparison(tally),
  ...layoutSegments(tally),
  ...layoutSides(study, state, tally),
  ...layoutCounted(tally, traits, "others"),
  ...layoutQuestions(tally),
  ...layoutJurors(tally),
  ...layoutNoise(tally),
  ...layoutModels(tally),
];

export function pollReport(study: Poll, state: State, tally: Tally, traits: PollTraits): ReportContent {
  const answers = sum(tally.answeredBy.map(({ answers }) => answers));
  const { calls, repeat } = study.manifest;
  const failures = layoutSkipped(tally);
  // A unit counts by its first valid answer, so a failed repeat skips nobody and would go unseen.
  if (repeat > 1 && answers < calls)
    failures.push(paragraph(`Over all repeats, ${calls - answers} of ${calls} answers are missing.`));
  const { text, fields } = headlineOf(tally, traits);
  // The reader of a report has not seen the definition, so say what the headline's fields stand for.
  const questions = fields.flatMap((field) => {
    const meaning = tally.questions ? undefined : study.definition.answer.fields[field]?.description;
    return meaning ? [paragraph(`“${field}” was asked as: ${meaning}`)] : [];
  });
  return {
    title: tally.title,
    finding: text,
    summary: [
      ...questions,
      layoutTurnout(tally),
      ...layoutAudience(tally),
      ...layoutStanding(tally),
      ...layoutCautions(tally),
    ],
    sections: answers ? reportSections(study, state, tally, traits) : [],
    failures,
  };
}
