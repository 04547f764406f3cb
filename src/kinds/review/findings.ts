import { reasonOf, type State } from "../../engine/state.ts";
import { digest } from "../../text/digest.ts";
import { clip, withStop } from "../../text/words.ts";
import { squeezed } from "./anchor.ts";
import { codeOf } from "./code.ts";
import { type Defect, defectsOf } from "./defects.ts";
import {
  type Finding,
  isOpen,
  type ReviewDefinition,
  type ReviewStudy,
  SEVERITIES,
  type Severity,
} from "./definition.ts";
import { withDismissal } from "./dismissed.ts";

type Standing = Pick<Finding, "status" | "reason" | "isUnchecked">;

/** A defect whose check has not answered is unsure: a failure refutes nothing. */
function standingOf({ row, dismissal, dismissedHere, checkId }: Defect, state: State): Standing {
  if (!row) return { status: "unanchored" };
  if (dismissal) return { status: "dismissed", reason: dismissal.reason };
  const job = state.jobs.get(checkId ?? "");
  if (job?.answer) {
    const status = job.answer.verdict as Finding["status"];
    const theirs = status === "dismissed" ? dismissedHere.map(({ reason }) => withStop(reason)) : [];
    return { status, reason: [...theirs, job.answer.reason].join(" ") };
  }
  const why = job ? reasonOf(job) : "no reply yet";
  return { status: "unsure", isUnchecked: true, reason: `Not checked: ${clip(why, 300)}` };
}

/** An id comes from the file, the function and the line's text, so it stays when the line moves. */
function idMaker({ earlier, dismissals }: ReviewDefinition): (finding: Finding, wanted?: string) => string {
  const taken = new Set(earlier?.findings.map(({ id }) => id));
  const dismissed = new Set(dismissals.map(({ id }) => id));
  return ({ file, within, code, quote, title }, wanted) => {
    let id = wanted ?? `f${digest([file, within, squeezed(code ?? quote)].join("\n")).slice(0, 7)}`;
    while (taken.has(id) || (id !== wanted && dismissed.has(id))) id = `f${digest(id + title).slice(0, 7)}`;
    taken.add(id);
    return id;
  };
}

function titlesBeside(title: string, titles: string[]): string[] | undefined {
  const others = [...new Set(titles)].filter((other) => other !== title);
  return others.length ? others : undefined;
}

const graver = (...rated: unknown[]): Severity => SEVERITIES.find((own) => rated.includes(own)) as Severity;

/** A defect as it stands in this review. Its id is empty if it is new. */
function findingOf(study: ReviewStudy, state: State, defect: Defect): Finding {
  const { file, row, claims, raisedBy, earlier } = defect;
  const { line, quote, title, detail, fix } = claims[0];
  const standing = standingOf(defect, state);
  const wasDismissed = earlier?.status === "dismissed";
  const isBack = study.definition.earlier?.reopened?.includes(earlier?.id ?? "");
  const since = earlier && !isBack && (isOpen(earlier) || wasDismissed) ? "earlier" : "new";
  // A finding that is still there does not get milder by being asked about again.
  const severity = graver(claims[0].severity, earlier && isOpen(earlier) && earlier.severity);
  // While it stays open, so may any claim that was merged into it.
  const kept = earlier && isOpen(earlier) ? (earlier.otherTitles ?? []) : [];
  return {
    id: earlier?.id ?? "",
    file,
    line,
    ...(row && codeOf(study).fileAt(file)?.placeOf(row)),
    severity,
    title,
    detail,
    fix,
    quote,
    otherTitles: titlesBeside(title, [...claims.map((claim) => claim.title), ...kept]),
    raisedBy: raisedBy.length ? raisedBy : (earlier?.raisedBy ?? []),
    ...standing,
    wasDismissed: (wasDismissed && standing.status !== "dismissed") || undefined,
    since: study.definition.earlier && since,
  };
}

const MAY_BE_FIXED = "Its code has changed, so it may be fixed. ";
const RAISED_AGAIN = "Its line has changed and it is reported again, but with a quote that is not in the file.";

/** `gone` says why a finding is no longer one of this review's. */
type Outcome = { finding: Finding; gone?: "fixed" | "outside" };

