import { type Finding, isOpen } from "../src/kinds/review/definition.ts";
import type { Review } from "../src/kinds/review/summarize.ts";
import { layoutFinding, layoutReview } from "../src/kinds/review/view.ts";
import { renderTerminal } from "../src/render/text.ts";
import {
  CLOSED_MARKER,
  closedComment,
  failureComment,
  findingComment,
  findingMarker,
  pendingComment,
  reviewComment,
  SUMMARY_MARKER,
} from "./comments.ts";
import { addComment, type Comment, commentsBy, editComment, isRefusal, ownLogin } from "./github.ts";
import { annotate, loadPullRequest, log, logAddress, messageOf, type PullRequest, setOutput } from "./job.ts";
import { type Outcome, reviewPullRequest } from "./review.ts";

/** GitHub takes 80 writes a minute, and a finding can need two. The next push comments on the rest. */
const MAX_INLINE = 30;
const UNPROCESSABLE = 422;

/** On its line or, where GitHub's diff does not hold that line, on its file. */
async function commentOn(finding: Finding, review: Review, pull: PullRequest): Promise<void> {
  const fields = { body: findingComment(finding, review), commit_id: pull.head.sha, path: finding.file };
  for (const place of [{ line: finding.line, side: "RIGHT" }, { subject_type: "file" }]) {
    try {
      await addComment("pulls", pull, { ...fields, ...place });
      return;
    } catch (error) {
      if (!isRefusal(error, UNPROCESSABLE)) throw error;
    }
  }
  annotate("warning", `GitHub took no comment on ${finding.file}, so ${finding.id} is only in the summary.`);
}

const setAsideIn = ({ findings }: Review): Finding[] =>
  findings.filter(({ status }) => status === "refuted" || status === "dismissed");

/** Gives each open finding a comment, and ticks off those that are no longer open. */
async function commentInline(review: Review, pull: PullRequest, login: string): Promise<void> {
  const earlier = await commentsBy(login, "pulls", pull);
  const commentFor = (finding: Finding): Comment | undefined =>
    earlier.find(({ body }) => body?.startsWith(findingMarker(finding)));
  const isShownOpen = (finding: Finding): boolean =>
    commentFor(finding)?.body?.startsWith(findingMarker(finding) + CLOSED_MARKER) === false;
  // A finding that awaits its check may yet be refuted.
  const opened = review.findings.filter((finding) => isOpen(finding) && !finding.isUnchecked && !isShownOpen(finding));
  const closed = [...review.fixed, ...setAsideIn(review)].filter(isShownOpen);
  for (const finding of [...opened, ...closed].slice(0, MAX_INLINE)) {
    const comment = commentFor(finding);
    const textOf = closed.includes(finding) ? closedComment : findingComment;
    await (comment ? editComment("pulls", comment, textOf(finding, review)) : commentOn(finding, review, pull));
  }
}

function record({ exitCode, review, problem, sarif }: Outcome): void {
  process.exitCode = exitCode;
  setOutput("exit-code", exitCode);
  if (sarif) setOutput("sarif", sarif);
  if (problem) annotate("error", problem);
  if (!review) return;
  const setAside = setAsideIn(review).map((finding) => layoutFinding(finding, review));
  log(renderTerminal([...layoutReview(review), ...setAside]));
}

async function main(): Promise<void> {
  const pull = loadPullRequest();
  const source = { commit: pull.head.sha, log: logAddress() };
  const login = await ownLogin();
  const earlier = (await commentsBy(login, "issues", pull)).find(({ body }) => body?.startsWith(SUMMARY_MARKER));
  // If the job is cancelled or times out, this stands in place of the last push's result.
  if (earlier) await editComment("issues", earlier, pendingComment(source));

  const outcome = await reviewPullRequest(pull).catch((error): Outcome => ({ exitCode: 1, problem: messageOf(error) }));
  record(outcome);
  const { review, problem } = outcome;
  const body = review
    ? reviewComment(review, problem, source)
    : failureComment(problem ?? "The backend gave no review. Name one that answers by itself.", source);
  await (earlier ? editComment("issues", earlier, body) : addComment("issues", pull, { body }));
  if (review) await commentInline(review, pull, login).catch((error) => annotate("warning", messageOf(error)));
}

main().catch((error) => {
  annotate("error", messageOf(error));
  process.exitCode ||= 1;
  setOutput("exit-code", process.exitCode);
});
