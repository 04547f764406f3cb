import { groupBy } from "../../analysis/describe.ts";
import {
  type Block,
  type Doc,
  details,
  heading,
  list,
  notice,
  paragraph,
  prose,
  type ReportContent,
  verbatim,
} from "../../render/doc.ts";
import { DISMISSED_FILE } from "../../spec/dismissals.ts";
import { capitalized, clip, count, either, some, withStop } from "../../text/words.ts";
import { describeLeftOut, unreadFiles } from "../change/change.ts";
import { type Finding, isOpen, SEVERITIES } from "./definition.ts";
import { blocking, type Review } from "./summarize.ts";

const FILES_NAMED = 20;
const CODE_SHOWN = 500;

const withStatus = ({ findings }: Review, status: string): Finding[] => findings.filter((own) => own.status === status);

function countText(open: Finding[]): string {
  const bySeverity = SEVERITIES.flatMap((severity) => {
    const { length } = open.filter((own) => own.severity === severity);
    return length ? `${length} ${severity}` : [];
  });
  return `${count(open.length, "finding")}: ${either(bySeverity, "and")}.`;
}

function resultText(review: Review): string {
  const { findings, coverage, complete } = review;
  const open = findings.filter(isOpen);
  const files = count(coverage.reviewed.length, "file");
  if (!complete)
    return `Unfinished, with ${files} read by every reviewer. So far: ${open.length ? countText(open) : "no finding."}`;
  const { length: unanchored } = withStatus(review, "unanchored");
  const unchecked = unanchored ? ` ${count(unanchored, "report")} could not be found in the code.` : "";
  if (open.length) return countText(open) + unchecked;
  if (coverage.reviewed.length) return `No ${unanchored ? "checked " : ""}finding in ${files}.${unchecked}`;
  if (coverage.leftOut.length === 0) return "Nothing to review: the branch no longer changes anything.";
  const reasons = either([...new Set(coverage.leftOut.map(({ why }) => why))], "and");
  return `Nothing to review: every changed file is left out (${reasons}).`;
}

function sinceText({ earlier, findings, fixed, coverage }: Review): string[] {
  if (!earlier) return [];
  const since = (when: Finding["since"]): number => findings.filter((own) => isOpen(own) && own.since === when).length;
  const cleared = findings.filter(
    ({ status, since: when, file }) =>
      status === "refuted" && when === "earlier" && !coverage.remembered.includes(file),
  );
  return [
    `Since the last review: ${since("new")} new, ${since("earlier")} still open and ${fixed.length} fixed.`,
    ...(cleared.length ? [`Open then, and now refuted by a check: ${some(cleared.map(placeOf), FILES_NAMED)}.`] : []),
  ];
}

function gateText({ gate, findings, complete }: Review): string[] {
  if (!gate) return [];
  const level = gate.failOn === "high" ? "high" : `${gate.failOn} or worse`;
  const texts = {
    pass: `Gate passed: no open finding is ${level}.`,
    blocked: `Gate blocked by ${count(blocking(findings, gate.failOn).length, "finding")} of severity ${level}.`,
    undecided: `Gate undecided: ${complete ? "some code was not read" : "a reviewer or a check has not answered"}.`,
  };
  return [texts[gate.result]];
}

const placeOf = ({ file, line }: Finding): string => `${file}:${line}`;

/** What the reviewers and the check said of a finding. */
export const layoutRemarks = ({ detail, fix, otherTitles, status, reason }: Finding): Doc => [
  ...prose("Why", detail),
  ...prose("Fix", fix),
  ...prose("Also reported as", otherTitles?.map(withStop).join(" ")),
  ...(status === "confirmed" ? [] : prose(status === "dismissed" ? "Dismissed" : "Check", reason)),
];

/** A finding in full. The Action's inline comments are the same. */
export function layoutFinding(finding: Finding, { reviewers }: Pick<Review, "reviewers">): Block {
  const { id, severity, title, status, raisedBy, since, code, quote, isRemoval } = finding;
  const facts = [
    `${finding.isUnchecked ? "Not checked" : capitalized(status)}; raised by ${raisedBy.length} of ${reviewers.length} reviewers`,
    isRemoval && "about a removed line",
    since === "new" && isOpen(finding) && "new",
    since === "earlier" && isOpen(finding) && "still open",
    finding.wasDismissed && "no dismissal that counts here covers it",
    `id ${id}`,
  ];
  const shown = clip((code ?? quote).trim(), CODE_SHOWN);
  const blocks = [
    ...(shown ? [verbatim(shown)] : []),
    ...layoutRemarks(finding),
    paragraph(`${facts.filter(Boolean).join("; ")}.`),
  ];
  return {
    type: "task",
    label: capitalized(severity),
    place: placeOf(finding),
    title,
    blocks,
    isDone: !isOpen(finding) && status !== "unanchored",
  };
}

export function layoutFix({ file, title, reason }: Finding): Block {
  return { type: "task", label: "Fixed", place: file, title, blocks: prose("Check", reason), isDone: true };
}

const layoutFixed = ({ fixed }: Review): Doc =>
  fixed.length ? [heading(2, "Fixed since the last review"), ...fixed.map(layoutFix)] : [];

