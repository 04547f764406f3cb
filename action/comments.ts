import { stringify } from "yaml";
import { type Finding, isOpen } from "../src/kinds/review/definition.ts";
import { dismissalFor } from "../src/kinds/review/dismissed.ts";
import type { Review } from "../src/kinds/review/summarize.ts";
import { layoutFinding, layoutFix, layoutReview } from "../src/kinds/review/view.ts";
import { type Doc, heading, notice, paragraph, verbatim } from "../src/render/doc.ts";
import { renderMarkdown } from "../src/render/text.ts";
import { DISMISSED_FILE } from "../src/spec/dismissals.ts";
import { clip, count } from "../src/text/words.ts";

// The text of the comments. Each starts with a hidden marker, by which a later push finds it.

export const SUMMARY_MARKER = "<!-- moot review -->";

const findingMarker = ({ id }: Finding): string => `<!-- moot finding ${id} -->`;

/** Follows the marker of a finding that is no longer open. */
const CLOSED_MARKER = "<!-- closed -->";
const MARKERS = /^<!-- moot finding (\w+) -->(<!-- closed -->)?/;

export const findingIdIn = (body = ""): string | undefined => MARKERS.exec(body)?.[1];

export const isClosed = (body = ""): boolean => MARKERS.exec(body)?.[2] !== undefined;

const MAX_COMMENT = 65_536;
const ROOM_FOR_NOTE = 200;
const MAX_CODE = 500;
const MAX_PROBLEM = 4000;

/** The commit that was reviewed, and the address of the job's log. */
export interface Source {
  commit: string;
  log: string;
}

/** A minified line could fill a comment by itself. */
const shortened = (finding: Finding): Finding => ({
  ...finding,
  code: finding.code && clip(finding.code, MAX_CODE),
});

/** The run stays on the runner, so `moot dismiss` cannot read it. */
function howToDismiss(finding: Finding): Doc {
  if ((finding.code ?? "").length > MAX_CODE) return [];
  const entry = stringify([dismissalFor(finding, "It is a false alarm.")], { lineWidth: 0 }).trimEnd();
  return [
    paragraph(`If it is a false alarm, add this to ${DISMISSED_FILE} on the base branch, with your reason:`),
    verbatim(entry),
  ];
}

/** It does not say whether the finding is new, which would take an edit at the next push. */
export function findingComment(finding: Finding, review: Review): string {
  const doc = [layoutFinding({ ...shortened(finding), since: undefined }, review), ...howToDismiss(finding)];
  return `${findingMarker(finding)}\n\n${renderMarkdown(doc)}`;
}

/** In place of a finding's comment, once it is fixed, refuted or dismissed. */
export function closedComment(finding: Finding, review: Review): string {
  const block = review.fixed.includes(finding) ? layoutFix(finding) : layoutFinding(shortened(finding), review);
  return `${findingMarker(finding)}${CLOSED_MARKER}\n\n${renderMarkdown([block])}`;
}

/** Without the earlier review's memory, nothing shows whether the finding was fixed. */
export function outdatedComment(body: string): string {
  const ticked = body.replace("- [ ]", "- [x]");
  return ticked.replace(
    MARKERS,
    `$&${CLOSED_MARKER}\n\nThe latest review does not report this, and did not remember it. Check that it is fixed.`,
  );
}

/** Holds whole blocks only, so that a cut never falls inside a finding or a fence. */
function summaryComment(doc: Doc, { commit, log }: Source): string {
  const footer = `\nMoot, on commit ${commit}. [The job's log](${log})\n`;
  let text = `${SUMMARY_MARKER}\n`;
  for (const [place, block] of doc.entries()) {
    const longer = `${text}\n${renderMarkdown([block])}`;
    if (longer.length + ROOM_FOR_NOTE + footer.length > MAX_COMMENT) {
      const findings = doc.slice(place).filter((own) => own.type === "task" && !own.isDone);
      const note = `Cut short to fit a comment, with ${count(findings.length, "finding")} left out. The job's log has it all.`;
      return `${text}\n${renderMarkdown([notice(note)])}${footer}`;
    }
    text = longer;
  }
  return text + footer;
}

const problemBlock = (problem: string): Doc => [verbatim(clip(problem, MAX_PROBLEM))];

export const pendingComment = (source: Source): string =>
  summaryComment([heading(1, "The review of this commit has not finished.")], source);

export const failureComment = (problem: string, source: Source): string =>
  summaryComment([heading(1, "The review failed, so this commit has not passed."), ...problemBlock(problem)], source);

/** `problem` is why the review stopped early. What was set aside is only counted, since its run stays on the runner. */
export function reviewComment(review: Review, problem: string | undefined, source: Source): string {
  const shown = review.findings.filter((finding) => isOpen(finding) || finding.status === "unanchored");
  const setAside = ["refuted", "dismissed"].flatMap((status) => {
    const { length } = review.findings.filter((finding) => finding.status === status);
    return length ? `${length} ${status}` : [];
  });
  const doc = [
    ...(problem
      ? [paragraph("The review stopped early. Fix the cause, and run the job again:"), ...problemBlock(problem)]
      : []),
    ...layoutReview({ ...review, findings: shown.map(shortened) }),
    ...(setAside.length ? [paragraph(`Set aside, and listed in the job's log: ${setAside.join(" and ")}.`)] : []),
  ];
  return summaryComment(doc, source);
}
