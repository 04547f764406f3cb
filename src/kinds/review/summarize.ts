import { type Provenance, provenanceOf } from "../../engine/provenance.ts";
import { reasonOf, type State } from "../../engine/state.ts";
import { clip, either } from "../../text/words.ts";
import type { BaseSummary } from "../kind.ts";
import { reviewJobId } from "./defects.ts";
import {
  type Finding,
  isOpen,
  type ReviewDefinition,
  type ReviewedFile,
  type ReviewStudy,
  SEVERITIES,
  type Severity,
} from "./definition.ts";
import { findingsOf } from "./findings.ts";

export interface Coverage {
  /** The files that every reviewer read, now or in the earlier review. */
  reviewed: string[];
  /** Those of them that are unchanged since then, and were not sent again. */
  remembered: string[];
  /** `unread` marks what may be code, and keeps a gate from passing. `readBy` are the reviewers that did read it. */
  leftOut: { path: string; why: string; unread?: true; readBy?: string[] }[];
}

/** review.json. */
export interface Review extends Pick<ReviewDefinition, "scope" | "branch" | "disclosure"> {
  schemaVersion: 1;
  run: string;
  change: ReviewDefinition["change"];
  reviewers: string[];
  guidelines: string[];
  /** False while a reviewer or a check has not answered. */
  complete: boolean;
  findings: Finding[];
  /** The run of the review that is remembered, and what it left open that is now gone. */
  earlier?: string;
  fixed: Finding[];
  /** What it left open in code that this review does not cover. */
  outside: Finding[];
  coverage: Coverage;
  gate?: { failOn: Severity; result: NonNullable<BaseSummary["gate"]> };
  /** The statuses that are listed in full, where `tally --where` chose them. */
  listed?: string[];
  warnings: string[];
}

export interface ReviewSummary extends BaseSummary {
  review: Review;
  provenance: Provenance;
}

/** The reviewers that have not read all of the file, each with the reason. */
function absentFrom({ cards }: ReviewStudy, state: State, { parts }: ReviewedFile): { id: string; reason: string }[] {
  return cards.flatMap(({ id }) => {
    const owed = parts.map((part) => state.jobs.get(reviewJobId(id, part))).filter((job) => !job?.answer);
    return owed.length ? [{ id, reason: clip(reasonOf(owed[0], state), 200) }] : [];
  });
}

function coverageOf(study: ReviewStudy, state: State): Coverage {
  const { files, change } = study.definition;
  const coverage: Coverage = { reviewed: [], remembered: [], leftOut: [] };
  for (const file of files) {
    const absent = absentFrom(study, state, file);
    const ids = absent.map(({ id }) => id);
    const readBy = study.cards.map(({ id }) => id).filter((id) => !ids.includes(id));
    const why = absent[0] && `not read by ${either(ids, "and")}: ${absent[0].reason}`;
    if (why) coverage.leftOut.push({ path: file.path, why, unread: true, readBy });
    else coverage.reviewed.push(file.path);
    if (file.parts.length === 0) coverage.remembered.push(file.path);
  }
  for (const { path, reason, unread } of change.leftOut) coverage.leftOut.push({ path, why: reason, unread });
  return coverage;
}

export const blocking = (findings: Finding[], failOn: Severity): Finding[] =>
  findings.filter((finding) => isOpen(finding) && SEVERITIES.indexOf(finding.severity) <= SEVERITIES.indexOf(failOn));

/** The review, and the files that every reviewer has read and whose findings are all checked. */
export function reviewOf(study: ReviewStudy, state: State): { review: Review; settled: Set<string> } {
  const { change, scope, branch, failOn, files, guidelines, earlier, disclosure } = study.definition;
  const coverage = coverageOf(study, state);
  const read = new Set(coverage.reviewed);
  const { findings, fixed, outside, unchecked } = findingsOf(study, state, read);
  const complete = read.size === files.length && unchecked.size === 0;
  const undecided = !complete || coverage.leftOut.some(({ unread }) => unread);
  const unblocked = undecided ? "undecided" : "pass";
  const review: Review = {
    schemaVersion: 1,
    run: study.manifest.id,
    change,
    scope,
    branch,
    complete,
    findings,
    fixed,
    coverage,
    disclosure,
    reviewers: study.cards.map(({ id }) => id),
    guidelines: guidelines.map(({ path }) => path),
    earlier: earlier?.run,
    outside: [...(earlier?.outside ?? []), ...outside],
    gate: failOn && { failOn, result: blocking(findings, failOn).length ? "blocked" : unblocked },
    warnings: state.warnings,
  };
  return { review, settled: new Set(coverage.reviewed.filter((path) => !unchecked.has(path))) };
}

export function summarizeReview(study: ReviewStudy, state: State): ReviewSummary {
  const { review } = reviewOf(study, state);
  return { review, provenance: provenanceOf(study, state), gate: review.gate?.result };
}
