import { type Finding, isOpen } from "../src/kinds/review/definition.ts";
import type { Review } from "../src/kinds/review/summarize.ts";
import { closedComment, findingComment, findingIdIn, isClosed, outdatedComment } from "./comments.ts";
import { addComment, type Comment, commentsBy, editComment, isRefusal } from "./github.ts";
import { annotate, type PullRequest } from "./job.ts";

// The comments on the lines of a pull request.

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

export const setAsideIn = ({ findings }: Review): Finding[] =>
  findings.filter(({ status }) => status === "refuted" || status === "dismissed");

/** A finding that awaits its check may yet be refuted. */
const checkedIn = ({ findings }: Review): Finding[] => findings.filter((own) => isOpen(own) && !own.isUnchecked);

/** The comments on findings that the review knows nothing of, as after its memory was lost. */
function outdatedIn(comments: Comment[], review: Review): Comment[] {
  if (!review.complete || review.coverage.leftOut.some(({ unread }) => unread)) return [];
  const known = [...review.findings.filter(isOpen), ...setAsideIn(review), ...review.fixed, ...review.outside];
  const ids = new Set(known.map(({ id }) => id));
  return comments.filter((comment) => !isClosed(comment.body) && !ids.has(findingIdIn(comment.body) as string));
}

/** The text that each earlier comment is to have, where that has changed. */
function editsOf(comments: Comment[], review: Review): [Comment, string][] {
  const wanted = new Map<string | undefined, string>();
  for (const finding of checkedIn(review)) wanted.set(finding.id, findingComment(finding, review));
  for (const finding of [...review.fixed, ...setAsideIn(review)])
    wanted.set(finding.id, closedComment(finding, review));
  for (const { body = "" } of outdatedIn(comments, review)) wanted.set(findingIdIn(body), outdatedComment(body));
  return comments.flatMap((comment): [Comment, string][] => {
    const body = wanted.get(findingIdIn(comment.body));
    const staysClosed = isClosed(comment.body) && isClosed(body);
    return body && body.trim() !== comment.body?.trim() && !staysClosed ? [[comment, body]] : [];
  });
}

/** Gives each open finding a comment and keeps it current, and ticks off those that are no longer open. */
export async function commentInline(review: Review, pull: PullRequest, login: string): Promise<void> {
  const comments = (await commentsBy(login, "pulls", pull)).filter(({ body }) => findingIdIn(body));
  const ids = new Set(comments.map(({ body }) => findingIdIn(body)));
  const added = checkedIn(review).filter(({ id }) => !ids.has(id));
  const writes = [
    ...added.map((finding) => () => commentOn(finding, review, pull)),
    ...editsOf(comments, review).map(
      ([comment, body]) =>
        () =>
          editComment("pulls", comment, body),
    ),
  ];
  for (const write of writes.slice(0, MAX_INLINE)) await write();
}
