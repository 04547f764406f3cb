import { canForecast } from "../../engine/audit.ts";
import { layoutProvenance, respondentName } from "../../engine/provenance.ts";
import { type Doc, heading, notice, paragraph, type ReportContent, shortTable, table } from "../../render/doc.ts";
import { clip, count, points, wholePercent } from "../../text/words.ts";
import { LEAST_MARGIN } from "../poll/tally/audits.ts";
import { type Control, TIE_MARGIN } from "./controls.ts";
import type { Audit } from "./summarize.ts";

const TITLE = "Audit of a model";

const CHECKS: Record<Control["check"], string> = {
  absurd: "an absurd offer loses",
  dearer: "a much dearer one loses",
  budget: "a tight budget buys less",
  rewording: "rewordings tie",
};

function errorText(audit: Audit, advice: string): string {
  const { error, uniformError, questions } = audit;
  if (error === null || uniformError === null) return `Its error against real people is not measured here${advice}.`;
  const missed = `On ${count(questions, "question")} it missed real people's answers by ${points(error)} on average`;
  return `${missed}, and a uniform guess by ${points(uniformError)}${canForecast(audit) ? "" : ", so it cannot forecast"}.`;
}

/** The verdict first. `advice` says how to measure the error. */
function sentences(audit: Audit, advice = ""): [string, ...string[]] {
  const { answers, controls, passed, rewording, answeredBy } = audit;
  if (answers.owed)
    return [
      `Unfinished, with ${answers.owed} of ${count(answers.planned, "answer")} still owed. There is no verdict yet.`,
    ];
  if (answers.valid === 0) return ["No answer was valid, so the model cannot be used for shares."];
  const who = answeredBy.map(respondentName).join(" and ");
  const verdict = `${passed ? "Passed" : "Failed"}: ${who} got ${controls.passed} of ${controls.of} controls right.`;
  const margin = points(Math.max(LEAST_MARGIN, rewording));
  const use = passed
    ? `Rewording alone moved it by up to ${points(rewording)}, 19 times in 20, so a winner must clear ${margin}.`
    : "Do not rely on its panels: use a stronger model.";
  return [verdict, use, errorText(audit, advice)];
}

function layoutKept({ complete, backend, answers }: Audit): Doc {
  if (!complete || answers.valid === 0) return [];
  if (backend === null)
    return [notice("Several models answered, so this audit speaks for none and is not kept. Audit one at a time.")];
  return [paragraph("Later panels on this backend and model state this audit.")];
}

function layoutControls({ results }: Audit): Doc {
  const rows = results.map(({ product, check, passed, low, high }) => {
    return [product, CHECKS[check], `${wholePercent(low)} against ${wholePercent(high)}`, passed ? "passed" : "FAILED"];
  });
  const rule =
    `An offer loses by a tally's own test, with a margin of ${points(LEAST_MARGIN)}. Rewordings tie unless one wins ` +
    `with a margin of ${points(TIE_MARGIN)}; the two that are farthest apart are shown.`;
  return [heading(2, "Controls"), table(["product", "control", "would buy", "result"], rows), paragraph(rule)];
}

function layoutBackTest({ backTest }: Audit): Doc {
  if (backTest.length === 0) return [];
  const shares = (list: number[]): string => list.map((share) => Math.round(share * 100)).join(" / ");
  const rows = backTest
    .toSorted((a, b) => b.error - a.error)
    .map(({ text, options, people, simulated, error, uniformError }) => [
      clip(text, 45),
      clip(options.map((option) => clip(option, 16)).join(" / "), 60),
      shares(people),
      shares(simulated),
      points(error),
      points(uniformError),
    ]);
  const rule =
    "The worst come first. An error is the share of people who would have to change their answer to match (total variation). " +
    "If the survey was ever published, the model may have seen it.";
  const head = ["question", "options", "people, %", "model, %", "error", "uniform guess"];
  return [heading(2, "Against the past survey"), ...shortTable(head, rows), paragraph(rule)];
}

function layoutInvalid({ answers: { planned, valid, owed } }: Audit): Doc {
  const lost = planned - valid - owed;
  return lost ? [paragraph(`${lost} of ${count(planned, "answer")} were invalid twice, and are not counted.`)] : [];
}

const sections = (audit: Audit): Doc => (audit.complete ? [...layoutControls(audit), ...layoutBackTest(audit)] : []);

export const layoutAudit = (audit: Audit): Doc => [
  notice(audit.disclosure),
  heading(1, `${TITLE} (run ${audit.run})`),
  paragraph(sentences(audit, ": add --against FILE").join(" ")),
  ...layoutKept(audit),
  ...layoutInvalid(audit),
  ...sections(audit),
  ...layoutProvenance(audit),
];

export function auditReport(audit: Audit): ReportContent {
  const [finding, ...more] = sentences(audit);
  return {
    title: TITLE,
    finding,
    more,
    summary: layoutKept(audit),
    sections: sections(audit),
    failures: layoutInvalid(audit),
  };
}
