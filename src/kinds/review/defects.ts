import { groupBy } from "../../analysis/describe.ts";
import { type Remark, sameFindings } from "../../analysis/merge/findings.ts";
import type { Job } from "../../engine/jobs.ts";
import { isSettled, type State } from "../../engine/state.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import { digest } from "../../text/digest.ts";
import { oneLine } from "../../text/escape.ts";
import { codeOf, type OpenFile } from "./code.ts";
import { type Claim, type Finding, isOpen, type ReviewStudy, SEVERITIES } from "./definition.ts";
import { dismissalOf, dismissalsOn } from "./dismissed.ts";
import type { CodeRow } from "./rows.ts";

// From the reviewers' replies to the defects that they claim: each is found in the file, and joined with its like.

/** No agent can have this name. */
const EARLIER = "(earlier)";

export const reviewJobId = (reviewer: string, part: number): string => `${reviewer}.p${part + 1}`;

/** A part's reviewers are neighbours, so that they find its code in the provider's cache. A job's `round` is its part. */
export function* reviewJobs({ definition, cards }: ReviewStudy): Generator<Job> {
  for (const part of definition.parts.keys())
    for (const [index, card] of cards.entries())
      yield { id: reviewJobId(card.id, part), card, index, variant: 0, round: part + 1, repeat: 0 };
}

/** A claim, with the row at which its quote was found. */
interface Placed {
  claim: Claim;
  by: string;
  row?: CodeRow;
}

export interface Defect {
  file: string;
  /** This review's claims, or else the earlier review's. Those whose quote was found come first, the gravest leading. */
  claims: [Claim, ...Claim[]];
  /** Who claims it this time. */
  raisedBy: string[];
  /** The same defect, as the earlier review had it. */
  earlier?: Finding;
  /** Absent where no quote was found, or nothing has taken the place of the earlier one's line. */
  row?: CodeRow;
  /** `row` only stands in for the earlier one's line. */
  isRewritten: boolean;
  /** Of this very claim, which then needs no check. */
  dismissal?: Dismissal;
  /** All the dismissals of its line, which its check is shown. */
  dismissedHere: Dismissal[];
  /** A defect on a nearby line that is claimed in like words. Its own check says whether they are one. */
  lookalike?: Defect;
  /** The job that checks it, once all who review its file are settled. A further claim makes it another job. */
  checkId?: string;
}

/** The file that a reviewer means. A path with too few or too many folders counts if it fits one file only. */
function pathMeant(typed: string, paths: string[]): string | undefined {
  const slashed = typed.trim().replaceAll("\\", "/");
  const plain = slashed.replace(/^(\.?\/|[ab]\/)/, "");
  const ways: ((path: string) => boolean)[] = [
    (path) => path === typed,
    (path) => oneLine(path) === oneLine(typed),
    (path) => path === plain,
    (path) => path.endsWith(`/${plain}`),
    (path) => slashed.endsWith(`/${path}`),
  ];
  return ways.map((fits) => paths.filter(fits)).find(({ length }) => length === 1)?.[0];
}

function claimsIn(study: ReviewStudy, state: State): Placed[] {
  const { fileAt } = codeOf(study);
  return [...reviewJobs(study)].flatMap(({ id, card, round }) => {
    const claims = (state.jobs.get(id)?.answer?.findings ?? []) as unknown as Claim[];
    return claims.map((claim): Placed => {
      const file = pathMeant(claim.file, study.definition.parts[round - 1] ?? []);
      if (file === undefined) return { claim, by: card.id };
      return { claim: { ...claim, file }, by: card.id, row: fileAt(file)?.anchor(claim.quote, claim.line) };
    });
  });
}

/** A file's earlier findings, at the rows where their lines now are. Lines that were alike never become one. */
function placedAgain(file: OpenFile, findings: Finding[]): Placed[] {
  function distance(finding: Finding): number {
    const row = file.find(finding);
    return row && file.within(row) === finding.within ? Math.abs(row.number - finding.line) : Number.MAX_SAFE_INTEGER;
  }
  const surestFirst = findings.toSorted((a, b) => distance(a) - distance(b));
  const taken = new Set<CodeRow>();
  return [...groupBy(surestFirst, ({ line, code }) => `${line} ${code}`).values()].flatMap((onOneLine) => {
    const row = file.find(onOneLine[0] as Finding, taken);
    if (row) taken.add(row);
    return onOneLine.map((claim) => ({ claim, by: EARLIER, row }));
  });
}

