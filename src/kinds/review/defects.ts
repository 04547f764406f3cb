import { groupBy } from "../../analysis/describe.ts";
import { sameFindings } from "../../analysis/merge/findings.ts";
import type { Job } from "../../engine/jobs.ts";
import { isSettled, type State } from "../../engine/state.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import { digest } from "../../text/digest.ts";
import { squeezed } from "./anchor.ts";
import { codeOf } from "./code.ts";
import { type Claim, type Finding, isOpen, type ReviewStudy, SEVERITIES } from "./definition.ts";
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
export interface Placed {
  claim: Claim;
  by: string;
  row?: CodeRow;
}

export interface Defect {
  file: string;
  /** This time's claims: those that were found in the file first, and of them the gravest. */
  claims: Placed[];
  /** The same defect, as the earlier review had it. */
  earlier?: Finding;
  /** Absent where no quote was found, or the earlier one's is gone. */
  row?: CodeRow;
  dismissal?: Dismissal;
  /** The job that checks it, once all who review its file are settled. A further claim makes it another job. */
  checkId?: string;
}

/** The file that a reviewer means: by its path, or by an end of it that only one has. */
function pathMeant(typed: string, paths: string[]): string | undefined {
  const plain = typed
    .trim()
    .replaceAll("\\", "/")
    .replace(/^(\.?\/|[ab]\/)/, "");
  const ending = paths.filter((path) => path.endsWith(`/${plain}`));
  return (
    paths.find((path) => path === typed) ??
    paths.find((path) => path === plain) ??
    (ending.length === 1 ? ending[0] : undefined)
  );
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

/** What the earlier review found in the files that are read again. A line that has only been removed is gone. */
function earlierIn(study: ReviewStudy): Placed[] {
  const { fileAt } = codeOf(study);
  return (study.definition.earlier?.findings ?? []).flatMap((claim) => {
    const file = fileAt(claim.file);
    const row = file?.anchor(claim.code || claim.quote, claim.line);
    const wasRemoval = claim.isRemoval === true;
    return file ? [{ claim, by: EARLIER, row: (row?.mark === "-") === wasRemoval ? row : undefined }] : [];
  });
}

/** A dismissal holds while its line is unchanged, and only for that defect of the line. */
export function dismissalOf(
  dismissals: Dismissal[],
  { id, file, code = "" }: Partial<Finding>,
  claims: Claim[],
): Dismissal | undefined {
  const isSame = (title: string, claim: Claim): boolean =>
    sameFindings([title, claim.title].map((text, i) => ({ by: String(i), text, file, line: 1 }))).length === 1;
  return dismissals
    .filter((own) => own.file === file && squeezed(own.code) === squeezed(code))
    .find((own) => own.id === id || claims.some((claim) => isSame(own.title, claim)));
}

const rank = ({ claim, row }: Placed): number => (row ? 0 : SEVERITIES.length) + SEVERITIES.indexOf(claim.severity);

function defectOf({ definition }: ReviewStudy, file: string, members: Placed[], isReady: boolean): Defect {
  const claims = members.filter(({ by }) => by !== EARLIER).sort((a, b) => rank(a) - rank(b));
  const before = members.find(({ by }) => by === EARLIER);
  const earlier = before?.claim as Finding | undefined;
  const row = claims[0]?.row ?? before?.row;
  const said = claimsOf({ claims, earlier });
  const dismissal = row && dismissalOf(definition.dismissals, { id: earlier?.id, file, code: row.text }, said);
  const isClaimed = claims.length > 0 || (earlier !== undefined && isOpen(earlier));
  const needsCheck = isReady && row && isClaimed && !dismissal;
  const checkId = needsCheck ? `check+${digest(JSON.stringify([file, row.number, said])).slice(0, 10)}` : undefined;
  return { file, claims, earlier, row, dismissal, checkId };
}

/** What is claimed of a defect: this time, or else before. */
export const claimsOf = ({ claims, earlier }: Pick<Defect, "claims" | "earlier">): Claim[] =>
  claims.length || !earlier ? claims.map(({ claim }) => claim) : [earlier];

export function defectsOf(study: ReviewStudy, state: State): Defect[] {
  const partsOf = new Map(study.definition.files.map(({ path, parts }) => [path, parts]));
  const isSettledPart = (part: number): boolean =>
    study.cards.every(({ id }) => isSettled(state.jobs.get(reviewJobId(id, part))));
  const byFile = groupBy([...claimsIn(study, state), ...earlierIn(study)], ({ claim }) => claim.file);
  return [...byFile].flatMap(([file, placed]) => {
    const said = placed.map((own) => {
      const place = own.row && { file, line: own.row.number };
      return { ...own, ...place, text: `${own.claim.title}\n${own.claim.detail}` };
    });
    const isReady = partsOf.get(file)?.every(isSettledPart) ?? false;
    return sameFindings(said).map((members) => defectOf(study, file, members, isReady));
  });
}
