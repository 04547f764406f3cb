import { layoutFinding, layoutReview } from "../src/kinds/review/view.ts";
import { renderTerminal } from "../src/render/text.ts";
import { failureComment, pendingComment, reviewComment, SUMMARY_MARKER } from "./comments.ts";
import { addComment, commentsBy, editComment, ownLogin } from "./github.ts";
import { commentInline, setAsideIn } from "./inline.ts";
import { annotate, loadPullRequest, log, logAddress, messageOf, setOutput } from "./job.ts";
import { type Outcome, reviewPullRequest } from "./review.ts";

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