/** What the earlier review found in the files that are read again. */
function earlierIn(study: ReviewStudy): Placed[] {
  return [...groupBy(study.definition.earlier?.findings ?? [], ({ file }) => file)].flatMap(([path, findings]) => {
    const file = codeOf(study).fileAt(path);
    return file ? placedAgain(file, findings) : [];
  });
}

const rank = ({ claim, row }: Placed): number => (row ? 0 : SEVERITIES.length) + SEVERITIES.indexOf(claim.severity);

/** Gives nothing for an earlier finding that is no longer open, and that nobody claims again. */
function defectOf(study: ReviewStudy, file: string, members: Placed[]): Defect | undefined {
  const current = members.filter(({ by }) => by !== EARLIER).sort((a, b) => rank(a) - rank(b));
  const before = members.find(({ by }) => by === EARLIER);
  const earlier = before?.claim as Finding | undefined;
  const code = codeOf(study).fileAt(file);
  const found = current[0]?.row ?? before?.row;
  // A line that was rewritten may have kept its defect.
  const row = found ?? (earlier && isOpen(earlier) ? code?.successorOf(earlier) : undefined);
  const isRecalled = study.definition.earlier?.recalled?.includes(earlier?.id ?? "");
  const stands = earlier && (isOpen(earlier) || ((earlier.status === "dismissed" || isRecalled) && row));
  if (current.length === 0 && !stands) return undefined;
  const claims = (current.length ? current : members).map(({ claim }) => claim) as Defect["claims"];
  const raisedBy = study.cards.map(({ id }) => id).filter((id) => current.some(({ by }) => by === id));
  const line = { file, code: row?.text, within: row && code?.within(row) };
  const dismissedHere = dismissalsOn(study.definition.dismissals, line);
  const dismissal = dismissalOf(
    dismissedHere,
    line,
    claims.map(({ title }) => title),
  );
  return { file, claims, raisedBy, earlier, row, isRewritten: row !== found, dismissal, dismissedHere };
}

function checkIdOf({ file, row, claims, dismissal, lookalike }: Defect): string | undefined {
  if (!row || dismissal) return undefined;
  const asked = [file, row.number, claims, ...(lookalike ? [lookalike.claims[0]] : [])];
  return `check+${digest(JSON.stringify(asked)).slice(0, 10)}`;
}

function asRemark(placed: Placed): Placed & Remark {
  const { claim, row } = placed;
  return { ...placed, text: `${claim.title}\n${claim.detail}`, ...(row && { file: claim.file, line: row.number }) };
}

/** What was found or dismissed before comes first, as it has the id, and then the gravest. */
const leadRank = ({ earlier, dismissedHere, claims }: Defect): number =>
  earlier || dismissedHere.length ? -1 : SEVERITIES.indexOf(claims[0].severity);

function markLookalikes(alike: Defect[]): void {
  const placed = alike.filter(({ row, lookalike }) => row && !lookalike);
  const [lead, ...others] = [...new Set(placed)].sort((a, b) => leadRank(a) - leadRank(b));
  for (const other of others) if (!other.earlier && !other.dismissal) other.lookalike = lead;
}

/** Words alone join only claims about one line. Two lines can hold two defects that sound alike, and one would be lost. */
function defectsIn(study: ReviewStudy, file: string, placed: Placed[]): Defect[] {
  const remarks = placed.map(asRemark);
  const defects = new Map<Remark, Defect>();
  for (const members of sameFindings(remarks, 0)) {
    const defect = defectOf(study, file, members);
    if (defect) for (const member of members) defects.set(member, defect);
  }
  for (const members of sameFindings(remarks)) markLookalikes(members.flatMap((member) => defects.get(member) ?? []));
  return [...new Set(defects.values())];
}

export function defectsOf(study: ReviewStudy, state: State): Defect[] {
  const partsOf = new Map(study.definition.files.map(({ path, parts }) => [path, parts]));
  const isSettledPart = (part: number): boolean =>
    study.cards.every(({ id }) => isSettled(state.jobs.get(reviewJobId(id, part))));
  const byFile = groupBy([...claimsIn(study, state), ...earlierIn(study)], ({ claim }) => claim.file);
  return [...byFile].flatMap(([file, placed]) => {
    const defects = defectsIn(study, file, placed);
    if (partsOf.get(file)?.every(isSettledPart)) for (const defect of defects) defect.checkId = checkIdOf(defect);
    return defects;
  });
}