function layoutUnanchored(review: Review): Doc {
  const items = withStatus(review, "unanchored").map((finding) => layoutFinding(finding, review));
  const why = paragraph("The code that these quote is not in the file that they name, so they were not checked.");
  return items.length ? [heading(2, "Not found in the code"), why, ...items] : [];
}

/** A page folds them away. Text counts them, and says how to list them. */
function layoutSetAside(review: Review, isPage: boolean): Doc {
  const titles = { refuted: "Refuted by their checks", dismissed: "Dismissed as false alarms" };
  return Object.entries(titles).flatMap(([status, title]): Doc => {
    const items = withStatus(review, status).map((finding) => layoutFinding(finding, review));
    if (items.length === 0) return [];
    if (isPage) return [details(`${title}: ${items.length}`, items)];
    const counted = paragraph(
      `${title}: ${items.length}. To list them: moot tally ${review.run} --where status=${status}`,
    );
    return [counted, { type: "details", summary: title, blocks: items, isPageOnly: true }];
  });
}

function layoutCoverage({ coverage, change, reviewers, guidelines, scope }: Review): Doc {
  const { reviewed, remembered, leftOut } = coverage;
  const { paths = [], altered = [], uncommitted = [], headCommit, base } = change;
  const what = { branch: headCommit.slice(0, 12), staged: "what is staged", worktree: "the working tree" }[scope];
  const named = (title: string, files: string[]): string[] =>
    files.length ? [`${title}: ${some(files, FILES_NAMED)}.`] : [];
  const skipped = [...groupBy(leftOut, ({ why }) => why)].flatMap(([why, own]) => {
    const files = own.map(({ path }) => path);
    const readBy = own[0]?.readBy ?? [];
    const notRead = own[0]?.readBy ? `Read by no reviewer (${why.replace(/^.*?: /, "")})` : `Not read (${why})`;
    return named(readBy.length ? `Read only by ${either(readBy, "and")} (${why})` : notRead, files);
  });
  const items = [
    `Compared ${what} with ${base}${paths.length ? `, in ${some(paths)}` : ""}.`,
    ...named(`Read by ${either(reviewers, "and")}`, reviewed),
    ...(remembered.length
      ? [`Unchanged since the last review, and not sent again: ${count(remembered.length, "file")}.`]
      : []),
    ...named("Given as rules, from the base", guidelines),
    ...skipped,
    ...named("Sent in altered form", describeLeftOut(altered)),
    ...named(`Edits that are not ${scope === "staged" ? "staged" : "committed"}, and so not reviewed`, uncommitted),
  ];
  return [heading(2, "What was read"), list(items)];
}

function cautions({ change, warnings, outside, gate }: Review): Doc {
  const unread = unreadFiles(change);
  const texts: string[] = [];
  if (unread.length)
    texts.push(
      `Not read, and may be code: ${some(unread, FILES_NAMED)}. Read it yourself, then name it with --exclude.`,
    );
  if (outside.length)
    texts.push(
      `Open at the last review, in code that this one does not cover: ${some(outside.map(placeOf), FILES_NAMED)}.`,
    );
  const secret = [...change.leftOut, ...(change.altered ?? [])].filter(
    ({ reason }) => reason === "looks like credentials" || reason === "secret masked",
  );
  if (secret.length)
    texts.push(
      `May hold a secret, which no reviewer saw: ${some(
        secret.map(({ path }) => path),
        FILES_NAMED,
      )}. Check that it should be committed.`,
    );
  if (gate?.result === "blocked" && change.leftOut.some(({ path }) => path.endsWith(DISMISSED_FILE)))
    texts.push(`A gate heeds ${DISMISSED_FILE} as ${change.base} has it, not as this change has it.`);
  return [...texts, ...warnings].map(notice);
}

const layoutBody = (review: Review, { isPage = false } = {}): Doc => [
  ...review.findings.filter(isOpen).map((finding) => layoutFinding(finding, review)),
  ...layoutUnanchored(review),
  ...layoutFixed(review),
  ...layoutCoverage(review),
  ...layoutSetAside(review, isPage),
];

/** The findings that `tally --where` chose. */
function layoutListed(review: Review, statuses: string[]): Doc {
  const chosen = review.findings.filter(({ status }) => statuses.includes(status));
  const title = heading(2, `${capitalized(either(statuses))}: ${chosen.length}`);
  return [title, ...chosen.map((finding) => layoutFinding(finding, review))];
}

export function layoutReview(review: Review): Doc {
  const more = [...sinceText(review), ...gateText(review)];
  return [
    notice(review.disclosure),
    heading(1, resultText(review)),
    ...(more.length ? [paragraph(more.join(" "))] : []),
    ...cautions(review),
    ...(review.listed ? layoutListed(review, review.listed) : layoutBody(review)),
  ];
}

export function reviewReport(review: Review, title: string): ReportContent {
  const failed = review.coverage.leftOut.filter(
    ({ path }) => !review.change.leftOut.some((file) => file.path === path),
  );
  const unchecked = review.findings.flatMap(({ id, reason, isUnchecked }) => (isUnchecked ? [`${id}: ${reason}`] : []));
  const failures = [...new Set(failed.map(({ why }) => capitalized(why))), ...unchecked];
  return {
    title,
    finding: resultText(review),
    more: [...sinceText(review), ...gateText(review)],
    summary: cautions(review),
    sections: layoutBody(review, { isPage: true }),
    failures: failures.length ? [list(failures)] : [],
  };
}