/** What became of a finding that was open. It is fixed only if its code changed, and every reviewer read the file. */
function outcomeOf(before: Finding, now: Finding, isRead: boolean, isComparable: boolean): Outcome {
  const fixed: Outcome = { finding: { ...before, reason: now.reason }, gone: "fixed" };
  // A reviewer who quotes the line that is gone has not read the new one. Any other quote may be of the same defect.
  const isRaisedAgain = ![before.quote, before.code ?? ""].map(squeezed).includes(squeezed(now.quote));
  if (now.status === "unanchored" && isRaisedAgain)
    return { finding: { ...now, status: "unsure", reason: RAISED_AGAIN } };
  if (now.status === "unanchored") return isRead ? fixed : { finding: { ...before, since: "earlier" } };
  // What it is compared with next time is the code of which it was last known to be true.
  const undecided = { ...now, surroundings: before.surroundings };
  const hasChanged = now.surroundings !== before.surroundings;
  if (now.isUnchecked)
    return { finding: { ...undecided, reason: hasChanged ? MAY_BE_FIXED + now.reason : now.reason } };
  if (now.status !== "refuted") return { finding: now };
  if (hasChanged && isRead) return fixed;
  const isFirstVerdict = before.isUnchecked || !isComparable;
  if (!hasChanged && isFirstVerdict) return { finding: now };
  const doubt = hasChanged ? "not every reviewer read the file" : "its code is as it was when it was found";
  return {
    finding: { ...undecided, status: "unsure", reason: `A later check refutes it, but ${doubt}: ${now.reason}` },
  };
}

function joined({ cards }: ReviewStudy, lead: Finding, other: Finding): Finding {
  const raisedBy = [...lead.raisedBy, ...other.raisedBy];
  return {
    ...lead,
    severity: graver(lead.severity, other.severity),
    otherTitles: titlesBeside(lead.title, [...(lead.otherTitles ?? []), other.title, ...(other.otherTitles ?? [])]),
    raisedBy: cards.map(({ id }) => id).filter((id) => raisedBy.includes(id)),
  };
}

/** An open finding joins an open or dismissed one on another line only where a check says that they are one defect. */
function joinLookalikes(study: ReviewStudy, state: State, outcomes: Map<Defect, Outcome>): void {
  for (const [defect, { finding }] of outcomes) {
    const lead = defect.lookalike && outcomes.get(defect.lookalike);
    const isSame = state.jobs.get(defect.checkId ?? "")?.answer?.same_defect === true;
    if (!isSame || !lead || lead.gone || !isOpen(finding)) continue;
    if (!isOpen(lead.finding) && lead.finding.status !== "dismissed") continue;
    lead.finding = joined(study, lead.finding, finding);
    outcomes.delete(defect);
  }
}

/** The findings in files that were not sent again. */
function rememberedIn({ earlier, files, dismissals }: ReviewDefinition): Finding[] {
  const unsent = new Set(files.filter(({ parts }) => parts.length === 0).map(({ path }) => path));
  const kept = earlier?.findings.filter(({ file }) => unsent.has(file)) ?? [];
  return kept.map((finding) => withDismissal(dismissals, { ...finding, since: "earlier", wasDismissed: undefined }));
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
  /** What it left open on a line that the base now has. */
  outside: Finding[];
  /** The files that have a defect whose check is still to answer. */
  unchecked: Set<string>;
}

/** `read` are the files that every reviewer has read. */
export function findingsOf(study: ReviewStudy, state: State, read: Set<string>): Findings {
  const { definition } = study;
  const { reverted = [], isComparable = false, recalled = [], hasOtherBase } = definition.earlier ?? {};
  const newId = idMaker(definition);
  function outcome(defect: Defect): Outcome {
    const { earlier, dismissal, file, row, isRewritten } = defect;
    const now = findingOf(study, state, defect);
    if (!earlier) return { finding: { ...now, id: newId(now, dismissal?.id) } };
    if (!isOpen(earlier)) return { finding: now };
    // A check refutes whatever the change did not cause, so that says nothing of a fix.
    const isInBase = hasOtherBase && row?.mark === " " && !isRewritten;
    if (isInBase && now.status === "refuted") return { finding: { ...earlier, line: now.line }, gone: "outside" };
    return outcomeOf(earlier, now, read.has(file), isComparable && !recalled.includes(earlier.id));
  }
  const outcomes = new Map(defectsOf(study, state).map((defect) => [defect, outcome(defect)]));
  joinLookalikes(study, state, outcomes);
  const those = (why?: Outcome["gone"]): Finding[] =>
    [...outcomes.values()].filter(({ gone }) => gone === why).map(({ finding }) => finding);
  const standing = those();
  return {
    findings: [...standing, ...rememberedIn(definition)].sort(worstFirst),
    fixed: [...those("fixed"), ...reverted],
    outside: those("outside"),
    unchecked: new Set(standing.filter(({ isUnchecked }) => isUnchecked).map(({ file }) => file)),
  };
}
