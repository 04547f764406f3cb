import { reasonOf, type State } from "../../engine/state.ts";
import { digest } from "../../text/digest.ts";
import { clip } from "../../text/words.ts";
import { squeezed } from "./anchor.ts";
import { claimsOf, type Defect, defectsOf, dismissalOf } from "./defects.ts";
import { type Claim, type Finding, isOpen, type ReviewStudy, SEVERITIES } from "./definition.ts";

type Standing = Pick<Finding, "status" | "reason" | "isUnchecked">;

/** A defect whose check has not answered is unsure: a failure refutes nothing. */
function standingOf({ row, dismissal, checkId }: Defect, state: State): Standing {
  if (!row) return { status: "unanchored" };
  if (dismissal) return { status: "dismissed", reason: dismissal.reason };
  const job = state.jobs.get(checkId ?? "");
  if (job?.answer) return { status: job.answer.verdict as Finding["status"], reason: job.answer.reason as string };
  return {
    status: "unsure",
    isUnchecked: true,
    reason: `Not checked: ${clip(job ? reasonOf(job) : "no reply yet", 300)}`,
  };
}

/** An id comes from the file and the line's text, so it stays when the line moves. */
function idMaker(earlier: Finding[]): (...facts: string[]) => string {
  const taken = new Set(earlier.map(({ id }) => id));
  return (file = "", code = "", title = "") => {
    let id = `f${digest(`${file}\n${squeezed(code)}`).slice(0, 7)}`;
    while (taken.has(id)) id = `f${digest(id + title).slice(0, 7)}`;
    taken.add(id);
    return id;
  };
}

export const STATUSES: Finding["status"][] = ["confirmed", "unsure", "unanchored", "dismissed", "refuted"];

/** What is open first, the gravest of it first, and then what more reviewers saw. */
const worstFirst = (a: Finding, b: Finding): number =>
  Number(isOpen(b)) - Number(isOpen(a)) ||
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  b.raisedBy.length - a.raisedBy.length ||
  STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
  Number(a.file > b.file) - Number(a.file < b.file) ||
  a.line - b.line;

export interface Findings {
  findings: Finding[];
  /** What the earlier review left open, and is no longer there. */
  fixed: Finding[];
  /** The files that have a defect whose check is still to answer. */
  unchecked: Set<string>;
}

/** `isRead` says whether every reviewer has read a file. Only then can a finding in it be called fixed. */
export function findingsOf(study: ReviewStudy, state: State, isRead: (path: string) => boolean): Findings {
  const { earlier, files, dismissals, change } = study.definition;
  const result: Findings = { findings: [], fixed: [], unchecked: new Set() };
  const newId = idMaker(earlier?.findings ?? []);
  for (const defect of defectsOf(study, state)) {
    const { file, row, claims, checkId, earlier: before } = defect;
    const standing = standingOf(defect, state);
    if (checkId && !state.jobs.get(checkId)?.answer) result.unchecked.add(file);
    const isGone = claims.length === 0 && !row;
    if (before && isOpen(before) && isRead(file) && (isGone || standing.status === "refuted"))
      result.fixed.push({ ...before, reason: standing.reason });
    else if (before && claims.length === 0 && !checkId && !defect.dismissal) {
      if (isOpen(before)) result.findings.push({ ...before, since: "earlier" });
    } else {
      const { quote, severity, title, detail, fix, line } = claimsOf(defect)[0] as Claim;
      const raisedBy = claims.length
        ? study.cards.map(({ id }) => id).filter((id) => claims.some(({ by }) => by === id))
        : before?.raisedBy;
      const id = before?.id ?? newId(file, row?.text ?? quote, title);
      const place = { file, line: row?.number ?? line, code: row?.text, isRemoval: row?.mark === "-" || undefined };
      const since = earlier && (before && isOpen(before) ? "earlier" : "new");
      result.findings.push({
        id,
        ...place,
        severity,
        title,
        detail,
        fix,
        quote,
        raisedBy: raisedBy ?? [],
        ...standing,
        since,
      });
    }
  }
  const partsOf = new Map(files.map(({ path, parts }) => [path, parts]));
  const leftOut = new Set(change.leftOut.map(({ path }) => path));
  for (const before of earlier?.findings ?? []) {
    const dismissal = dismissalOf(dismissals, before, [before]);
    const dismissed = dismissal && { status: "dismissed" as const, reason: dismissal.reason };
    if (partsOf.get(before.file)?.length === 0) result.findings.push({ ...before, ...dismissed, since: "earlier" });
    else if (!partsOf.has(before.file) && !leftOut.has(before.file) && isOpen(before))
      result.fixed.push({ ...before, reason: undefined });
  }
  result.findings.sort(worstFirst);
  return result;
}
